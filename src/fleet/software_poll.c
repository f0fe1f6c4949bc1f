#include "fleet/software_poll.h"

#include "base/hash.h"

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
            map_get_or_add(arena, &poll->by_subject, software->subject, sizeof *count);
        Option *option =
            map_get_or_add(arena, &count->options, hash_string(0, software->text), sizeof *option);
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
        const SoftwareTally *count = map_get(&poll->by_subject, software->subject);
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
