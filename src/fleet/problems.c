/* Joins the equal findings of many hosts into problems. */
#include "base/hash.h"
#include "base/str.h"
#include "fleet/internal.h"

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
                   *model = device_model_name(arena, listing->device);
        tally_add(arena, counts, name_key(report, platform, name), 1);
        tally_add(arena, counts, name_key(report, platform, model), !str_equal(model, name));
    }
}

static void add_lost_devices(Arena *arena, Problem *problem, const Finding *loss,
                             const HostReports *reports, const Tally *counts)
{
    const Part *part = loss->part;
    const Report *report = reports->report, *earlier = reports->earlier;
    size_t has = tally_of(counts, name_key(report, part->platform, part->device)),
           should_have = earlier ? tally_of(counts, name_key(earlier, part->platform, part->device))
                                 : has + loss->count;
    for (size_t i = 0; i < loss->count; i++) {
        const char *place = loss->places.count == loss->count ? loss->places.items[i] : NULL,
                   *address = place && pci_parse(place, &(PciAddress){0}) ? place : NULL;
        /* Without a baseline, only a card that is still on the bus has a known UUID. */
        const Card *card = address && !earlier ? report_card_at(report, address) : NULL;
        const char *uuid = card ? answers_text(&card->answers, CARD_uuid) : part->uuid;
        *VECTOR_PUSH(arena, problem->lost_devices) =
            (LostDevice){reports->host, arena_string(arena, address), arena_string(arena, uuid),
                         has, should_have};
    }
}

/* Removes the fields that are specific to one host, so that equal findings can be joined. */
static Finding generalise(Finding finding)
{
    if (finding.message == MESSAGE_DEVICE_GONE) {
        finding.details[0] = NULL;
        finding.driver = NULL;
    }
    finding_forget_location(&finding);
    if (finding.rule == RULE_DRIVER_FAILED)
        finding.related = (Strings){0};
    return finding;
}

static Problem *add_to_problem(ProblemList *list, const Finding *finding, const char *host)
{
    Arena *arena = list->arena;
    /* A failed probe or build is one problem, whatever each host's log says. */
    Finding key = *finding;
    if (finding->rule == RULE_PROBE_FAILED || finding->rule == RULE_KERNEL_FAILED)
        key.cause.text = NULL;
    size_t position = finding_group(arena, &list->groups, &key);
    if (position == list->problems.count) {
        Problem first = {finding_copy(arena, finding), .peers = list->peers};
        first.finding.count = 0;
        first.finding.places = (Strings){0};
        *VECTOR_PUSH(arena, list->problems) = arena_copy(arena, &first, sizeof first);
    }
    Problem *problem = list->problems.items[position];
    problem->finding.count += finding->count;
    strings_add_unless_last(arena, &problem->hosts, host);
    finding_join_cause(&problem->finding, finding, problem->hosts.items[0]);
    return problem;
}

void problems_add(ProblemList *list, Arena *scratch, const Findings *findings,
                  const HostReports *reports)
{
    Tally counts = {0};
    FOR_EACH (const Finding, own, *findings) {
        Finding finding = list->has_many_hosts ? generalise(*own) : *own;
        Problem *problem = add_to_problem(list, &finding, reports->host);
        if (finding.rule != RULE_DEVICE_LOST || !finding.part->device)
            continue;
        if (counts.votes.count == 0) {
            count_listings(scratch, &counts, reports->report);
            if (reports->earlier)
                count_listings(scratch, &counts, reports->earlier);
        }
        add_lost_devices(list->arena, problem, &finding, reports, &counts);
    }
}

static int compare_problems(const void *left, const void *right)
{
    const Problem *a = *(const Problem *const *)left, *b = *(const Problem *const *)right;
    int order = FIRST_DIFFERENCE(ORDER_OF(finding_weight(&b->finding), finding_weight(&a->finding)),
                                 ORDER_OF(b->hosts.count, a->hosts.count),
                                 str_compare(a->finding.part->device, b->finding.part->device),
                                 str_compare(a->hosts.items[0], b->hosts.items[0]));
    return order ? order : findings_compare_alphabetically(&a->finding, &b->finding);
}

void problems_sort(Problems *problems)
{
    VECTOR_SORT(*problems, compare_problems);
}

PolicyFailure policy_failure_of(Arena *arena, const char *host, const Check *check)
{
    PolicyFailure failure = {.host = host, .group = check->required.group};
    strings_add(arena, &failure.reasons, check_conclusion(arena, check));
    failure.key = hash_number(hash_number((uintptr_t)failure.group, check->matched), check->wanted);
    if (!check->closest)
        return failure;
    FOR_EACH (const RequirementResult, result, check->closest->results) {
        if (result->met == ANSWER_YES)
            continue;
        strings_add(
            arena, &failure.reasons,
            arena_printf(arena, "%s: found %s", result->requirement->text,
                         requirement_found(arena, result->requirement, check->closest->candidate)));
        failure.key = hash_string(failure.key + result->met, result->requirement->text);
    }
    return failure;
}
