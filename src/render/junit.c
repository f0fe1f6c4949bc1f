/* A JUnit test report, with a case for each entry. */
#include "base/str.h"
#include "render/internal.h"

static void write_attribute(Text *out, const char *name, const char *untrusted)
{
    text_printf(out, " %s=\"", name);
    xml_add(out, untrusted);
    text_add_char(out, '"');
}

/* `element` is "failure", "error" or "skipped", or NULL for a case that passed. */
static void write_case(Text *out, const char *suite, const char *name, const char *element,
                       const char *message, const Strings *details)
{
    text_add(out, "    <testcase");
    write_attribute(out, "classname", suite);
    write_attribute(out, "name", name);
    text_printf(out, ">\n      <%s", str_or(element, "system-out"));
    if (element)
        write_attribute(out, "message", message);
    text_add_char(out, '>');
    xml_add(out, message);
    FOR_EACH (const char *, line, *details) {
        text_add_char(out, '\n');
        xml_add(out, *line);
    }
    text_printf(out, "</%s>\n    </testcase>\n", str_or(element, "system-out"));
}

/* GitLab shows only the name of a case that passed, so a finding or a note that does not fail has
 * its text there. The other names stay the same from run to run. GitLab also drops a name that it
 * has seen. */
static const char *unique_name(Arena *arena, Tally *seen, const Entry *entry)
{
    bool shows_text =
        !entry->fails && !entry->is_accepted && (entry->rule || entry->tone != TONE_GOOD);
    const char *name =
        shows_text ? arena_printf(arena, "%s: %s", entry->label, entry->message) : entry->name;
    if (entry->subject)
        name = arena_printf(arena, "%s: %s", entry->subject, name);
    size_t uses = tally_add(arena, seen, text_key(name), 1);
    return uses > 1 ? arena_printf(arena, "%s (%zu)", name, uses) : name;
}

static void write_page(const Terminal *terminal, const Page *page)
{
    Text *out = terminal->out;
    Arena scratch = {0};
    Entries cases = page_test_cases(&scratch, page, EVERY_ENTRY);
    FOR_EACH (const char *, note, page->notes)
        *VECTOR_PUSH(&scratch, cases) = (Entry){"note", .message = *note};
    Tally seen = {0};
    size_t failures = 0, skipped = 0;
    FOR_EACH (const Entry, entry, cases) {
        failures += entry->fails;
        skipped += entry->is_accepted;
    }
    /* The summary case is always written. It fails if no entry accounts for the verdict. */
    bool is_error = page->verdict == VERDICT_INCOMPLETE,
         is_failure = page->verdict == VERDICT_FAILED && failures == 0;
    const char *suite = arena_printf(&scratch, "clreport.%s", page->command);
    const char *totals =
        arena_printf(&scratch, "name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\"", suite,
                     cases.count + 1, failures + is_failure, is_error);
    /* Jenkins' schema allows `skipped` only on the inner element. */
    text_printf(out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s "
                "skipped=\"%zu\">\n",
                totals, totals, skipped);
    write_case(out, suite, "summary",
               is_error     ? "error"
               : is_failure ? "failure"
                            : NULL,
               page->conclusion, &page->notes);
    FOR_EACH (const Entry, entry, cases)
        write_case(out, suite, unique_name(&scratch, &seen, entry),
                   entry->fails         ? "failure"
                   : entry->is_accepted ? "skipped"
                                        : NULL,
                   arena_printf(&scratch, "%s: %s", entry->label, entry->message), &entry->details);
    text_add(out, "  </testsuite>\n</testsuites>\n");
    arena_free(&scratch);
}

const Renderer junit_renderer = {.page = write_page, .needs_verdict = true};
