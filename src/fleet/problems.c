/* Joins the equal findings of many hosts into problems. */
#include "base/hash.h"
#include "base/str.h"
#include "fleet/internal.h"

const char *const status_names[STATUS_COUNT] = {
    [STATUS_NEW] = "new", [STATUS_OPEN] = "open", [STATUS_RESOLVED] = "resolved"};

static Key name_key(const Report *report, const char *platform, const char *device)
{
    return (Key){{(uintptr_t)report}, {platform, device}};
}

/* A finding names a device or its model, so each listing counts under both. */
static void count_listings(Arena *arena, Tally *counts, const Report *report)
{
    Listings listings = report_listings(arena, report);
    FOR_EACH (const Listing, listing, listings) {
        const char *platform = platform_name(listing->platform),
                   *name = device_name(listing->device),
                   *model = peer_model_name(arena, listing->device);
        tally_add(arena, counts, name_key(report, platform, name), 1);
        tally_add(arena, counts, name_key(report, platform, model), !str_equal(model, name));
    }
}

static bool is_unresolved_loss(const HostFinding *own)
{
    return own->finding.rule == RULE_DEVICE_LOST && own->finding.part->device &&
           own->status != STATUS_RESOLVED;
}

/* If their platform has since crashed or changed its name, only the losses tell how many are left.
 */
static size_t count_remaining(const Assessment *assessment, const Tally *counts, const Part *lost,
                              size_t should_have)
{
    FOR_EACH (const Platform, platform, assessment->report->platforms)
        if (str_equal(platform_name(platform), lost->platform))
            return tally_of(counts, name_key(assessment->report, lost->platform, lost->device));
    size_t losses = 0;
    FOR_EACH (const HostFinding, own, assessment->findings)
        if (is_unresolved_loss(own) && str_equal(own->finding.part->device, lost->device))
            losses += own->finding.count;
    return should_have - MIN(losses, should_have);
}

static void add_lost_devices(Arena *arena, Problem *problem, const HostFinding *own,
                             const Assessment *assessment, const Tally *counts)
{
    const Finding *loss = &own->finding;
    const Part *part = loss->part;
    const Report *report = assessment->report;
    size_t should_have = MAX(own->should_have, loss->expected_devices);
    if (!should_have)
        should_have = tally_of(counts, name_key(assessment->earlier, part->platform, part->device));
    size_t has = count_remaining(assessment, counts, part, should_have);
    for (size_t i = 0; i < loss->count; i++) {
        const char *place = loss->places.count == loss->count ? loss->places.items[i] : NULL,
                   *address = place && pci_parse(place, &(PciAddress){0}) ? place : NULL;
        /* Among peers, only a card that is still on the bus has a known UUID. */
        const Card *card =
            address && loss->expected_devices ? report_card_at(report, address) : NULL;
        const char *uuid = card ? answers_text(&card->answers, CARD_uuid) : part->uuid;
        *VECTOR_PUSH(arena, problem->lost_devices) =
            (LostDevice){assessment->host->name, arena_string(arena, address),
                         arena_string(arena, uuid), has, should_have};
    }
}

/* Removes the fields that are specific to one host, so that equal findings can be joined. */
static Finding generalise(Finding finding)
{
    if (finding.message == MESSAGE_DEVICE_GONE || finding.message == MESSAGE_A_DEVICE_GONE) {
        finding.details[0] = NULL;
        finding.driver = NULL;
    }
    finding_forget_location(&finding);
    if (finding.rule == RULE_DRIVER_FAILED)
        finding.related = (Strings){0};
    return finding;
}

static Key problem_key(size_t group, Status status)
{
    return (Key){.numbers = {group, status}};
}

static Problem *problem_of(ProblemList *list, const Finding *finding, Status status)
{
    Arena *arena = list->arena;
    /* A failed probe or build is one problem, whatever each host's log says. */
    Finding general = *finding;
    if (finding->rule == RULE_PROBE_FAILED || finding->rule == RULE_KERNEL_FAILED)
        general.cause.text = NULL;
    size_t group = finding_group(arena, &list->groups, &general);
    Problem *problem =
        map_get_or_add(arena, &list->by_group, problem_key(group, status), sizeof *problem);
    if (problem->hosts.count == 0) {
        *problem = (Problem){finding_copy(arena, finding), status, .peers = list->peers};
        problem->finding.count = 0;
        problem->finding.places = (Strings){0};
        *VECTOR_PUSH(arena, list->problems) = problem;
        Problem *recent = map_get(&list->by_group, problem_key(group, STATUS_NEW)),
                *older = map_get(&list->by_group, problem_key(group, STATUS_OPEN));
        if (recent && older) {
            recent->counterpart = older;
            older->counterpart = recent;
        }
    }
    return problem;
}

/* The devices of a host share an onset if they have the finding over the same time. */
static void add_onset(Arena *arena, Problem *problem, const HostFinding *own, const char *host)
{
    const Onset *last =
        problem->onsets.count ? &problem->onsets.items[problem->onsets.count - 1] : NULL;
    if (!last || last->host != host || last->began != own->began || last->ended != own->ended ||
        own->place)
        *VECTOR_PUSH(arena, problem->onsets) = (Onset){host, arena_string(arena, own->place),
                                                       own->began, own->ended, own->is_flapping};
}

static Problem *add_to_problem(ProblemList *list, const HostFinding *own, const char *host)
{
    Arena *arena = list->arena;
    Finding finding = list->has_many_hosts ? generalise(own->finding) : own->finding;
    Problem *problem = problem_of(list, &finding, own->status);
    problem->finding.count += finding.count;
    problem->is_flapping |= own->is_flapping;
    strings_add_unless_last(arena, &problem->hosts, host);
    finding_join_cause(&problem->finding, &finding, problem->hosts.items[0]);
    FOR_EACH (const HostChange, change, own->context)
        shared_changes_add(arena, &problem->context, change, host);
    if (own->status != STATUS_NONE)
        add_onset(arena, problem, own, host);
    return problem;
}

void problems_add(ProblemList *list, const Assessment *assessment)
{
    Tally counts = {0};
    FOR_EACH (const HostFinding, own, assessment->findings) {
        Problem *problem = add_to_problem(list, own, assessment->host->name);
        problem->is_among_peers = own->is_among_peers;
        if (!is_unresolved_loss(own))
            continue;
        if (counts.votes.count == 0) {
            count_listings(assessment->arena, &counts, assessment->report);
            if (assessment->earlier)
                count_listings(assessment->arena, &counts, assessment->earlier);
        }
        add_lost_devices(list->arena, problem, own, assessment, &counts);
    }
}

bool problem_fails(const Problem *problem, const Policy *policy)
{
    return status_may_fail(problem->status) && policy_fails(policy, &problem->finding);
}

/* The hosts that have the finding now, whenever they got it. */
static Strings affected_hosts(Arena *arena, const Problem *problem)
{
    Strings hosts = problem->hosts;
    if (problem->counterpart) {
        VECTOR_CLONE(arena, hosts);
        strings_append(arena, &hosts, &problem->counterpart->hosts);
        strings_sort_unique(&hosts);
    }
    return hosts;
}

/* Over many nights most versions change at some time. One explains a finding only if it changed
 * with the reports that first showed it. */
static uint32_t factors_at_onset(const Problem *problem)
{
    static const char *const changes[FACTOR_COUNT] = {[FACTOR_DRIVER] = "driver_version",
                                                      [FACTOR_KERNEL] = "kernel",
                                                      [FACTOR_VBIOS] = "card.vbios"};
    uint32_t factors = 0;
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        size_t hosts = 0;
        FOR_EACH (const SharedChange, shared, problem->context.all)
            hosts += str_equal(shared->change.name, changes[factor]) ? shared->hosts.count : 0;
        if (quorum_reached(MORE_THAN_HALF, hosts, problem->hosts.count))
            factors |= 1U << factor;
    }
    return factors;
}

static int most_hosts_first(const void *left, const void *right)
{
    const SharedChange *a = left, *b = right;
    return FIRST_DIFFERENCE(ORDER_OF(b->hosts.count, a->hosts.count),
                            str_compare(a->change.name, b->change.name),
                            str_compare(a->change.before, b->change.before),
                            str_compare(a->change.after, b->change.after));
}

void shared_changes_sort(SharedChanges *changes)
{
    VECTOR_SORT(changes->all, most_hosts_first);
}

void problems_explain(ProblemList *list, const HostVersions *versions)
{
    FOR_EACH (Problem *const, each, list->problems) {
        Problem *problem = *each;
        const Finding *finding = &problem->finding;
        shared_changes_sort(&problem->context);
        if (finding->severity == SEVERITY_INFO || finding->rule == RULE_REPORT_STALE ||
            problem->status == STATUS_RESOLVED)
            continue;
        Strings hosts = affected_hosts(list->arena, problem);
        problem->follows = attribute_finding(
            list->arena, versions, finding, &hosts,
            problem->status == STATUS_NONE ? ALL_FACTORS : factors_at_onset(problem));
    }
}

static int compare_problems(const void *left, const void *right)
{
    const Problem *a = *(const Problem *const *)left, *b = *(const Problem *const *)right;
    int order = FIRST_DIFFERENCE(ORDER_OF(a->status, b->status),
                                 ORDER_OF(finding_weight(&b->finding), finding_weight(&a->finding)),
                                 ORDER_OF(b->hosts.count, a->hosts.count),
                                 str_compare(a->finding.part->device, b->finding.part->device),
                                 str_compare(a->hosts.items[0], b->hosts.items[0]));
    return order ? order : findings_compare_alphabetically(&a->finding, &b->finding);
}

void problems_sort(Problems *problems)
{
    VECTOR_SORT(*problems, compare_problems);
}

Period problem_period(const Problem *problem, bool of_ends)
{
    Period period = {0};
    FOR_EACH (const Onset, onset, problem->onsets) {
        int64_t seconds = of_ends ? onset->ended : onset->began;
        period_add(&period, &(Record){.seconds = seconds, .is_dated = seconds != NO_TIME});
    }
    return period;
}

PolicyFailure policy_failure_of(Arena *arena, const char *host, const Check *check)
{
    PolicyFailure failure = {.host = host, .group = check->required.group};
    strings_add(arena, &failure.reasons, check_conclusion(arena, check));
    failure.key = strings_hash((uintptr_t)failure.group, &failure.reasons);
    if (!check->closest)
        return failure;
    FOR_EACH (const RequirementResult, result, check->closest->results) {
        if (result->met == ANSWER_YES)
            continue;
        strings_add(
            arena, &failure.reasons,
            arena_printf(arena, "%s: found %s", result->requirement->text,
                         requirement_found(arena, result->requirement, check->closest->candidate)));
        strings_add(arena, &failure.unmet, requirement_plain_name(arena, result->requirement));
        failure.key = hash_string(failure.key + result->met, result->requirement->text);
    }
    return failure;
}
