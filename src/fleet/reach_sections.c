#include "fleet/reach_sections.h"

#include "model/display.h"

static const char *number(Arena *arena, size_t count)
{
    return arena_printf(arena, "%zu", count);
}

/* Rounded down, so that only all hosts are 100%. */
static const char *share_of(Arena *arena, const HostCounts *tally)
{
    size_t all = tally->hosts[ANSWER_YES] + tally->hosts[ANSWER_NO] + tally->hosts[ANSWER_UNKNOWN],
           tenths = 1000 * tally->hosts[ANSWER_YES] / all;
    return arena_printf(arena, "%zu.%zu%% of hosts", tenths / 10, tenths % 10);
}

static void add_tally(Arena *arena, Section *section, const HostCounts *tally, const char *name)
{
    section_add_row(arena, section,
                    WORDS(share_of(arena, tally), number(arena, tally->hosts[ANSWER_YES]),
                          number(arena, tally->hosts[ANSWER_NO]),
                          number(arena, tally->hosts[ANSWER_UNKNOWN]), name));
}

Section requirements_section(Arena *arena, const Coverage *coverage)
{
    Section section = section_of_table(
        arena, "Requirements", WORDS("Share", "Meet it", "Do not", "Unknown", "Requirement"));
    FOR_EACH (const HostCounts, tally, coverage->requirements)
        add_tally(arena, &section, tally, tally->name);
    return section;
}

static bool are_level(const HostCounts *a, const HostCounts *b)
{
    return a->hosts[ANSWER_YES] == b->hosts[ANSWER_YES] &&
           a->hosts[ANSWER_NO] == b->hosts[ANSWER_NO];
}

/* A vendor's extensions come and go together, so those with one tally share a row. */
Section extensions_section(Arena *arena, const Coverage *coverage)
{
    enum { MAX_PER_ROW = 4 };
    Section section = section_of_table(arena, "Extensions that not every host has",
                                       WORDS("Share", "With", "Without", "Unknown", "Extensions"));
    const HostCountList *tallies = &coverage->extensions;
    Strings names = {0};
    for (size_t i = 0; i < tallies->count; i++) {
        const HostCounts *tally = &tallies->items[i];
        strings_add(arena, &names, tally->name);
        if (i + 1 < tallies->count && are_level(tally, tally + 1) && names.count < MAX_PER_ROW)
            continue;
        add_tally(arena, &section, tally, strings_join(arena, &names, SIZE_MAX));
        names.count = 0;
    }
    return section;
}

/* The vendor's words after a version are no part of it. */
static const char *show(Arena *arena, const LimitSpread *spread, const LimitLevel *level)
{
    const char *text = level->value->text,
               *end = text ? dotted_find(text, &(DottedNumber){0}) : NULL;
    return end ? arena_substring(arena, text, (size_t)(end - text))
               : display_value(arena, spread->property, level->value, 1);
}

Section limits_section(Arena *arena, const Coverage *coverage)
{
    Section section = section_of_table(
        arena, "Limits, over all devices",
        WORDS("Property", "Least", "Median", "Most", "Unknown", "The least is that of"));
    FOR_EACH (const LimitSpread, spread, coverage->spreads) {
        const char *key = spread->property->key, *unknown = number(arena, spread->unknown);
        if (spread->known == 0) {
            if (spread->unknown)
                section_add_row(arena, &section, WORDS(key, "", "", "", unknown, ""));
            continue;
        }
        const LimitLevel *least = spread->levels.items[0],
                         *most = spread->levels.items[spread->levels.count - 1];
        const char *others =
            least->cards > 1 ? arena_printf(arena, ", and %zu more", least->cards - 1) : "";
        section_add_row(
            arena, &section,
            WORDS(key, show(arena, spread, least), show(arena, spread, spread_median(spread)),
                  show(arena, spread, most), unknown,
                  least == most
                      ? "all"
                      : arena_printf(arena, "%s on %s%s", least->device, least->host, others)));
    }
    return section;
}

/* The JSON has every common property; people look for these beside the limits. */
Section common_section(Arena *arena, const Answers *common)
{
    static const PropertyId shown[] = {DEVICE_max_work_item_sizes, DEVICE_image_support,
                                       DEVICE_il_version, DEVICE_extensions};
    Section section = section_of_table(arena, "What every device has, where its report says",
                                       WORDS("Property", "At least"));
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const Property *property = &property_table[shown[i]];
        if (common->of[shown[i]])
            section_add_row(arena, &section,
                            WORDS(property->key,
                                  display_value(arena, property, common->of[shown[i]], SIZE_MAX)));
    }
    return section;
}
