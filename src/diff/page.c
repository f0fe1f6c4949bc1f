/* The result of `diff` in words. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "diff/diff.h"

/* A diff's entries for people: the members that one property lost or gained share a line. */

/* Start it zeroed, but for the arena. */
typedef struct {
    Arena *arena;
    Entries entries;
    Map open_lines;
} Digest;

/* Markdown cuts a cell that is much longer. */
enum { MAX_LINE_LENGTH = 900 };

typedef struct {
    size_t position;
    const Finding *first;
    Strings members;
    size_t length;
} SharedLine;

static bool is_company(const char *detail)
{
    return str_starts(detail, "with it: ");
}

static uint64_t line_key(const Finding *finding, const Entry *entry)
{
    uint64_t key = hash_number(hash_number(finding->rule, finding->severity), finding->count);
    key = hash_string(hash_string(key, entry->subject), finding->lead);
    for (size_t i = 0; i < entry->details.count; i++)
        if (!is_company(entry->details.items[i]))
            key = hash_string(key, entry->details.items[i]);
    return key;
}

/* On a shared line, "it" would not say which. */
static const char *name_company(Arena *arena, const Finding *finding)
{
    return arena_printf(arena, "with %s: %s", finding->item, company_of(arena, finding));
}

static void join(Arena *arena, Entry *shared, const SharedLine *line, const Finding *finding)
{
    shared->message = arena_printf(
        arena, "%s %s%s", finding->lead, strings_join_with(arena, &line->members, ", "),
        finding->count > 1 ? arena_printf(arena, " (%zu devices)", finding->count) : "");
    Strings details = {0};
    FOR_EACH (const char *, detail, shared->details)
        strings_add(arena, &details,
                    is_company(*detail) ? name_company(arena, line->first) : *detail);
    if (company_of(arena, finding))
        strings_add(arena, &details, name_company(arena, finding));
    shared->details = details;
}

/* `entry` is the finding's own. */
static void digest_add(Digest *digest, const Finding *finding, const Entry *entry)
{
    Arena *arena = digest->arena;
    if (!finding->lead) {
        *VECTOR_PUSH(arena, digest->entries) = *entry;
        return;
    }
    SharedLine *line = map_get_or_add(arena, &digest->open_lines,
                                      number_key(line_key(finding, entry)), sizeof *line);
    size_t length = strlen(finding->item) + strlen(", ");
    if (!line->first || line->length + length > MAX_LINE_LENGTH) {
        *line = (SharedLine){digest->entries.count, .first = finding};
        *VECTOR_PUSH(arena, digest->entries) = *entry;
    }
    strings_add(arena, &line->members, finding->item);
    line->length += length;
    if (line->members.count > 1)
        join(arena, &digest->entries.items[line->position], line, finding);
}

static void add_if_changed(Text *line, const char *what, const char *before, const char *after)
{
    if (before && after && !str_equal(before, after))
        text_printf(line, "; %s %s -> %s", what, before, after);
}

static const char *describe_pair(Arena *arena, const Pair *pair)
{
    static const char *const bases[BASIS_COUNT] = {
        [BASIS_UUID] = "UUID",
        [BASIS_PCI_ADDRESS] = "PCI address",
        [BASIS_NAME] = "name",
        [BASIS_TYPE] = "type, as the only one left",
    };
    const Answers *before = &pair->before.device->answers, *after = &pair->after.device->answers;
    Text line = {0};
    text_printf(&line, "%s: paired by %s", device_name(pair->before.device), bases[pair->basis]);
    if (answers_text(after, DEVICE_name) &&
        !str_equal(device_name(pair->before.device), device_name(pair->after.device)))
        text_printf(&line, "; now %s", device_name(pair->after.device));
    add_if_changed(&line, "platform", platform_name(pair->before.platform),
                   platform_name(pair->after.platform));
    add_if_changed(&line, "driver", answers_text(before, DEVICE_driver_version),
                   answers_text(after, DEVICE_driver_version));
    return text_finish(&line, arena);
}

static void describe_pairs(Arena *arena, Strings *legend, const Pairing *pairing)
{
    Map counts = {0};
    FOR_EACH (const Pair, pair, pairing->pairs) {
        const char *line = describe_pair(arena, pair);
        size_t *count = map_get_or_add(arena, &counts, text_key(line), sizeof *count);
        if ((*count)++ == 0)
            strings_add(arena, legend, line);
    }
    for (size_t i = 0; i < legend->count; i++) {
        const size_t *count = map_get(&counts, text_key(legend->items[i]));
        if (*count > 1)
            legend->items[i] = arena_printf(arena, "%zu x %s", *count, legend->items[i]);
    }
}

/* Each line names a platform, and a device only by a name that it no longer has. */
static Strings describe_news(Arena *arena, const Pairing *pairing)
{
    Strings news = {0};
    FOR_EACH (const Pair, pair, pairing->pairs) {
        const Answers *before = &pair->before.device->answers,
                      *after = &pair->after.device->answers;
        const char *platform = platform_name(pair->after.platform),
                   *former = platform_name(pair->before.platform),
                   *from = answers_text(before, DEVICE_driver_version),
                   *to = answers_text(after, DEVICE_driver_version);
        if (!str_equal(former, platform))
            strings_add(arena, &news,
                        arena_printf(arena, "Driver: %s %s -> %s %s", former, str_or(from, "?"),
                                     platform, str_or(to, "?")));
        else if (from && to && !str_equal(from, to))
            strings_add(arena, &news,
                        arena_printf(arena, "Driver: %s %s -> %s", platform, from, to));
        if (answers_text(after, DEVICE_name) &&
            !str_equal(device_name(pair->before.device), device_name(pair->after.device)))
            strings_add(arena, &news,
                        arena_printf(arena, "Former name: %s", device_name(pair->before.device)));
    }
    strings_sort_unique(&news);
    return news;
}

static void note_host_changes(Arena *arena, Strings *notes, const Diff *diff, bool is_worse)
{
    FOR_EACH (const HostChange, change, diff->host_changes)
        strings_add(arena, notes,
                    arena_printf(arena, "%s: %s was %s, and is now %s",
                                 is_worse ? "Likely cause" : "Also changed", change->name,
                                 describe_setting(change->before),
                                 describe_setting(change->after)));
}

static const char *conclude(Arena *arena, const Diff *diff, SeverityCounts counts, size_t hidden)
{
    Text words = {0};
    for (size_t severity = 0; severity < SEVERITY_COUNT; severity++)
        if (counts.of[severity] || severity == SEVERITY_REGRESSION)
            text_printf(&words, "%s%zu %s%s", words.length ? ", " : "", counts.of[severity],
                        severity_names[severity],
                        severity == SEVERITY_INFO ? "" : str_plural(counts.of[severity]));
    if (hidden)
        text_add(&words, " (shown by --all)");
    if (counts.accepted)
        text_printf(&words, ", %zu accepted", counts.accepted);
    text_add(&words, why_incomplete(arena, diff->verdict, &diff->gaps));
    return text_finish(&words, arena);
}

Summary diff_summary(Arena *arena, const Diff *diff, const Policy *policy, const char *title,
                     bool with_info)
{
    Summary summary = {.command = "diff", .title = title, .verdict = diff->verdict};
    SeverityCounts counts = findings_count(&diff->findings);
    Digest digest = {.arena = arena};
    size_t hidden = 0;
    summary.news = describe_news(arena, &diff->pairing);
    describe_pairs(arena, &summary.legend, &diff->pairing);
    FOR_EACH (const Finding, finding, diff->findings) {
        Entry entry = entry_of_finding(arena, finding, policy);
        if (finding->severity == SEVERITY_INFO && !with_info && !entry.fails &&
            !entry.is_accepted) {
            hidden++;
            continue;
        }
        bool needs_place = finding->count < diff->pairing.pairs.count && finding->places.count &&
                           finding->property && finding->device;
        if (needs_place)
            strings_add(arena, &entry.details,
                        arena_printf(arena, "at %s", strings_join(arena, &finding->places, 8)));
        *VECTOR_PUSH(arena, summary.entries) = entry;
        digest_add(&digest, finding, &entry);
    }
    summary.digest = digest.entries;
    note_host_changes(arena, &summary.notes, diff,
                      counts.of[SEVERITY_REGRESSION] || counts.of[SEVERITY_WARNING]);
    note_gaps(arena, &summary.notes, "Not compared", &diff->gaps, with_info ? SIZE_MAX : 3);
    note_unused_acceptances(arena, &summary.notes, policy);
    summary.conclusion = conclude(arena, diff, counts, hidden);
    return summary;
}
