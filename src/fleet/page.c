/* The result of `fleet` in words. */
#include "base/str.h"
#include "fleet/fleet.h"
#include "fleet/internal.h"
#include "model/display.h"

static const char *describe_lost_device(Arena *arena, const LostDevice *lost)
{
    Text out = {0};
    text_printf(&out, "%s has %zu of %zu", lost->host, lost->has, lost->should_have);
    if (lost->address)
        text_printf(&out, ", none at %s", lost->address);
    if (lost->uuid)
        text_printf(&out, " (UUID %s)", lost->uuid);
    return text_finish(&out, arena);
}

static void add_lost_devices(Arena *arena, Entry *entry, const Problem *problem)
{
    enum { MAX_LISTED = 8 };
    size_t count = problem->lost_devices.count;
    for (size_t i = 0; i < MIN(count, MAX_LISTED); i++)
        strings_add(arena, &entry->details,
                    describe_lost_device(arena, &problem->lost_devices.items[i]));
    if (count > MAX_LISTED)
        strings_add(
            arena, &entry->details,
            arena_printf(arena, "and %zu more, which the JSON output has", count - MAX_LISTED));
}

static const char *describe_problem(Arena *arena, const Problem *problem, bool has_baseline,
                                    bool in_full)
{
    const Finding *finding = &problem->finding;
    size_t hosts = problem->hosts.count;
    if (has_baseline && finding->severity != SEVERITY_WARNING &&
        (finding->rule == RULE_EXTENSION_LOST || finding->rule == RULE_EXTENSION_GAINED))
        return arena_printf(arena, "%zu host%s %s %s", hosts, str_plural(hosts),
                            finding->rule == RULE_EXTENSION_LOST ? "lost" : "gained",
                            finding->item);
    /* A host may have a difference on one of its devices, or on all. */
    const char *message = finding_message(arena, finding, in_full);
    return finding->property && finding->part->device
               ? arena_printf(arena, "%s (%zu device%s)", message, finding->count,
                              str_plural(finding->count))
               : message;
}

static Entry entry_of_problem(Arena *arena, const Fleet *fleet, const Problem *problem,
                              const Policy *policy, bool in_full)
{
    static const char *const factors[FACTOR_COUNT] = {
        [FACTOR_DRIVER] = "driver", [FACTOR_KERNEL] = "kernel", [FACTOR_VBIOS] = "VBIOS"};
    Entry entry = entry_of_finding(arena, &problem->finding, policy, in_full);
    Strings own_details = entry.details;
    entry.message = describe_problem(arena, problem, fleet->has_baseline, in_full);
    entry.hosts = problem->hosts;
    if (problem->peers)
        entry.subject = entry.subject ? arena_printf(arena, "%s, %s", problem->peers, entry.subject)
                                      : problem->peers;

    entry.details = (Strings){0};
    FOR_EACH (const Attribution, attribution, problem->follows)
        strings_add(
            arena, &entry.details,
            arena_printf(arena, "follows the %s: %s", factors[attribution->factor],
                         attribution_describe(arena, attribution, problem->finding.part->device)));
    add_lost_devices(arena, &entry, problem);
    strings_append(arena, &entry.details, &own_details);
    return entry;
}

static Section problems_section(Arena *arena, const Fleet *fleet, const Policy *policy,
                                bool in_full)
{
    Section section = {.heading = fleet->has_baseline ? "Changes since the baseline" : "Outliers"};
    FOR_EACH (Problem *const, problem, fleet->problems) {
        const Finding *finding = &(*problem)->finding;
        /* A new driver version is only info, but it is shown because it identifies a rollout. */
        if (finding->severity != SEVERITY_INFO || policy_fails(policy, finding) ||
            finding->accepted_by || finding->property == &property_table[DEVICE_driver_version])
            section_add_finding(arena, &section, finding,
                                entry_of_problem(arena, fleet, *problem, policy, in_full));
    }
    return section;
}

static Section likely_causes_section(Arena *arena, const Fleet *fleet)
{
    Section section = {.heading = "Likely causes"};
    FOR_EACH (const SharedChange, cause, fleet->likely_causes.all) {
        const HostChange *change = &cause->change;
        *VECTOR_PUSH(arena, section.entries) =
            (Entry){.label = fleet->has_baseline ? "changed" : "differs",
                    .message = fleet->has_baseline
                                   ? host_change_describe(arena, change)
                                   : arena_printf(arena, "%s is %s, where its peers have %s",
                                                  change->name, describe_setting(change->after),
                                                  describe_setting(change->before)),
                    .hosts = cause->hosts};
    }
    return section;
}

static void add_host_list(Arena *arena, Page *page, const char *heading, Entry entry)
{
    Section section = {.heading = heading};
    if (entry.hosts.count)
        *VECTOR_PUSH(arena, section.entries) = entry;
    page_add_section(arena, page, section);
}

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

/* Memory sizes vary slightly, so hosts share an entry by their unmet requirements, not by their
 * values. */
static Section policy_failures_section(Arena *arena, const Fleet *fleet)
{
    Section section = {.heading = "Hosts that fail the policy"};
    Map positions = {0}, varying = {0};
    FOR_EACH (const PolicyFailure, failure, fleet->policy_failures) {
        const Strings *reasons = &failure->reasons;
        Entry *entry =
            VECTOR_GET_OR_ADD(arena, section.entries, &positions, number_key(failure->key));
        if (!entry->message)
            *entry = (Entry){.label = "unmet",
                             .tone = TONE_BAD,
                             .fails = true,
                             .subject = failure->group ? failure->group->title : NULL,
                             .message = reasons->items[0]};
        strings_add(arena, &entry->hosts, failure->host);
        for (size_t i = 1; i < reasons->count; i++) {
            if (entry->hosts.count == 1)
                strings_add(arena, &entry->details, reasons->items[i]);
            else if (!str_equal(entry->details.items[i - 1], reasons->items[i]) &&
                     map_mark(arena, &varying, (Key){.numbers = {failure->key, i}}))
                entry->details.items[i - 1] =
                    arena_printf(arena, "%s on the first host", entry->details.items[i - 1]);
        }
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

static const char *conclude(Arena *arena, const Fleet *fleet)
{
    size_t skipped = fleet->gaps->of[GAP_INPUT_UNREADABLE].items.count,
           not_covered = fleet->uncovered_hosts.count;
    const Census *census = &fleet->census;
    Text words = {0};
    text_printf(&words, "%zu host%s with %zu device%s; %zu failing", census->hosts,
                str_plural(census->hosts), census->devices, str_plural(census->devices),
                fleet->failing_hosts);
    if (fleet->missing_hosts.count)
        text_printf(&words, ", %zu missing", fleet->missing_hosts.count);
    if (fleet->new_hosts.count)
        text_printf(&words, ", %zu new", fleet->new_hosts.count);
    if (not_covered)
        text_printf(&words, ", %zu not covered by the policy", not_covered);
    if (skipped)
        text_printf(&words, "; %zu input%s could not be read", skipped, str_plural(skipped));
    else
        text_add(&words, why_incomplete(arena, fleet->verdict, fleet->gaps));
    return text_finish(&words, arena);
}

static const char *describe_period(Arena *arena, Period period)
{
    if (!period.dated)
        return "at unknown times";
    const char *from = describe_time(arena, period.first, TO_MINUTE),
               *to = describe_time(arena, period.last, TO_MINUTE);
    const char *rest =
        period.undated ? arena_printf(arena, ", and %zu at an unknown time", period.undated) : "";
    return str_equal(from, to) ? arena_printf(arena, "at %s UTC%s", to, rest)
                               : arena_printf(arena, "from %s to %s UTC%s", from, to, rest);
}

static const char *describe_dates(Arena *arena, const Fleet *fleet)
{
    return arena_printf(arena, "The reports were taken %s%s%s.",
                        describe_period(arena, fleet->period),
                        fleet->has_baseline ? "; the baseline " : "",
                        fleet->has_baseline ? describe_period(arena, fleet->baseline_period) : "");
}

Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy, bool in_full)
{
    Page page = {.command = "fleet",
                 .names_every_host = in_full,
                 .has_verdict = true,
                 .verdict = fleet->verdict,
                 .conclusion = conclude(arena, fleet),
                 .dates = describe_dates(arena, fleet)};
    Answers common = poll_common_where_known(arena, &fleet->census.all_devices);

    note_unused_acceptances(arena, &page.notes, policy);
    page_add_section(arena, &page, problems_section(arena, fleet, policy, in_full));
    page_add_section(arena, &page, likely_causes_section(arena, fleet));
    add_host_list(arena, &page, "Missing hosts",
                  (Entry){"missing", TONE_BAD, .fails = true,
                          .message = "only the baseline has a report",
                          .hosts = fleet->missing_hosts});
    page_add_section(arena, &page, policy_failures_section(arena, fleet));
    add_host_list(arena, &page, "New hosts",
                  (Entry){"new", TONE_PLAIN, .message = "the baseline has no report",
                          .hosts = fleet->new_hosts});
    add_host_list(arena, &page, "Hosts that the policy does not cover",
                  (Entry){"skipped", TONE_PLAIN,
                          .message = "none of the devices is one that 'devices' fits",
                          .hosts = fleet->uncovered_hosts});
    page_add_section(arena, &page, section_of_gaps(arena, fleet->gaps));

    page_add_section(arena, &page, models_section(arena, &fleet->census));
    page_add_section(arena, &page, requirements_section(arena, &fleet->census.coverage));
    page_add_section(arena, &page, limits_section(arena, &fleet->census.coverage));
    page_add_section(arena, &page, extensions_section(arena, &fleet->census.coverage));
    page_add_section(arena, &page, common_section(arena, &common));
    return page;
}
