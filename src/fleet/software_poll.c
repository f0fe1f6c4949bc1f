#include "fleet/software_poll.h"

#include "base/hash.h"

typedef struct {
    uint64_t subject; /* one fact of a model of card, or one driver */
    const char *name, *text;
} Software;
typedef VECTOR(Software) SoftwareList;

typedef struct {
    Strings texts;
    Map votes;
    size_t voters;
} Count;

static SoftwareList software_of(Arena *arena, const Report *report)
{
    SoftwareList list = {0};
    FOR_EACH (const BusCard, card, report->cards) {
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

void software_poll_add(Arena *arena, Arena *scratch, SoftwarePoll *poll, const Report *report)
{
    SoftwareList list = software_of(scratch, report);
    FOR_EACH (const Software, software, list) {
        Count *count = map_obtain(arena, &poll->by_subject, software->subject, sizeof *count);
        size_t *votes =
            map_obtain(arena, &count->votes, hash_string(0, software->text), sizeof *votes);
        if ((*votes)++ == 0)
            strings_add(arena, &count->texts, software->text);
        count->voters++;
    }
}

HostChanges find_unusual_software(Arena *arena, const SoftwarePoll *poll, const Report *report)
{
    SoftwareList list = software_of(arena, report);
    HostChanges changes = {0};
    FOR_EACH (const Software, software, list) {
        const Count *count = map_get(&poll->by_subject, software->subject);
        for (size_t i = 0; i < count->texts.count; i++) {
            const size_t *votes = map_get(&count->votes, hash_string(0, count->texts.items[i]));
            if (2 * *votes >= count->voters)
                host_changes_add(
                    arena, &changes,
                    (HostChange){software->name, count->texts.items[i], software->text});
        }
    }
    return changes;
}
