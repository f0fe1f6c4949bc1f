/* The tables that say what a fleet is made of, and what it can run. */
#include "base/str.h"
#include "fleet/internal.h"
#include "model/display.h"

/* The share is rounded down, so that 100% means every host. */
static const char *percentage(Arena *arena, const HostCounts *counts)
{
    size_t all =
               counts->hosts[ANSWER_YES] + counts->hosts[ANSWER_NO] + counts->hosts[ANSWER_UNKNOWN],
           tenths = 1000 * counts->hosts[ANSWER_YES] / all;
    return arena_printf(arena, "%zu.%zu%% of hosts", tenths / 10, tenths % 10);
}

static void add_counts(Arena *arena, Section *section, const HostCounts *counts, const char *name)
{
    section_add_row(arena, section,
                    STRING_LIST(percentage(arena, counts),
                                format_uint(arena, counts->hosts[ANSWER_YES]),
                                format_uint(arena, counts->hosts[ANSWER_NO]),
                                format_uint(arena, counts->hosts[ANSWER_UNKNOWN]), name));
}

static Section requirements_section(Arena *arena, const Coverage *coverage)
{
    Section section = section_of_table(
        arena, "Requirements", STRING_LIST("Share", "Meet it", "Do not", "Unknown", "Requirement"));
    FOR_EACH (const HostCounts, counts, coverage->requirements)
        add_counts(arena, &section, counts, counts->name);
    return section;
}

static bool have_same_counts(const HostCounts *a, const HostCounts *b)
{
    return a->hosts[ANSWER_YES] == b->hosts[ANSWER_YES] &&
           a->hosts[ANSWER_NO] == b->hosts[ANSWER_NO];
}

/* A vendor's extensions usually appear together, so those with equal counts share a row. */
static Section extensions_section(Arena *arena, const Coverage *coverage)
{
    enum { MAX_PER_ROW = 4 };
    Section section =
        section_of_table(arena, "Extensions that not every host has",
                         STRING_LIST("Share", "With", "Without", "Unknown", "Extensions"));
    const HostCountList *list = &coverage->extensions;
    Strings names = {0};
    for (size_t i = 0; i < list->count; i++) {
        const HostCounts *counts = &list->items[i];
        strings_add(arena, &names, counts->name);
        if (i + 1 < list->count && have_same_counts(counts, counts + 1) &&
            names.count < MAX_PER_ROW)
            continue;
        add_counts(arena, &section, counts, strings_join(arena, &names, SIZE_MAX));
        names.count = 0;
    }
    return section;
}

/* The vendor's text after a version is cut off. */
static const char *describe_limit(Arena *arena, const LimitHistogram *limit, const LimitBin *bin)
{
    const char *text = bin->value->text, *end = text ? dotted_find(text, &(DottedNumber){0}) : NULL;
    return end ? arena_substring(arena, text, (size_t)(end - text))
               : display_value(arena, limit->property, bin->value, 1);
}

static Section limits_section(Arena *arena, const Coverage *coverage)
{
    Section section = section_of_table(
        arena, "Limits, over all devices",
        STRING_LIST("Property", "Least", "Median", "Most", "Unknown", "The least is that of"));
    FOR_EACH (const LimitHistogram, limit, coverage->limits) {
        const char *key = limit->property->key, *unknown = format_uint(arena, limit->unknown);
        if (limit->known == 0) {
            if (limit->unknown)
                section_add_row(arena, &section, STRING_LIST(key, "", "", "", unknown, ""));
            continue;
        }
        const LimitBin *least = limit->bins.items, *most = least + limit->bins.count - 1;
        const char *others =
            least->devices > 1 ? arena_printf(arena, ", and %zu more", least->devices - 1) : "";
        section_add_row(arena, &section,
                        STRING_LIST(key, describe_limit(arena, limit, least),
                                    describe_limit(arena, limit, histogram_median(limit)),
                                    describe_limit(arena, limit, most), unknown,
                                    least == most ? "all"
                                                  : arena_printf(arena, "%s on %s%s", least->device,
                                                                 least->host, others)));
    }
    return section;
}

/* `common` is what all devices have, ignoring unknown answers. The page shows only a few of these
 * properties, and the JSON has all. */
static Section common_section(Arena *arena, const Answers *common)
{
    static const PropertyId shown[] = {DEVICE_max_work_item_sizes, DEVICE_image_support,
                                       DEVICE_il_version, DEVICE_extensions};
    Section section = section_of_table(arena, "What every device has, where its report says",
                                       STRING_LIST("Property", "At least"));
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const Property *property = &property_table[shown[i]];
        if (common->of[shown[i]])
            section_add_row(
                arena, &section,
                STRING_LIST(property->key,
                            display_value(arena, property, common->of[shown[i]], SIZE_MAX)));
    }
    return section;
}

static Section models_section(Arena *arena, const Census *census)
{
    Section section =
        section_of_table(arena, "Models and driver versions",
                         STRING_LIST("Model", "Platform", "Driver version", "Hosts", "Devices"));
    section.chart_unit = "device";
    for (size_t i = 0; i < census->models.count; i++) {
        const Model *model = census->models.items[i];
        if (model->inventory.devices == 0)
            continue;
        Bar *bar = VECTOR_PUSH(arena, section.chart);
        *bar = (Bar){
            .title = model->name, .subtitle = model->platform, .count = model->inventory.devices};
        for (size_t j = 0; j < model->versions.count; j++) {
            const DriverVersion *version = model->versions.items[j];
            const Inventory *inventory = &version->inventory;
            *VECTOR_PUSH(arena, bar->segments) = (Segment){version->version, inventory->devices};
            section_add_row(arena, &section,
                            STRING_LIST(model->name, model->platform, version->version,
                                        format_uint(arena, inventory->hosts.count),
                                        format_uint(arena, inventory->devices)))
                ->hosts = inventory->hosts;
        }
    }
    return section;
}

void page_add_inventory(Arena *arena, Page *page, const Census *census)
{
    Answers common = poll_common_where_known(arena, &census->all_devices);
    Section tables[] = {
        models_section(arena, census), requirements_section(arena, &census->coverage),
        limits_section(arena, &census->coverage), extensions_section(arena, &census->coverage),
        common_section(arena, &common)};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        tables[i].prominence = PROMINENCE_BACKGROUND;
        page_add_section(arena, page, tables[i]);
    }
}
