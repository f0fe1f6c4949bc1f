/* A dump that is cut anywhere gives a report or a refusal. The report holds no value that the whole
 * dump does not, so it can neither show a loss nor meet a requirement that the whole one fails. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "check/check.h"
#include "diff/diff.h"
#include "os/file.h"
#include "unit/unit.h"

typedef struct {
    const char *name, *opening, *prefix, *line_end;
    size_t width; /* at which lines are broken, or 0 */
    bool breaks_at_spaces;
} Paste;

static const Paste pastes[] = {
    {"plain", "", "", "\n", 0, false},
    {"CRLF", "", "", "\r\n", 0, false},
    {"quoted", "Here it is:\n```\n", "> ", "\n", 0, false},
    {"log", "", "2026-12-25T11:30:01.0000001Z \x1b[1m", "\x1b[0m\n", 0, false},
    {"terminal", "$ clinfo\n", "", "\n", 80, false},
    {"mail", "", "", "\n", 72, true},
};

static size_t piece_length(const Paste *paste, const char *line, size_t length)
{
    if (!paste->width || length <= paste->width)
        return length;
    if (!paste->breaks_at_spaces)
        return paste->width;
    for (size_t end = paste->width; end > 0; end--)
        if (line[end - 1] == ' ')
            return end;
    return strcspn(line, " \n");
}

static const char *pasted(const Paste *paste, const char *text)
{
    Text out = {0};
    text_add(&out, paste->opening);
    while (*text) {
        size_t length = piece_length(paste, text, strcspn(text, "\n"));
        text_printf(&out, "%s%.*s%s", paste->prefix, (int)length, text, paste->line_end);
        text += length + (text[length] == '\n');
    }
    return text_finish(&out, &arena);
}

static bool is_part_of(const Value *part, const Value *whole)
{
    if (!whole || !part->unknown_bits)
        return whole && part->hash == whole->hash;
    return !(whole->unknown_bits & ~part->unknown_bits) &&
           part->number == (whole->number & ~part->unknown_bits);
}

/* Each of these returns what is wrong, or NULL. */
static const char *compare_values(const Answers *whole, const Answers *part, bool is_complete)
{
    FOR_EACH_PROPERTY (property) {
        const Value *was = whole->of[property_id(property)], *is = part->of[property_id(property)];
        if (is && !is_part_of(is, was))
            return arena_printf(&arena, "%s has changed", property->key);
        if (was && is_complete && (!is || is->hash != was->hash))
            return arena_printf(&arena, "%s is missing from a complete report", property->key);
    }
    return NULL;
}

static const char *compare_reports(const Report *whole, const Report *part)
{
    bool is_complete = !report_is_incomplete(part);
    const char *fault = NULL;
    if (is_complete && report_device_count(part) != report_device_count(whole))
        return "a device is missing from a complete report";
    if (part->platforms.count > whole->platforms.count)
        return "there is a platform too many";
    for (size_t i = 0; !fault && i < part->platforms.count; i++) {
        const Platform *was = &whole->platforms.items[i], *is = &part->platforms.items[i];
        if (is->devices.count > was->devices.count)
            return "there is a device too many";
        fault = compare_values(&was->answers, &is->answers, is_complete);
        for (size_t j = 0; !fault && j < is->devices.count; j++)
            fault = compare_values(&was->devices.items[j].answers, &is->devices.items[j].answers,
                                   is_complete);
    }
    FOR_EACH_CHILD (fact, part->loader)
        if (!str_equal(node_string(fact), node_string(node_get(whole->loader, fact->key))))
            return "a fact of the loader has changed";
    return fault;
}

/* A failed build that only the new side shows is a warning, and true. */
static const char *find_change(const Diff *diff)
{
    FOR_EACH (const Finding, finding, diff->findings)
        if (finding->rule != RULE_INPUT_INCOMPLETE &&
            !(finding->rule == RULE_PROBE_FAILED && finding->severity == SEVERITY_WARNING) &&
            (finding->property || !severity_exceeds(SEVERITY_WARNING, finding->severity)))
            return finding_message(&arena, finding, false);
    return NULL;
}

static const char *compare_verdicts(const Report *whole, const Report *part)
{
    Diff forth = diff_by_default(whole, part), back = diff_by_default(part, whole);
    if (report_is_incomplete(part) && forth.verdict == VERDICT_PASSED)
        return "the diff passes";
    Check of_whole = check_report(&arena, whole, ARENA_NEW(&arena, Policy)),
          of_part = check_report(&arena, part, ARENA_NEW(&arena, Policy));
    if (of_part.verdict == VERDICT_PASSED &&
        (report_is_incomplete(part) || of_whole.verdict != VERDICT_PASSED))
        return "the check passes";
    return str_or(find_change(&forth), find_change(&back));
}

static const char *try_cut(const Report *whole, const char *text, size_t length)
{
    Error error = {0};
    const Report *part = parse_text(text, length, &error);
    if (!part)
        return *error.cause ? NULL : "a refusal has no cause";
    const char *fault = compare_reports(whole, part);
    return fault ? fault : compare_verdicts(whole, part);
}

/* AMD's program ends with the extensions. Cut after the first line of a wrapped list, its output
 * has the bytes of a whole one from a device with fewer. */
static bool ends_like_whole_dump(const char *text, size_t length)
{
    const char *end = str_find_last(text, '\n', length);
    const char *start = end ? str_find_last(text, '\n', (size_t)(end - text)) : NULL;
    return start && str_starts(start, "\n  Extensions:") &&
           text + length - end <= (ptrdiff_t)strlen("cl_");
}

/* Most faults are at the end of a word or a line, so two of three cuts are moved to one. */
static size_t choose_cut(const char *text, size_t size)
{
    static const char *const stops[] = {NULL, " \r\n", "\n"};
    size_t length = 1 + random_below(size - 1);
    const char *stop = stops[random_below(COUNT_OF(stops))];
    if (stop)
        length += strcspn(text + length, stop) + random_below(2);
    return MIN(length, size);
}

/* Tries random cuts, and in the plain text every line's end too. CUT_EVERY_BYTE names a paste of
 * which every cut is tried, which takes minutes. */
static void try_cuts(const char *path, const Paste *paste)
{
    enum { RANDOM_CUTS = 20 };
    const char *exhaustive = getenv("CUT_EVERY_BYTE");
    if (exhaustive && !str_equal(exhaustive, paste->name))
        return;
    Error error;
    Text bytes = {0};
    ck_assert(file_read(path, &bytes, &error));
    const char *text = pasted(paste, text_finish(&bytes, &arena));
    size_t size = strlen(text);
    const Report *whole = parse_text(text, size, &error);
    /* Wrapping can damage a dump so much that it is refused or incomplete. */
    ck_assert_msg(whole || paste->width, "%s (%s): %s", path, paste->name, error.cause);
    if (!whole || (paste->width && report_is_incomplete(whole)))
        return;
    bool *is_chosen = ARENA_ARRAY(&arena, bool, size + 1);
    for (size_t i = 0; i < RANDOM_CUTS; i++)
        is_chosen[choose_cut(text, size)] = true;
    Arena kept = arena;
    arena = (Arena){0};
    for (size_t length = 1; length <= size; length++) {
        if (!exhaustive && !is_chosen[length] && !(paste == pastes && text[length - 1] == '\n'))
            continue;
        const char *fault = paste->width && ends_like_whole_dump(text, length)
                                ? NULL
                                : try_cut(whole, text, length);
        if (fault)
            ck_abort_msg("%s (%s) cut at byte %zu: %s", path, paste->name, length, fault);
        arena_reset(&arena);
    }
    arena_free(&kept);
}

static void try_files(const char *pattern, const Paste *paste)
{
    glob_t files = {0};
    ck_assert_int_eq(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        try_cuts(files.gl_pathv[i], paste);
    globfree(&files);
}

/* CUT_DUMPS names other files, such as the public dumps. */
START_TEST(no_cut_is_a_loss_or_a_pass)
{
    const char *chosen = getenv("CUT_DUMPS");
    try_files(chosen ? chosen : TESTS_FOLDER "/data/recordings/*/clinfo*", &pastes[_i]);
    if (!chosen)
        try_files(TESTS_FOLDER "/data/amd-clinfo.txt", &pastes[_i]);
}
END_TEST

void add_cut_dump_tests(TCase *cases)
{
    add_test_of_rows(cases, no_cut_is_a_loss_or_a_pass, pastes);
}
