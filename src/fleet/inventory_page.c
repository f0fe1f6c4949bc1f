/* The tables and charts that say what a fleet is made of, and what it can run. */
#include "base/hash.h"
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

static Section limits_section(Arena *arena, const Coverage *coverage, Audience audience)
{
    Section section =
        section_of_table(arena, "Limits, over all devices",
                         STRING_LIST("Property", "Least", "Median", "Most", "Unknown", "Least on"));
    FOR_EACH (const LimitHistogram, limit, coverage->limits) {
        const char *key = describe_property(limit->property, audience),
                   *unknown = format_uint(arena, limit->unknown);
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
static Section common_section(Arena *arena, const Answers *common, Audience audience)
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
                STRING_LIST(describe_property(property, audience),
                            display_value(arena, property, common->of[shown[i]], SIZE_MAX)));
    }
    return section;
}

static void add_model_row(Arena *arena, Section *section, const Model *model, const char *version,
                          const Inventory *inventory)
{
    section_add_row(arena, section,
                    STRING_LIST(model->name, model->platform, version,
                                format_uint(arena, inventory->hosts.count),
                                format_uint(arena, inventory->devices)))
        ->hosts = inventory->hosts;
}

static Section models_section(Arena *arena, const Census *census)
{
    Section section =
        section_of_table(arena, "Models and driver versions",
                         STRING_LIST("Model", "Platform", "Driver version", "Hosts", "Devices"));
    FOR_EACH (Model *const, each, census->models) {
        const Model *model = *each;
        if (model->versions.count > 1) {
            add_model_row(arena, &section, model, "all versions", &model->inventory);
            Row *total = &section.rows.items[section.rows.count - 1];
            total->hosts = (Strings){0};
            total->cells.items->tone = TONE_STRONG;
        }
        FOR_EACH (DriverVersion *const, version, model->versions)
            add_model_row(arena, &section, model, (*version)->version, &(*version)->inventory);
    }
    return section;
}

static bool is_standing(const Problem *problem)
{
    return problem->status != STATUS_RESOLVED && finding_is_unaccepted_problem(&problem->finding);
}

static Key version_key(const char *platform, const char *device, const char *version)
{
    return (Key){.texts = {platform, device, version}};
}

static Map find_bad_drivers(Arena *arena, const Fleet *fleet)
{
    Map bad = {0};
    FOR_EACH (Problem *const, problem, fleet->problems) {
        const Part *part = (*problem)->finding.part;
        FOR_EACH (const Attribution, attribution, (*problem)->follows)
            if (is_standing(*problem) && attribution->factor == FACTOR_DRIVER)
                FOR_EACH (const VersionShare, share, attribution->hit)
                    map_mark(arena, &bad,
                             version_key(part->platform, part->device, share->version));
    }
    return bad;
}

static void add_model_charts(Arena *arena, Section *section, const Fleet *fleet)
{
    Map bad = find_bad_drivers(arena, fleet);
    FOR_EACH (Model *const, each, fleet->census.models) {
        const Model *model = *each;
        if (model->inventory.devices == 0)
            continue;
        Chart *chart = VECTOR_PUSH(arena, section->charts);
        *chart = (Chart){model->name,
                         arena_printf(arena, "%s in %s",
                                      describe_count(arena, model->inventory.devices, "device"),
                                      describe_count(arena, model->inventory.hosts.count, "host")),
                         .full_length = fleet->census.hosts};
        FOR_EACH (DriverVersion *const, version, model->versions) {
            const char *name = (*version)->version;
            size_t hosts = (*version)->inventory.hosts.count;
            bool is_bad = map_get(&bad, version_key(model->platform, model->device, name)) ||
                          map_get(&bad, version_key(model->platform, model->name, name));
            *VECTOR_PUSH(arena, chart->bars) =
                (Bar){arena_printf(arena, "Driver %s", name),
                      hosts,
                      {arena_printf(arena, "%s%s", describe_count(arena, hosts, "host"),
                                    is_bad ? ", the likely cause of a problem" : ""),
                       .tone = is_bad ? TONE_BAD : TONE_PLAIN}};
        }
    }
}

static void add_shares(Arena *arena, Chart *chart, const VersionShares *shares, Tone tone)
{
    FOR_EACH (const VersionShare, share, *shares) {
        const char *affected = share->affected == share->hosts ? "all"
                               : share->affected ? describe_number(arena, share->affected)
                                                 : "none";
        *VECTOR_PUSH(arena, chart->bars) =
            (Bar){share->version,
                  share->hosts,
                  {arena_printf(arena, "%s, %s affected",
                                describe_count(arena, share->hosts, "host"), affected),
                   .tone = tone}};
        chart->full_length += share->hosts;
    }
}

/* Problems that follow the same versions on as many hosts share a chart. */
static Key rollout_key(const Problem *problem, const Attribution *attribution)
{
    uint64_t shares = 0;
    FOR_EACH (const VersionShare, share, attribution->hit)
        shares = hash_string(hash_number(shares, share->affected), share->version);
    return (Key){{attribution->factor, shares}, {problem->peers, problem->finding.part->device}};
}

Section section_of_rollouts(Arena *arena, const Fleet *fleet)
{
    Section section = {"Versions behind the problems",
                       .lead = "The hosts that run a marked version have a problem which the "
                               "others mostly do not."};
    Map drawn = {0};
    FOR_EACH (Problem *const, each, fleet->problems) {
        const Problem *problem = *each;
        FOR_EACH (const Attribution, attribution, problem->follows) {
            if (!is_standing(problem) ||
                !map_mark(arena, &drawn, rollout_key(problem, attribution)))
                continue;
            Chart *chart = VECTOR_PUSH(arena, section.charts);
            chart->title = arena_printf(arena, "%s%s%s, by %s version", str_or(problem->peers, ""),
                                        problem->peers ? ", " : "",
                                        str_or(problem->finding.part->device, "Hosts"),
                                        factor_words[attribution->factor]);
            chart->subtitle = finding_words(arena, &problem->finding, (Wording){.is_plain = true});
            add_shares(arena, chart, &attribution->hit, TONE_BAD);
            add_shares(arena, chart, &attribution->spared, TONE_PLAIN);
        }
    }
    return section;
}

void page_add_inventory(Arena *arena, Page *page, const Fleet *fleet, Audience audience)
{
    const Census *census = &fleet->census;
    Answers common = poll_common_where_known(arena, &census->all_devices);
    Section tables[] = {
        models_section(arena, census), requirements_section(arena, &census->coverage),
        limits_section(arena, &census->coverage, audience),
        extensions_section(arena, &census->coverage), common_section(arena, &common, audience)};
    if (audience == FOR_RECIPIENT)
        add_model_charts(arena, tables, fleet);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        tables[i].prominence = audience == FOR_RECIPIENT ? PROMINENCE_FULL : PROMINENCE_BACKGROUND;
        page_add_section(arena, page, tables[i]);
    }
}
