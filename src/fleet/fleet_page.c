#include "fleet/fleet_page.h"

#include "base/str.h"
#include "fleet/problem_entries.h"
#include "fleet/reach_sections.h"
#include "render/finding_words.h"

static Section problems_section(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    Section section = {.heading = fleet->has_baseline ? "Changes since the baseline" : "Outliers"};
    add_problem_entries(arena, &section, &fleet->problems, fleet->has_baseline, policy);
    return section;
}

static Section likely_causes_section(Arena *arena, const Fleet *fleet)
{
    Section section = {.heading = "Likely causes"};
    for (size_t i = 0; i < fleet->likely_causes.all.count; i++) {
        const LikelyCause *cause = fleet->likely_causes.all.items[i];
        const char *name = cause->change.name, *before = describe_setting(cause->change.before),
                   *after = describe_setting(cause->change.after);
        *VECTOR_PUSH(arena, section.entries) = (Entry){
            .label = fleet->has_baseline ? "changed" : "differs",
            .message =
                fleet->has_baseline
                    ? arena_printf(arena, "%s was %s, and is now %s", name, before, after)
                    : arena_printf(arena, "%s is %s, where its peers have %s", name, after, before),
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

/* Cards differ in size a little, so hosts share an entry by what is unmet, not by what was found.
 */
static Section shortfalls_section(Arena *arena, const RequirementResults *requirement_results)
{
    Section section = {.heading = "Hosts that fail the policy"};
    Map positions = {0};
    FOR_EACH (const Shortfall, shortfall, requirement_results->shortfalls) {
        const Strings *reasons = &shortfall->reasons;
        Entry *entry = VECTOR_GET_OR_ADD(arena, section.entries, &positions, shortfall->kind);
        if (!entry->message)
            *entry = (Entry){.label = "unmet",
                             .tone = TONE_BAD,
                             .fails = true,
                             .subject = shortfall->group ? shortfall->group->title : NULL,
                             .message = reasons->items[0]};
        strings_add(arena, &entry->hosts, shortfall->host);
        for (size_t i = 1; i < reasons->count; i++) {
            if (entry->hosts.count == 1)
                strings_add(arena, &entry->details, reasons->items[i]);
            else if (!str_equal(entry->details.items[i - 1], reasons->items[i]) &&
                     !str_ends(entry->details.items[i - 1], " on the first host"))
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
                         WORDS("Model", "Platform", "Driver version", "Hosts", "Devices"));
    section.chart_unit = "device";
    for (size_t i = 0; i < census->models.count; i++) {
        const Model *model = census->models.items[i];
        if (model->count.devices == 0)
            continue;
        Bar *bar = VECTOR_PUSH(arena, section.chart);
        *bar =
            (Bar){.title = model->name, .subtitle = model->platform, .count = model->count.devices};
        for (size_t j = 0; j < model->versions.count; j++) {
            const DriverVersion *version = model->versions.items[j];
            const Inventory *count = &version->count;
            *VECTOR_PUSH(arena, bar->segments) = (Segment){version->version, count->devices};
            section_add_row(arena, &section,
                            WORDS(model->name, model->platform, version->version,
                                  arena_printf(arena, "%zu", count->hosts.count),
                                  arena_printf(arena, "%zu", count->devices)))
                ->hosts = count->hosts;
        }
    }
    return section;
}

static const char *conclude(Arena *arena, const Fleet *fleet)
{
    size_t skipped = fleet->gaps.of[GAP_INPUT_UNREADABLE].items.count,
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
        text_add(&words, why_incomplete(arena, fleet->verdict, &fleet->gaps));
    return text_finish(&words, arena);
}

static const char *describe_dates(Arena *arena, const Fleet *fleet)
{
    return arena_printf(arena, "The reports were taken %s%s%s.",
                        period_describe(arena, fleet->period),
                        fleet->has_baseline ? "; the baseline " : "",
                        fleet->has_baseline ? period_describe(arena, fleet->baseline_period) : "");
}

Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    Page page = {.command = "fleet",
                 .is_gate = true,
                 .verdict = fleet->verdict,
                 .conclusion = conclude(arena, fleet),
                 .dates = describe_dates(arena, fleet)};
    Answers common = poll_common_where_known(arena, &fleet->census.everyone);
    Strings notes = {0};

    note_unused_acceptances(arena, &notes, policy);
    page_add_section(arena, &page, problems_section(arena, fleet, policy));
    page_add_section(arena, &page, likely_causes_section(arena, fleet));
    add_host_list(arena, &page, "Missing hosts",
                  (Entry){"missing", TONE_BAD, .message = "only the baseline has a report",
                          .hosts = fleet->missing_hosts});
    page_add_section(arena, &page, shortfalls_section(arena, &fleet->requirement_results));
    add_host_list(arena, &page, "New hosts",
                  (Entry){"new", TONE_PLAIN, .message = "the baseline has no report",
                          .hosts = fleet->new_hosts});
    add_host_list(arena, &page, "Hosts that the policy does not cover",
                  (Entry){"skipped", TONE_PLAIN,
                          .message = "none of the devices is one that 'devices' fits",
                          .hosts = fleet->uncovered_hosts});
    page_add_section(arena, &page, section_of_gaps(arena, &fleet->gaps));
    page_add_section(arena, &page, section_of_lines(arena, "Policy", "Note", &notes));
    page_add_section(arena, &page, models_section(arena, &fleet->census));
    page_add_section(arena, &page, requirements_section(arena, &fleet->census.coverage));
    page_add_section(arena, &page, limits_section(arena, &fleet->census.coverage));
    page_add_section(arena, &page, extensions_section(arena, &fleet->census.coverage));
    page_add_section(arena, &page, common_section(arena, &common));
    return page;
}
