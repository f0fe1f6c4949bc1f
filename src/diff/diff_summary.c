#include "render/summary.h"

#include "base/hash.h"
#include "base/str.h"

static void add_if_changed(Text *line, const char *what, const char *old, const char *new)
{
    if (old && new && !str_equal(old, new))
        text_printf(line, "; %s %s -> %s", what, old, new);
}

static const char *describe_pair(Arena *arena, const Pair *pair)
{
    static const char *const bases[BASIS_COUNT] = {
        [BASIS_UUID] = "UUID",
        [BASIS_PCI_ADDRESS] = "PCI address",
        [BASIS_NAME] = "name",
        [BASIS_TYPE] = "type, as the only one left",
    };
    const Answers *old = &pair->old.device->answers, *new = &pair->new.device->answers;
    Text line = {0};
    text_printf(&line, "%s: paired by %s", device_name(pair->old.device), bases[pair->basis]);
    if (answers_text(new, DEVICE_name) &&
        !str_equal(device_name(pair->old.device), device_name(pair->new.device)))
        text_printf(&line, "; now %s", device_name(pair->new.device));
    add_if_changed(&line, "platform", platform_name(pair->old.platform),
                   platform_name(pair->new.platform));
    add_if_changed(&line, "driver", answers_text(old, DEVICE_driver_version),
                   answers_text(new, DEVICE_driver_version));
    return text_finish(&line, arena);
}

static void describe_pairs(Arena *arena, Strings *preamble, const Pairing *pairing)
{
    Map counts = {0};
    FOR_EACH (const Pair, pair, pairing->pairs) {
        const char *line = describe_pair(arena, pair);
        size_t *count = map_obtain(arena, &counts, hash_string(0, line), sizeof *count);
        if ((*count)++ == 0)
            strings_add(arena, preamble, line);
    }
    for (size_t i = 0; i < preamble->count; i++) {
        const size_t *count = map_get(&counts, hash_string(0, preamble->items[i]));
        if (*count > 1)
            preamble->items[i] = arena_printf(arena, "%zu x %s", *count, preamble->items[i]);
    }
}

static const char *setting(const char *value)
{
    return !value ? "unset" : *value ? value : "empty";
}

static void note_context(Arena *arena, Strings *notes, const Diff *diff, bool is_worse)
{
    FOR_EACH (const ContextChange, change, diff->context)
        strings_add(arena, notes,
                    arena_printf(arena, "%s: %s was %s, and is now %s",
                                 is_worse ? "Likely cause" : "Also changed", change->name,
                                 setting(change->old), setting(change->new)));
}

static void note_gaps(Arena *arena, Strings *notes, const Diff *diff, size_t most)
{
    Strings keys = {0};
    FOR_EACH (const Pair, pair, diff->pairing.pairs)
        for (size_t i = 0; i < pair->not_compared.count; i++)
            strings_add(arena, &keys, pair->not_compared.items[i]);
    strings_sort_unique(&keys);
    if (keys.count)
        strings_add(arena, notes,
                    arena_printf(arena, "Not compared, as only one side knows: %s",
                                 strings_join(arena, &keys, most)));
    if (diff->devices_not_compared.count)
        strings_add(arena, notes,
                    arena_printf(arena, "Not compared, as the other side is incomplete: %s",
                                 strings_join(arena, &diff->devices_not_compared, most)));
}

static const char *conclude(Arena *arena, const Diff *diff, Summary summary, size_t hidden)
{
    Text words = {0};
    for (size_t severity = 0; severity < SEVERITY_COUNT; severity++)
        if (summary.of[severity] || severity == SEVERITY_REGRESSION)
            text_printf(&words, "%s%zu %s%s", severity ? ", " : "", summary.of[severity],
                        severity_names[severity],
                        severity == SEVERITY_INFO ? "" : str_plural(summary.of[severity]));
    if (hidden)
        text_add(&words, " (shown by --all)");
    if (summary.accepted)
        text_printf(&words, ", %zu accepted", summary.accepted);
    if (diff->verdict == VERDICT_INCOMPLETE)
        text_add(&words, "; the new report is incomplete, so a regression may be hidden");
    return text_finish(&words, arena);
}

Outline outline_of_diff(Arena *arena, const Diff *diff, const Policy *policy, const char *title,
                        bool with_info)
{
    Outline outline = {.command = "diff", .title = title, .verdict = diff->verdict};
    Summary summary = findings_summarise(&diff->findings);
    size_t hidden = 0;
    describe_pairs(arena, &outline.preamble, &diff->pairing);
    FOR_EACH (const Finding, finding, diff->findings) {
        Entry entry = entry_of_finding(arena, finding, policy);
        if (finding->severity == SEVERITY_INFO && !with_info && !entry.fails &&
            !entry.is_accepted) {
            hidden++;
            continue;
        }
        bool needs_place = finding->count < diff->pairing.pairs.count && finding->places.count &&
                           finding->property;
        if (needs_place)
            strings_add(arena, &entry.details,
                        arena_printf(arena, "at %s", strings_join(arena, &finding->places, 8)));
        *VECTOR_PUSH(arena, outline.entries) = entry;
    }
    note_context(arena, &outline.notes, diff,
                 summary.of[SEVERITY_REGRESSION] || summary.of[SEVERITY_WARNING]);
    note_gaps(arena, &outline.notes, diff, with_info ? SIZE_MAX : 3);
    note_idle_acceptances(arena, &outline.notes, policy);
    outline.conclusion = conclude(arena, diff, summary, hidden);
    return outline;
}
