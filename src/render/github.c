/* GitHub Actions' annotations. */
#include <string.h>

#include "base/str.h"
#include "render/internal.h"

/* GitHub drops the annotations of a step beyond this many of each level. */
enum { MAX_ANNOTATIONS = 10, MAX_MESSAGE_LENGTH = 4000 };

/* visible_text has already escaped line ends, so they need no percent-encoding. */
static void add_encoded(Text *out, const char *untrusted, const char *reserved)
{
    Text visible = visible_text(untrusted, MAX_MESSAGE_LENGTH);
    for (const char *at = visible.data; *at; at++) {
        if (strchr(reserved, *at))
            text_printf(out, "%%%02X", (unsigned)*at);
        else
            text_add_char(out, *at);
    }
    text_free(&visible);
}

static void annotate(Text *out, const char *level, const char *title, const char *message)
{
    text_printf(out, "::%s title=", level);
    add_encoded(out, title, "%:,");
    text_add(out, "::");
    add_encoded(out, message, "%");
    text_add_char(out, '\n');
}

static const char *level_of(const Entry *entry)
{
    return entry->fails                                             ? "error"
           : entry->tone == TONE_BAD || entry->tone == TONE_WARNING ? "warning"
                                                                    : NULL;
}

static const char *describe_entry(Arena *arena, const Entry *entry)
{
    return arena_printf(arena, "%s%s%s%s%s", str_or(entry->subject, ""), entry->subject ? ": " : "",
                        entry->message, entry->details.count ? "; " : "",
                        strings_join(arena, &entry->details, SIZE_MAX));
}

/* Writes annotations up to GitHub's limit, and the remaining entries as plain log lines. */
static size_t write_level(Text *out, Arena *arena, const Entries *cases, const char *level)
{
    size_t total = 0, written = 0;
    FOR_EACH (const Entry, entry, *cases)
        total += str_equal(level_of(entry), level);
    size_t room = !level ? 0 : total <= MAX_ANNOTATIONS ? total : MAX_ANNOTATIONS - 1;
    FOR_EACH (const Entry, entry, *cases) {
        if (!str_equal(level_of(entry), level))
            continue;
        if (written++ < room)
            annotate(out, level, arena_printf(arena, "clreport %s", entry->name),
                     describe_entry(arena, entry));
        else
            terminal_line(
                &(Terminal){out, false}, 0, TONE_PLAIN,
                arena_printf(arena, "%s: %s", entry->label, describe_entry(arena, entry)));
    }
    if (level && total > room)
        annotate(out, level, "clreport",
                 arena_printf(arena, "%zu more are in the log", total - room));
    return total;
}

static void write_page(const Terminal *terminal, const Page *page)
{
    Text *out = terminal->out;
    Arena scratch = {0};
    Entries cases = page_test_cases(&scratch, page, CONDENSED_ENTRIES);
    size_t errors = write_level(out, &scratch, &cases, "error");
    write_level(out, &scratch, &cases, "warning");
    write_level(out, &scratch, &cases, NULL);
    for (size_t i = 0; i < page->notes.count; i++)
        terminal_line(&(Terminal){out, false}, 0, TONE_PLAIN, page->notes.items[i]);
    annotate(out, page->verdict != VERDICT_PASSED && errors == 0 ? "error" : "notice",
             arena_printf(&scratch, "clreport %s", page->command),
             arena_printf(&scratch, "%s: %s", verdict_word(page->verdict), page->conclusion));
    arena_free(&scratch);
}

const Renderer github_renderer = {.page = write_page, .needs_verdict = true};
