#include "fleet/fleet_page.h"

#include "base/str.h"
#include "model/display.h"
#include "render/finding_words.h"

enum { HOSTS_NAMED = 4 };

static const char *number(Arena *arena, size_t count)
{
    return arena_printf(arena, "%zu", count);
}

static const char *with_excuse(Arena *arena, const Finding *finding, const char *words)
{
    return finding->accepted_because
               ? arena_printf(arena, "%s (accepted: %s)", words, finding->accepted_because)
               : words;
}

/* Cause and remedy go under their finding, in the column of its words. */
static void add_explanation(Arena *arena, Section *section, const Finding *finding, size_t column)
{
    const char *lines[][2] = {{"cause", finding->cause}, {"remedy", finding->remedy}};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (!lines[i][1])
            continue;
        Row *row = VECTOR_PUSH(arena, section->rows);
        *row = (Row){{"", "", "", ""}, .tone = TONE_FAINT};
        row->cells[column] = arena_printf(arena, "%s: %s", lines[i][0], lines[i][1]);
    }
}

static Section outliers_section(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    Section section = {.heading = "Outliers",
                       .columns = {"Severity", "Host", "Device", "Against the majority"}};
    FOR_EACH (const Outlier, outlier, fleet->outliers) {
        FOR_EACH (const Finding, finding, outlier->findings) {
            Entry entry = entry_of_finding(arena, finding, policy);
            const char *where =
                finding->places.count && finding->device
                    ? arena_printf(arena, " at %s", strings_join(arena, &finding->places, 1))
                    : "";
            *VECTOR_PUSH(arena, section.rows) =
                (Row){{entry.label, outlier->host,
                       arena_printf(arena, "%s%s", str_or(finding->device, ""), where),
                       with_excuse(arena, finding, entry.message)},
                      .tone = entry.tone};
            add_explanation(arena, &section, finding, 3);
        }
        FOR_EACH (const HostChange, change, outlier->likely_causes)
            *VECTOR_PUSH(arena, section.rows) =
                (Row){{"", outlier->host, "",
                       arena_printf(arena, "likely cause: %s is %s, where its peers have %s",
                                    change->name, change->after, change->before)},
                      .tone = TONE_FAINT};
    }
    return section;
}

/* "312 hosts lost cl_khr_fp64" */
static const char *group_sentence(Arena *arena, const Finding *group)
{
    size_t hosts = group->places.count;
    const char *count = arena_printf(arena, "%zu host%s", hosts, str_plural(hosts));
    if (group->rule == RULE_EXTENSION_LOST || group->rule == RULE_EXTENSION_GAINED)
        return arena_printf(arena, "%s %s %s", count,
                            group->rule == RULE_EXTENSION_LOST ? "lost" : "gained", group->item);
    return arena_printf(arena, "%s: %s", count, group->message);
}

static Section changes_section(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    Section section = {.heading = "Changes since the baseline",
                       .columns = {"Severity", "Device", "Change", "Hosts"}};
    FOR_EACH (const Finding, group, fleet->groups) {
        Entry entry = entry_of_finding(arena, group, policy);
        /* A new driver version is only info, but it is what a rollout is about. */
        bool is_rollout = group->property == &property_table[DEVICE_driver_version];
        if (group->severity == SEVERITY_INFO && !entry.fails && !entry.is_accepted && !is_rollout)
            continue;
        *VECTOR_PUSH(arena, section.rows) =
            (Row){{entry.label, str_or(group->device, str_or(entry.subject, "")),
                   with_excuse(arena, group, group_sentence(arena, group)),
                   strings_join(arena, &group->places, HOSTS_NAMED)},
                  entry.tone,
                  group->places.count > HOSTS_NAMED ? &group->places : NULL};
        add_explanation(arena, &section, group, 2);
    }
    return section;
}

static Section likely_causes_section(Arena *arena, const Fleet *fleet)
{
    Section section = {.heading = "Likely causes",
                       .columns = {"Changed", "Was", "Is now", "Hosts that are worse"}};
    for (size_t i = 0; i < fleet->likely_causes.count; i++) {
        const LikelyCause *cause = fleet->likely_causes.items[i];
        *VECTOR_PUSH(arena, section.rows) =
            (Row){{cause->change.name, describe_setting(cause->change.before),
                   describe_setting(cause->change.after),
                   strings_join(arena, &cause->hosts, HOSTS_NAMED)},
                  TONE_PLAIN,
                  cause->hosts.count > HOSTS_NAMED ? &cause->hosts : NULL};
    }
    return section;
}

static Section shortfalls_section(Arena *arena, const Fleet *fleet)
{
    Section section = {.heading = "Hosts that fail the policy", .columns = {"Host", "Why"}};
    FOR_EACH (const Shortfall, shortfall, fleet->shortfalls) {
        Text why = {0};
        for (size_t i = 0; i < shortfall->reasons.count; i++)
            text_printf(&why, "%s%s", i ? "; " : "", shortfall->reasons.items[i]);
        *VECTOR_PUSH(arena, section.rows) =
            (Row){{shortfall->host, text_finish(&why, arena)}, .tone = TONE_PLAIN};
    }
    return section;
}

static Section gaps_section(Arena *arena, const Gaps *gaps)
{
    enum { ITEMS_NAMED = 4 };
    Section section = {.heading = "Not compared", .columns = {"Effect", "Because", "Hosts"}};
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &gaps->of[kind];
        const GapRow *about = &gap_table[kind];
        size_t rows = about->has_long_items ? gap->items.count : gap->is_there;
        bool is_note = about->effect == EFFECT_NONE;
        for (size_t i = 0; i < rows; i++)
            *VECTOR_PUSH(arena, section.rows) =
                (Row){{is_note ? "note" : "no pass",
                       about->has_long_items
                           ? arena_printf(arena, "%s: %s", about->words, gap->items.items[i])
                           : gap_describe(arena, gaps, kind, ITEMS_NAMED),
                       strings_join(arena, &gap->hosts, HOSTS_NAMED)},
                      is_note ? TONE_FAINT : TONE_DOUBTFUL,
                      gap->hosts.count > HOSTS_NAMED ? &gap->hosts : NULL};
    }
    return section;
}

static Section models_section(Arena *arena, const Composition *composition)
{
    Section section = {.heading = "Models and driver versions",
                       .columns = {"Model", "Platform", "Driver version", "Hosts", "Devices"},
                       .chart_unit = "device"};
    for (size_t i = 0; i < composition->models.count; i++) {
        const Model *model = composition->models.items[i];
        if (model->count.devices == 0)
            continue;
        Bar *bar = VECTOR_PUSH(arena, section.chart);
        *bar =
            (Bar){.title = model->name, .subtitle = model->platform, .count = model->count.devices};
        for (size_t j = 0; j < model->versions.count; j++) {
            const DriverVersion *version = model->versions.items[j];
            *VECTOR_PUSH(arena, bar->segments) =
                (Segment){version->version, version->count.devices};
            *VECTOR_PUSH(arena, section.rows) =
                (Row){{model->name, model->platform, version->version,
                       number(arena, version->count.hosts), number(arena, version->count.devices)},
                      .tone = TONE_PLAIN};
        }
    }
    return section;
}

/* The JSON has every common property; people look for these. */
static Section common_section(Arena *arena, const Composition *composition)
{
    static const PropertyId shown[] = {
        DEVICE_version,
        DEVICE_opencl_c_version,
        DEVICE_global_mem_size,
        DEVICE_max_mem_alloc_size,
        DEVICE_local_mem_size,
        DEVICE_max_constant_buffer_size,
        DEVICE_max_compute_units,
        DEVICE_max_work_group_size,
        DEVICE_max_work_item_sizes,
        DEVICE_image_support,
        DEVICE_image2d_max_width,
        DEVICE_image2d_max_height,
        DEVICE_il_version,
        DEVICE_extensions,
    };
    Section section = {.heading = "What every device has", .columns = {"Property", "At least"}};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const Property *property = &property_table[shown[i]];
        const Value *value = composition->common.of[shown[i]];
        if (value)
            *VECTOR_PUSH(arena, section.rows) =
                (Row){{property->key, display_value(arena, property, value, SIZE_MAX)},
                      .tone = TONE_PLAIN};
    }
    return section;
}

static const char *conclude(Arena *arena, const Fleet *fleet)
{
    size_t skipped = fleet->gaps.of[GAP_INPUT_UNREADABLE].items.count;
    const Composition *composition = &fleet->composition;
    Text words = {0};
    text_printf(&words, "%zu host%s with %zu device%s; %zu failing", composition->hosts,
                str_plural(composition->hosts), composition->devices,
                str_plural(composition->devices), fleet->failing_hosts);
    if (fleet->missing_hosts.count)
        text_printf(&words, ", %zu missing", fleet->missing_hosts.count);
    if (fleet->new_hosts.count)
        text_printf(&words, ", %zu new", fleet->new_hosts.count);
    if (skipped)
        text_printf(&words, "; %zu input%s could not be read", skipped, str_plural(skipped));
    else
        text_add(&words, why_incomplete(arena, fleet->verdict, &fleet->gaps));
    return text_finish(&words, arena);
}

Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    Page page = {
        .command = "fleet", .verdict = fleet->verdict, .conclusion = conclude(arena, fleet)};
    Strings notes = {0};

    note_idle_acceptances(arena, &notes, policy);
    page_add_section(arena, &page,
                     fleet->has_baseline ? changes_section(arena, fleet, policy)
                                         : outliers_section(arena, fleet, policy));
    if (fleet->has_baseline)
        page_add_section(arena, &page, likely_causes_section(arena, fleet));
    page_add_section(arena, &page,
                     section_of_lines(arena, "Missing hosts", "Host", &fleet->missing_hosts));
    page_add_section(arena, &page, shortfalls_section(arena, fleet));
    page_add_section(arena, &page, section_of_lines(arena, "New hosts", "Host", &fleet->new_hosts));
    page_add_section(arena, &page, gaps_section(arena, &fleet->gaps));
    page_add_section(arena, &page, section_of_lines(arena, "Policy", "Note", &notes));
    page_add_section(arena, &page, models_section(arena, &fleet->composition));
    page_add_section(arena, &page, common_section(arena, &fleet->composition));
    return page;
}
