/* Joins the equal findings of many hosts, and collects their likely causes. */
#include "base/hash.h"
#include "base/str.h"
#include "fleet/internal.h"

#define CAUSES_DIFFER "it differs from host to host; on "

static Key name_key(const Report *report, const char *platform, const char *device)
{
    return (Key){{(uintptr_t)report}, {platform, device}};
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

HostChanges likely_causes_add(Arena *arena, LikelyCauses *causes, const char *host,
                              HostChanges changes)
{
    HostChanges copies = {0};
    FOR_EACH (const HostChange, change, changes) {
        Key key = {.texts = {change->name, change->before, change->after}};
        LikelyCause *cause = map_get_or_add(arena, &causes->by_change, key, sizeof *cause);
        if (cause->hosts.count == 0) {
            cause->change =
                (HostChange){arena_string(arena, change->name), arena_string(arena, change->before),
                             arena_string(arena, change->after)};
            *VECTOR_PUSH(arena, causes->all) = cause;
        }
        strings_add(arena, &cause->hosts, host);
        *VECTOR_PUSH(arena, copies) = cause->change;
    }
    return copies;
}

static int widest_cause_first(const void *left, const void *right)
{
    const LikelyCause *a = *(const LikelyCause *const *)left,
                      *b = *(const LikelyCause *const *)right;
    int keys[] = {ORDER_OF(b->hosts.count, a->hosts.count),
                  str_compare(a->change.name, b->change.name),
                  str_compare(a->change.before, b->change.before)};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return str_compare(a->change.after, b->change.after);
}

void likely_causes_sort(LikelyCauses *causes)
{
    VECTOR_SORT(causes->all, widest_cause_first);
}

typedef struct {
    uint64_t subject; /* one fact of a model of card, or one driver */
    const char *name, *text;
} Software;
typedef VECTOR(Software) SoftwareList;

typedef struct {
    const char *text;
    size_t position, votes; /* the position is among the texts, by their first vote */
} Option;

typedef struct {
    Map options;
    const Option *leaders[2]; /* the two with most votes, since no third can have half of them */
    size_t voters;
} SoftwareTally;

static SoftwareList software_of(Arena *arena, const Report *report)
{
    SoftwareList list = {0};
    FOR_EACH (const Card, card, report->cards) {
        for (size_t i = 0; i < CARD_SOFTWARE_COUNT; i++) {
            PropertyId id = card_software[i];
            if (answers_text(&card->answers, id))
                *VECTOR_PUSH(arena, list) =
                    (Software){hash_number(card_model_key(card), id),
                               property_full_key(arena, &property_table[id]),
                               answers_text(&card->answers, id)};
        }
    }
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->path)
            *VECTOR_PUSH(arena, list) = (Software){
                driver_family(driver->library), library_change_name(arena, driver), driver->path};
    return list;
}

static void update_leaders(SoftwareTally *count, const Option *option)
{
    const Option **leaders = count->leaders;
    if (option != leaders[0] && (!leaders[1] || option->votes > leaders[1]->votes))
        leaders[1] = option;
    if (!leaders[0] || (leaders[1] && leaders[1]->votes > leaders[0]->votes)) {
        leaders[1] = leaders[0];
        leaders[0] = option;
    }
}

void software_poll_add(Arena *arena, Arena *scratch, SoftwarePoll *poll, const Report *report)
{
    SoftwareList list = software_of(scratch, report);
    FOR_EACH (const Software, software, list) {
        SoftwareTally *count =
            map_get_or_add(arena, &poll->by_subject, number_key(software->subject), sizeof *count);
        Option *option =
            map_get_or_add(arena, &count->options, text_key(software->text), sizeof *option);
        if (option->votes == 0)
            *option = (Option){software->text, .position = count->options.count};
        option->votes++;
        update_leaders(count, option);
        count->voters++;
    }
}

HostChanges find_unusual_software(Arena *arena, const SoftwarePoll *poll, const Report *report)
{
    SoftwareList list = software_of(arena, report);
    HostChanges changes = {0};
    FOR_EACH (const Software, software, list) {
        const SoftwareTally *count = map_get(&poll->by_subject, number_key(software->subject));
        const Option *const *leaders = count->leaders;
        bool is_reversed = leaders[1] && leaders[1]->position < leaders[0]->position;
        for (size_t i = 0; i < COUNT_OF(count->leaders); i++) {
            const Option *usual = leaders[i != is_reversed];
            if (usual && 2 * usual->votes >= count->voters)
                host_changes_add(arena, &changes,
                                 (HostChange){software->name, usual->text, software->text});
        }
    }
    return changes;
}
