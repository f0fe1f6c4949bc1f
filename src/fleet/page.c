/* The result of `fleet` in words. */
#include "base/str.h"
#include "fleet/internal.h"
#include "os/clock.h"

typedef struct {
    Arena *arena;
    const Fleet *fleet;
    const Policy *policy;
    Audience audience;
    Prominence changes; /* of new hosts, and of changes that are no harm */
    Page page;
} Writer;

/* Where a problem goes on the page. Without --since, all that is shown leads. */
typedef enum { LEADS, STILL_OPEN, RESOLVED, ALSO_CHANGED, HARMLESS, LEFT_OUT_OF_PAGE } Placing;

static Placing placing_of(const Writer *writer, const Problem *problem)
{
    const Finding *finding = &problem->finding;
    if (problem_fails(problem, writer->policy))
        return LEADS;
    if (!finding_is_notable(finding) && !finding->accepted_by)
        return LEFT_OUT_OF_PAGE;
    if (problem->status == STATUS_NONE)
        return LEADS;
    if (finding->accepted_by || finding->severity == SEVERITY_IMPROVEMENT)
        return HARMLESS;
    if (problem->status != STATUS_NEW)
        return problem->status == STATUS_OPEN ? STILL_OPEN : RESOLVED;
    return finding->severity == SEVERITY_INFO ? ALSO_CHANGED : LEADS;
}

static size_t count_problems(const Writer *writer, Placing placing)
{
    size_t count = 0;
    FOR_EACH (Problem *const, problem, writer->fleet->problems)
        count += placing_of(writer, *problem) == placing;
    return count;
}

/* A night that passes should fit three lines. Only open and resolved findings may make it longer.
 */
static Prominence prominence_of_changes(const Writer *writer)
{
    enum { MAX_ENTRIES = 2 };
    size_t entries = count_problems(writer, STILL_OPEN) + count_problems(writer, RESOLVED) +
                     count_problems(writer, ALSO_CHANGED) + (writer->fleet->new_hosts.count > 0);
    return writer->fleet->verdict == VERDICT_PASSED && entries > MAX_ENTRIES ? PROMINENCE_BACKGROUND
                                                                             : PROMINENCE_BRIEF;
}

static void add_problems(Writer *writer, Placing placing, const char *heading,
                         Prominence prominence)
{
    Section section = {heading, .prominence = prominence};
    FOR_EACH (Problem *const, problem, writer->fleet->problems)
        if (placing_of(writer, *problem) == placing)
            section_add_finding(writer->arena, &section, &(*problem)->finding,
                                entry_of_problem(writer->arena, writer->fleet, *problem,
                                                 writer->policy, writer->audience));
    page_add_section(writer->arena, &writer->page, section);
}

static void add_host_list(Writer *writer, const char *heading, Prominence prominence, Entry entry)
{
    Section section = {heading, .prominence = prominence};
    if (entry.hosts.count)
        *VECTOR_PUSH(writer->arena, section.entries) = entry;
    page_add_section(writer->arena, &writer->page, section);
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

static Section silent_hosts_section(Arena *arena, const Fleet *fleet)
{
    Section section = {"Silent hosts", .prominence = PROMINENCE_BACKGROUND};
    Map positions = {0};
    FOR_EACH (const Host *const, host, fleet->silent_hosts) {
        Period last = {0};
        period_add(&last, host_latest(*host));
        const char *message =
            arena_printf(arena, "no report for %s", describe_age(arena, last, fleet->now));
        Entry *entry = VECTOR_GET_OR_ADD(arena, section.entries, &positions, text_key(message));
        if (!entry->message)
            *entry = (Entry){"silent", TONE_WARNING, .message = message};
        strings_add(arena, &entry->hosts, (*host)->name);
    }
    return section;
}

/* Where hosts are compared with their past, a rename is a finding. */
static Section renames_section(Arena *arena, const Fleet *fleet)
{
    Section section = {.heading = "Renamed hosts"};
    FOR_EACH (const Rename, rename, fleet->renames)
        if (fleet->reference == AGAINST_PEERS)
            *VECTOR_PUSH(arena, section.entries) =
                (Entry){"renamed", TONE_PLAIN,
                        .message = arena_printf(arena, "%s is now %s", rename->from, rename->to)};
    return section;
}

static void add_host_lists(Writer *writer)
{
    Arena *arena = writer->arena;
    const Fleet *fleet = writer->fleet;
    add_host_list(writer, "New hosts", writer->changes,
                  (Entry){"new host", TONE_PLAIN,
                          .message = "no earlier report, so judged by its peers",
                          .hosts = fleet->new_hosts});
    page_add_section(arena, &writer->page, silent_hosts_section(arena, fleet));
    page_add_section(arena, &writer->page, renames_section(arena, fleet));
    add_host_list(writer, "Retired hosts", PROMINENCE_BACKGROUND,
                  (Entry){"retired", TONE_FAINT, .message = "out of service, and not counted",
                          .hosts = fleet->retired_hosts});
    add_host_list(writer, "Hosts that the policy does not cover", PROMINENCE_BACKGROUND,
                  (Entry){"skipped", TONE_PLAIN,
                          .message = "none of the devices is one that 'devices' fits",
                          .hosts = fleet->uncovered_hosts});
}

static void add_count(Text *words, size_t count, const char *what)
{
    if (count)
        text_printf(words, ", %zu %s", count, what);
}

static void add_silent_hosts(Arena *arena, Text *words, const Hosts *silent)
{
    enum { MAX_NAMED = 3 };
    Strings names = hosts_names(arena, silent);
    if (names.count)
        text_printf(words, ", %zu silent (%s)", names.count,
                    strings_join(arena, &names, MAX_NAMED));
}

/* `notes` counts what a brief page leaves out, and has no other count. */
static const char *conclude(const Writer *writer, size_t notes)
{
    Arena *arena = writer->arena;
    const Fleet *fleet = writer->fleet;
    const Census *census = &fleet->census;
    size_t skipped = fleet->gaps->of[GAP_INPUT_UNREADABLE].items.count;
    Text words = {0};
    if (fleet->reference == AGAINST_PAST) {
        size_t count = count_problems(writer, LEADS);
        text_printf(&words, "%s new finding%s since %s UTC",
                    count ? format_uint(arena, count) : "no", str_plural(count),
                    describe_time(arena, fleet->since, TO_MINUTE));
        add_count(&words, count_problems(writer, STILL_OPEN), "open");
        add_count(&words, count_problems(writer, RESOLVED), "resolved");
        text_add(&words, "; ");
    }
    text_printf(&words, "%zu host%s with %zu device%s; %zu failing", census->hosts,
                str_plural(census->hosts), census->devices, str_plural(census->devices),
                fleet->failing_hosts);
    add_silent_hosts(arena, &words, &fleet->silent_hosts);
    add_count(&words, fleet->missing_hosts.count, "missing");
    add_count(&words, fleet->new_hosts.count, fleet->reference == AGAINST_PAST ? "added" : "new");
    add_count(&words, fleet->retired_hosts.count, "retired");
    add_count(&words, fleet->uncovered_hosts.count, "not covered by the policy");
    if (skipped)
        text_printf(&words, "; %zu input%s could not be read", skipped, str_plural(skipped));
    else
        text_add(&words, why_incomplete(arena, fleet->verdict, fleet->gaps));
    if (writer->page.is_brief && notes)
        text_printf(&words, "; %zu note%s (shown by --all)", notes, str_plural(notes));
    return text_finish(&words, arena);
}

static const char *describe_dates(Arena *arena, const Fleet *fleet, Audience audience)
{
    bool has_baseline = fleet->reference == AGAINST_BASELINE;
    return arena_printf(
        arena, "The %sreports were taken %s%s%s.",
        fleet->reference == AGAINST_PAST ? "latest " : "",
        describe_period(arena, audience, fleet->period), has_baseline ? "; the baseline " : "",
        has_baseline ? describe_period(arena, audience, fleet->baseline_period) : "");
}

Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy, bool in_full)
{
    static const char *const headings[] = {[AGAINST_PEERS] = "Outliers",
                                           [AGAINST_BASELINE] = "Changes since the baseline",
                                           [AGAINST_PAST] = "New"};
    Writer writer = {arena, fleet, policy, for_operator(in_full),
                     .page = {.command = "fleet",
                              .dates = describe_dates(arena, fleet, FOR_OPERATOR),
                              .has_verdict = true,
                              .verdict = fleet->verdict,
                              .names_every_host = in_full,
                              .is_brief = fleet->reference == AGAINST_PAST && !in_full}};
    Page *page = &writer.page;
    writer.changes = prominence_of_changes(&writer);
    Section gaps = section_of_gaps(arena, fleet->gaps, FOR_OPERATOR);
    if (verdict_of(NULL, &(Findings){0}, 0, fleet->gaps) == VERDICT_PASSED)
        gaps.prominence = PROMINENCE_BACKGROUND;

    add_problems(&writer, LEADS, headings[fleet->reference], PROMINENCE_FULL);
    add_host_list(&writer, "Missing hosts", PROMINENCE_FULL,
                  (Entry){"missing", TONE_BAD, .fails = true,
                          .message = "only the baseline has a report",
                          .hosts = fleet->missing_hosts});
    page_add_section(arena, page, policy_failures_section(arena, fleet));
    page_add_section(arena, page, gaps);
    add_problems(&writer, STILL_OPEN, "Still open", PROMINENCE_BRIEF);
    add_problems(&writer, RESOLVED, "Resolved", PROMINENCE_BRIEF);
    add_problems(&writer, ALSO_CHANGED, "Also changed", writer.changes);
    add_problems(&writer, HARMLESS, "Improved or accepted", PROMINENCE_BACKGROUND);
    add_host_lists(&writer);
    page_add_inventory(arena, page, fleet, FOR_OPERATOR);
    note_unused_acceptances(arena, &page->notes, policy);
    size_t notes = count_problems(&writer, HARMLESS) + page->notes.count;
    if (gaps.prominence == PROMINENCE_BACKGROUND)
        notes += gaps.entries.count;
    if (writer.changes == PROMINENCE_BACKGROUND)
        notes += count_problems(&writer, ALSO_CHANGED);
    page->conclusion = conclude(&writer, notes);
    return *page;
}

/* The page for a recipient */

static const char *describe_method(Arena *arena, const Fleet *fleet)
{
    const char *method =
        fleet->reference == AGAINST_PAST
            ? arena_printf(arena, "its own earlier reports, and what began after %s is new",
                           describe_time_for(arena, FOR_RECIPIENT, fleet->since, TO_MINUTE))
        : fleet->reference == AGAINST_BASELINE
            ? "the baseline, an earlier report that was taken as good"
            : "its peers, the hosts that have the same model";
    return arena_printf(arena,
                        "Each host reports what its devices offer to programs. It is compared "
                        "with %s.",
                        method);
}

static Section section_of_unmet_requirements(Arena *arena, const Fleet *fleet)
{
    Section section = {.heading = "Requirements not met"};
    Map positions = {0};
    FOR_EACH (const PolicyFailure, failure, fleet->policy_failures) {
        Entry *entry =
            VECTOR_GET_OR_ADD(arena, section.entries, &positions, number_key(failure->key));
        entry->subject = failure->group ? failure->group->title : NULL;
        entry->message = capitalise(arena, failure->reasons.items[0]);
        entry->gist = entry->message;
        if (failure->unmet.count)
            entry->message = arena_printf(arena, "%s. Needed: %s", entry->gist,
                                          strings_join(arena, &failure->unmet, SIZE_MAX));
        entry_set_health(entry, HEALTH_UNMET);
        strings_add(arena, &entry->hosts, failure->host);
        for (size_t i = 1; i < failure->reasons.count; i++)
            entry_note_host(arena, entry, failure->host, failure->reasons.items[i]);
    }
    return section;
}

/* Without --since, a host whose report is far behind the others has only a gap. */
static Hosts hosts_not_reporting(Arena *arena, const Fleet *fleet)
{
    Hosts hosts = fleet->silent_hosts;
    Map is_behind = {0};
    VECTOR_CLONE(arena, hosts);
    FOR_EACH (const char *, name, fleet->gaps->of[GAP_REPORT_OLD].hosts)
        map_mark(arena, &is_behind, text_key(*name));
    FOR_EACH (const HostResult, result, fleet->host_results)
        if (map_get(&is_behind, text_key(result->host->name)))
            *VECTOR_PUSH(arena, hosts) = result->host;
    return hosts;
}

static Section section_of_host_changes(Arena *arena, const Fleet *fleet)
{
    Section section = {.heading = "Added, renamed and retired hosts"};
    Entry renamed = entry_of_hosts(HEALTH_FINE, "Renamed", (Strings){0});
    FOR_EACH (const Rename, rename, fleet->renames)
        if (fleet->reference == AGAINST_PEERS)
            strings_add(arena, &renamed.details,
                        arena_printf(arena, "%s is now %s", rename->from, rename->to));
    const Entry entries[] = {
        entry_of_hosts(HEALTH_FINE, "Added, so compared with hosts of the same model",
                       fleet->new_hosts),
        renamed,
        entry_of_hosts(HEALTH_RETIRED, "Out of service, and not counted", fleet->retired_hosts)};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (entries[i].hosts.count || entries[i].details.count)
            *VECTOR_PUSH(arena, section.entries) = entries[i];
    return section;
}

static bool has_peers(const Census *census)
{
    FOR_EACH (Model *const, model, census->models)
        if ((*model)->device_counts.hosts > 1)
            return true;
    return false;
}

static Section section_of_unchecked(Arena *arena, const Fleet *fleet, const Strings *hosts)
{
    Gaps gaps = *fleet->gaps;
    gaps_remove(&gaps, GAP_REPORT_OLD);
    /* These leave every host unjudged, unless they name some. */
    static const GapKind of_all[] = {GAP_NO_DEVICE_AT_ALL, GAP_NOTHING_COMPARED,
                                     GAP_BASELINE_IS_INPUT};
    for (size_t i = 0; i < COUNT_OF(of_all); i++)
        if (gaps.of[of_all[i]].hosts.count == 0)
            gaps.of[of_all[i]].hosts = *hosts;
    Section section = section_of_gaps(arena, &gaps, FOR_RECIPIENT);
    if (fleet->uncovered_hosts.count)
        *VECTOR_PUSH(arena, section.entries) = entry_of_hosts(
            HEALTH_FINE, "The policy covers none of the host's devices", fleet->uncovered_hosts);
    return section;
}

/* The page is dated by its newest report, so silence is counted up to that, unless all are silent.
 */
static int64_t present_of(const Fleet *fleet)
{
    return fleet->silent_hosts.count == fleet->host_results.count
               ? fleet->now
               : MIN(fleet->period.last, fleet->now);
}

static const char *describe_dates_plainly(Arena *arena, const Fleet *fleet)
{
    enum { MAX_UNMENTIONED_AGE = 2 * SECONDS_PER_DAY };
    const char *dates = describe_dates(arena, fleet, FOR_RECIPIENT);
    Period newest = {fleet->period.last, fleet->period.last, .dated = 1};
    return fleet->period.dated && fleet->now - newest.last > MAX_UNMENTIONED_AGE
               ? arena_printf(arena, "%s The newest was %s old when this page was made.", dates,
                              describe_age(arena, newest, fleet->now))
               : dates;
}

Page fleet_recipient_page(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    static const char *const headings[] = {[AGAINST_PEERS] = "Unlike their peers",
                                           [AGAINST_BASELINE] = "Changes since the baseline",
                                           [AGAINST_PAST] = "New"};
    Writer writer = {arena, fleet, policy, FOR_RECIPIENT,
                     .page = {.command = "fleet",
                              .dates = describe_dates_plainly(arena, fleet),
                              .has_verdict = true,
                              .verdict = fleet->verdict,
                              .period = fleet->period,
                              .tells_new_apart = fleet->reference == AGAINST_PAST}};
    Page *page = &writer.page;
    Hosts silent = hosts_not_reporting(arena, fleet);
    FOR_EACH (const HostResult, result, fleet->host_results)
        strings_add(arena, &page->hosts, result->host->name);
    strings_append(arena, &page->hosts, &fleet->missing_hosts);
    page->title = arena_printf(arena, "Health of %s with %s",
                               describe_count(arena, page->hosts.count, "host"),
                               describe_count(arena, fleet->census.devices, "device"));
    page->all_clear = fleet->reference != AGAINST_PEERS ? "Nothing got worse."
                      : has_peers(&fleet->census)
                          ? "Nothing is wrong."
                          : "No problem was found, but no host has a peer to be compared with.";
    strings_add(arena, &page->preamble, describe_method(arena, fleet));

    page_add_host_grid(arena, page);
    page_add_section(arena, page, section_of_rollouts(arena, fleet));
    add_problems(&writer, LEADS, headings[fleet->reference], PROMINENCE_FULL);
    add_host_list(&writer, "Missing hosts", PROMINENCE_FULL,
                  entry_of_hosts(HEALTH_NEW_PROBLEM, "No report, though the baseline has one",
                                 fleet->missing_hosts));
    page_add_section(arena, page, section_of_unmet_requirements(arena, fleet));
    add_problems(&writer, STILL_OPEN, "Still open", PROMINENCE_FULL);
    page_add_section(arena, page, section_of_silent_hosts(arena, page, &silent, present_of(fleet)));
    add_problems(&writer, RESOLVED, "Over", PROMINENCE_FULL);
    add_problems(&writer, ALSO_CHANGED, "Also changed", PROMINENCE_FULL);
    add_problems(&writer, HARMLESS, "Improved or accepted", PROMINENCE_FULL);
    page_add_section(arena, page, section_of_host_changes(arena, fleet));
    page_add_section(arena, page, section_of_unchecked(arena, fleet, &page->hosts));
    if (page->hosts.count > 1)
        page_add_section(arena, page, (Section){"Host by host", .host_view = HOST_VIEW_FINDINGS});
    page_add_inventory(arena, page, fleet, FOR_RECIPIENT);
    note_unused_acceptances(arena, &page->notes, policy);
    return *page;
}
