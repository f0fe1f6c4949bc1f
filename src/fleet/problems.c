#include "fleet/problems.h"

#include "base/hash.h"
#include "base/str.h"
#include "fleet/holdings.h"
#include "model/bus.h"

#define CAUSES_DIFFER "it differs from host to host; on "

static uint64_t name_key(const Report *report, const char *platform, const char *device)
{
    return hash_string(hash_string((uintptr_t)report, platform), device);
}

/* Each listing counts under its own name and under that of its model. */
static void count_listings(Arena *arena, Map *counts, const Report *report)
{
    Listings listings = report_listings(arena, report);
    FOR_EACH (const Listing, listing, listings) {
        const char *platform = platform_name(listing->platform),
                   *name = device_name(listing->device),
                   *model = device_model_name(arena, listing->device);
        ++*(size_t *)map_get_or_add(arena, counts, name_key(report, platform, name),
                                    sizeof(size_t));
        if (!str_equal(model, name))
            ++*(size_t *)map_get_or_add(arena, counts, name_key(report, platform, model),
                                        sizeof(size_t));
    }
}

static size_t count_cards(Arena *arena, Map *counts, const Report *report, const Finding *loss)
{
    if (map_mark(arena, counts, name_key(report, NULL, NULL)))
        count_listings(arena, counts, report);
    const size_t *count = map_get(counts, name_key(report, loss->platform, loss->device));
    return count ? *count : 0;
}

static void add_lost_cards(Arena *arena, Arena *scratch, Problem *problem, const Finding *loss,
                           HostReports *of)
{
    size_t has = count_cards(scratch, &of->card_counts, of->report, loss),
           should_have = of->earlier ? count_cards(scratch, &of->card_counts, of->earlier, loss)
                                     : has + loss->count;
    for (size_t i = 0; i < loss->count; i++) {
        const char *place = loss->places.count == loss->count ? loss->places.items[i] : NULL,
                   *address = place && pci_parse(place, &(PciAddress){0}) ? place : NULL;
        /* Without a baseline, only a card that is still on the bus can tell its UUID. */
        const Card *card = address && !of->earlier ? report_card_at(of->report, address) : NULL;
        const char *uuid = card ? answers_text(&card->answers, CARD_uuid) : loss->uuid;
        *VECTOR_PUSH(arena, problem->lost_cards) = (LostCard){
            of->host, arena_string(arena, address), arena_string(arena, uuid), has, should_have};
    }
}

void problems_add(ProblemList *list, Arena *scratch, Finding finding, HostReports *of)
{
    Arena *arena = list->arena;
    /* Naming the card would keep every host's finding apart. */
    if (list->has_many_hosts && of->earlier && finding.device &&
        (finding.rule == RULE_DEVICE_LOST || finding.rule == RULE_DEVICE_ADDED))
        finding.message = finding.rule == RULE_DEVICE_LOST ? "a device is gone" : "a device is new";
    if (list->has_many_hosts && finding.rule == RULE_DRIVER_FAILED)
        finding.related = (Strings){0};
    /* So would a compiler's log, with its temporary files. */
    Finding key = finding;
    if (finding.rule == RULE_PROBE_FAILED || finding.rule == RULE_KERNEL_FAILED)
        key.cause = NULL;
    size_t position = finding_group(arena, &list->index, &key);
    if (position == list->problems.count) {
        Problem first = {finding_copy(arena, &finding), .peers = list->peers};
        first.finding.count = 0;
        *VECTOR_PUSH(arena, list->problems) = arena_copy(arena, &first, sizeof first);
    }
    Problem *problem = list->problems.items[position];
    Finding *shared = &problem->finding;
    if (!str_equal(shared->cause, finding.cause) && !str_starts(shared->cause, CAUSES_DIFFER))
        shared->cause =
            arena_printf(arena, CAUSES_DIFFER "%s, %s", shared->places.items[0], shared->cause);
    shared->count += finding.count;
    add_host_once(arena, &shared->places, of->host);
    if (finding.rule == RULE_DEVICE_LOST && finding.device)
        add_lost_cards(arena, scratch, problem, &finding, of);
}

int finding_rank(const Finding *finding)
{
    return finding->accepted_because ? 0 : -(int)severity_weight(finding->severity);
}

static int widest_first(const void *left, const void *right)
{
    const Finding *a = &(*(const Problem *const *)left)->finding,
                  *b = &(*(const Problem *const *)right)->finding;
    int keys[] = {finding_rank(a) - finding_rank(b), ORDER_OF(b->places.count, a->places.count),
                  str_compare(a->device, b->device),
                  str_compare(a->places.items[0], b->places.items[0]),
                  str_compare(a->message, b->message)};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return str_compare(a->cause, b->cause);
}

void problems_sort(Problems *problems)
{
    VECTOR_SORT(*problems, widest_first);
}
