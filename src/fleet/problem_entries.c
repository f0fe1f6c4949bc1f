#include "fleet/problem_entries.h"

#include "base/hash.h"
#include "base/str.h"
#include "render/finding_words.h"

/* A new driver version is only info, but it is what a rollout is about. */
static bool is_worth_telling(const Finding *finding, const Entry *entry)
{
    return finding->severity != SEVERITY_INFO || entry->fails || entry->is_accepted ||
           finding->property == &property_table[DEVICE_driver_version];
}

static const char *sentence_of(Arena *arena, const Problem *problem, bool has_baseline)
{
    const Finding *finding = &problem->finding;
    size_t hosts = finding->places.count;
    if (has_baseline && finding->severity != SEVERITY_WARNING &&
        (finding->rule == RULE_EXTENSION_LOST || finding->rule == RULE_EXTENSION_GAINED))
        return arena_printf(arena, "%zu host%s %s %s", hosts, str_plural(hosts),
                            finding->rule == RULE_EXTENSION_LOST ? "lost" : "gained",
                            finding->item);
    /* A host may have a difference on one of its cards, or on all. */
    return finding->property && finding->device
               ? arena_printf(arena, "%s (%zu device%s)", finding->message, finding->count,
                              str_plural(finding->count))
               : finding->message;
}

static const char *describe_lost_card(Arena *arena, const LostCard *card)
{
    Text out = {0};
    text_printf(&out, "%s has %zu of %zu", card->host, card->has, card->should_have);
    if (card->address)
        text_printf(&out, ", none at %s", card->address);
    if (card->uuid)
        text_printf(&out, " (UUID %s)", card->uuid);
    return text_finish(&out, arena);
}

static void add_lost_cards(Arena *arena, Entry *entry, const Problem *problem)
{
    enum { MAX_LISTED = 8 };
    size_t count = problem->lost_cards.count;
    for (size_t i = 0; i < MIN(count, MAX_LISTED); i++)
        strings_add(arena, &entry->details,
                    describe_lost_card(arena, &problem->lost_cards.items[i]));
    if (count > MAX_LISTED)
        strings_add(
            arena, &entry->details,
            arena_printf(arena, "and %zu more, which the JSON output has", count - MAX_LISTED));
}

static uint64_t sharing_key(const Problem *problem, const Entry *entry)
{
    const Finding *finding = &problem->finding;
    const char *words[] = {entry->label, entry->subject, finding->cause, finding->accepted_because};
    uint64_t key = problem->lost_cards.count ? (uintptr_t)problem : 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        key = hash_string(key, words[i]);
    for (size_t i = 0; i < finding->places.count; i++)
        key = hash_string(key, finding->places.items[i]);
    return key;
}

static void finish_entry(Arena *arena, Entry *entry, const Problem *problem,
                         const Strings *own_details)
{
    static const char *const factors[FACTOR_COUNT] = {
        [FACTOR_DRIVER] = "driver", [FACTOR_KERNEL] = "kernel", [FACTOR_VBIOS] = "VBIOS"};
    FOR_EACH (const Attribution, attribution, problem->follows)
        strings_add(
            arena, &entry->details,
            arena_printf(arena, "follows the %s: %s", factors[attribution->factor],
                         attribution_describe(arena, attribution, problem->finding.device)));
    add_lost_cards(arena, entry, problem);
    for (size_t i = 0; i < own_details->count; i++)
        strings_add(arena, &entry->details, own_details->items[i]);
    if (problem->peers)
        entry->subject = entry->subject
                             ? arena_printf(arena, "%s, %s", problem->peers, entry->subject)
                             : problem->peers;
    entry->hosts = problem->finding.places;
}

void add_problem_entries(Arena *arena, Section *section, const Problems *problems,
                         bool has_baseline, const Policy *policy)
{
    Map positions = {0};
    for (size_t i = 0; i < problems->count; i++) {
        const Problem *problem = problems->items[i];
        Entry entry = entry_of_finding(arena, &problem->finding, policy);
        if (!is_worth_telling(&problem->finding, &entry))
            continue;
        entry.message = sentence_of(arena, problem, has_baseline);
        size_t *position =
            map_get_or_add(arena, &positions, sharing_key(problem, &entry), sizeof *position);
        if (*position) {
            strings_add(arena, &section->entries.items[*position - 1].details,
                        arena_printf(arena, "also: %s", entry.message));
            continue;
        }
        Strings details = entry.details;
        entry.details = (Strings){0};
        finish_entry(arena, &entry, problem, &details);
        *VECTOR_PUSH(arena, section->entries) = entry;
        *position = section->entries.count;
    }
}
