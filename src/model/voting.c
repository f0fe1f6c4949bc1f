#include "model/voting.h"

#include "base/hash.h"
#include "model/identity.h"
#include "model/ranking.h"
#include "model/version.h"

struct Ballot {
    Answers answers;
    size_t weight;
};

typedef enum { QUORUM_HALF, QUORUM_ALL } Quorum;

/* The count for one property. All its votes are values. */
typedef struct {
    Arena *arena;
    const Property *property;
    Quorum quorum;
    Votes votes;
    size_t total;
} Count;

typedef struct {
    uint64_t rank, number;
    Vote vote;
} Ranked;

static void add_size(Arena *arena, Poll *poll, PropertyId id, const Value *value)
{
    size_t *position =
        map_obtain(arena, &poll->sizes_by_hash, hash_number(id, value->hash), sizeof *position);
    if (*position == 0) {
        VECTOR_PUSH(arena, poll->sizes[id])->value = value;
        *position = poll->sizes[id].count;
    }
    poll->sizes[id].items[*position - 1].weight++;
}

void poll_add(Arena *arena, Poll *poll, const Device *device)
{
    Ballot *ballot =
        map_obtain(arena, &poll->ballots_by_hash, device_shared_hash(device), sizeof *ballot);
    if (ballot->weight++ == 0) {
        ballot->answers = device->answers;
        *VECTOR_PUSH(arena, poll->ballots) = ballot;
    }
    poll->voters++;
    FOR_EACH_PROPERTY (property)
        if (device->answers.of[property_id(property)] && property_is_memory_size(property))
            add_size(arena, poll, property_id(property), device->answers.of[property_id(property)]);
}

void poll_merge(Arena *arena, Poll *poll, const Poll *other)
{
    poll->voters += other->voters;
    for (size_t i = 0; i < other->ballots.count; i++)
        *VECTOR_PUSH(arena, poll->ballots) = other->ballots.items[i];
    for (size_t id = 0; id < PROPERTY_COUNT; id++)
        FOR_EACH (const Vote, vote, other->sizes[id])
            *VECTOR_PUSH(arena, poll->sizes[id]) = *vote;
}

static bool is_carried(Quorum quorum, size_t ayes, size_t total)
{
    return ayes > 0 && (quorum == QUORUM_ALL ? ayes == total : 2 * ayes >= total);
}

static int best_first(const void *left, const void *right)
{
    return ORDER_OF(((const Ranked *)right)->rank, ((const Ranked *)left)->rank);
}

/* The best value that a quorum reaches or exceeds. `element` picks one number out of lists. */
static Ranked elect(const Count *count, const size_t *element)
{
    Ranked *ranked = ARENA_ARRAY(count->arena, Ranked, count->votes.count);
    for (size_t i = 0; i < count->votes.count; i++) {
        const Value *value = count->votes.items[i].value;
        uint64_t number = element && *element < value->count ? value->items[*element].number : 0;
        ranked[i] = (Ranked){element ? number_rank(count->property, number)
                                     : value_rank(count->property, value),
                             number, count->votes.items[i]};
    }
    vector_sort(ranked, count->votes.count, sizeof *ranked, best_first);
    size_t ayes = ranked->vote.weight;
    while (!is_carried(count->quorum, ayes, count->total))
        ayes += (++ranked)->vote.weight;
    return *ranked;
}

static Value elect_flags(const Count *count)
{
    Value elected = {0};
    for (uint64_t bit = 1; bit; bit <<= 1) {
        size_t ayes = 0, abstentions = 0;
        FOR_EACH (const Vote, vote, count->votes) {
            ayes += vote->value->number & bit ? vote->weight : 0;
            abstentions += vote->value->unknown_bits & bit ? vote->weight : 0;
        }
        if (is_carried(count->quorum, ayes,
                       count->total - (count->quorum == QUORUM_ALL ? 0 : abstentions)))
            elected.number |= bit;
    }
    return elected;
}

static Value elect_members(const Count *count)
{
    /* Drivers put different revisions on one feature; only a language's version is its identity. */
    bool by_name = count->property->type == TYPE_VERSIONED_NAMES &&
                   count->property->judgement != JUDGE_LANGUAGES;
    Value elected = {0};
    Map tallies = {0};
    FOR_EACH (const Vote, vote, count->votes) {
        FOR_EACH_ITEM (item, vote->value) {
            size_t *ayes =
                map_obtain(count->arena, &tallies,
                           hash_string(by_name ? 0 : item->number, item->name), sizeof *ayes);
            bool was_carried = is_carried(count->quorum, *ayes, count->total);
            *ayes += vote->weight;
            if (!was_carried && is_carried(count->quorum, *ayes, count->total))
                *VECTOR_PUSH(count->arena, elected) = *item;
        }
    }
    return elected;
}

static Value elect_numbers(const Count *count)
{
    Value elected = {0};
    uint64_t number;
    for (size_t element = 0; (number = elect(count, &element).number) != 0; element++)
        value_add_item(count->arena, &elected, NULL, number);
    return elected;
}

/* The vendor's words after the version are not everyone's. */
static Value elect_banner(const Count *count)
{
    const char *text = elect(count, NULL).vote.value->text;
    DottedNumber number;
    const char *end = dotted_find(text, &number);
    return (Value){.text = end ? arena_substring(count->arena, text, (size_t)(end - text)) : text};
}

static const Value *elect_value(const Count *count)
{
    const Property *property = count->property;
    Arena *arena = count->arena;
    switch (property->type) {
    case TYPE_FLAGS:
    case TYPE_SWITCHES:
        return value_seal(arena, property, elect_flags(count));
    case TYPE_NAMES:
    case TYPE_VERSIONED_NAMES:
    case TYPE_NUMBER_SET:
        return value_seal(arena, property, elect_members(count));
    case TYPE_NUMBERS:
        return value_seal(arena, property, elect_numbers(count));
    default:
        break;
    }
    if (property->type == TYPE_TEXT && property->judgement == JUDGE_VERSION &&
        count->quorum == QUORUM_ALL)
        return value_seal(arena, property, elect_banner(count));
    const Value *elected = elect(count, NULL).vote.value;
    /* Structured lists have no order of merit: all have the same one, or there is none in common.
     */
    if (property_has_items(property) && count->quorum == QUORUM_ALL)
        FOR_EACH (const Vote, vote, count->votes)
            if (vote->value->core_hash != elected->core_hash)
                return NULL;
    return elected;
}

static Votes gather_votes(Arena *arena, const Poll *poll, const Property *property)
{
    if (property_is_memory_size(property))
        return poll->sizes[property_id(property)];
    Votes votes = {0};
    for (size_t i = 0; i < poll->ballots.count; i++) {
        const Ballot *ballot = poll->ballots.items[i];
        if (answers_state(&ballot->answers, property) != STATE_UNKNOWN)
            *VECTOR_PUSH(arena, votes) =
                (Vote){ballot->answers.of[property_id(property)], ballot->weight};
    }
    return votes;
}

static const Value *decide(Arena *arena, const Poll *poll, const Property *property, Quorum quorum)
{
    Count count = {.arena = arena, .property = property, .quorum = quorum};
    Votes votes = gather_votes(arena, poll, property);
    size_t knowing = 0;
    FOR_EACH (const Vote, vote, votes) {
        knowing += vote->weight;
        if (vote->value && !vote->value->is_error) {
            *VECTOR_PUSH(arena, count.votes) = *vote;
            count.total += vote->weight;
        }
    }
    return is_carried(quorum, count.total, quorum == QUORUM_ALL ? poll->voters : knowing)
               ? elect_value(&count)
               : NULL;
}

Answers poll_majority(Arena *arena, const Poll *poll)
{
    Answers majority = {0};
    FOR_EACH_PROPERTY (property)
        if (property->scope != SCOPE_PLATFORM && property_is_comparable(property) &&
            property->judgement != JUDGE_INFO && !property->twin)
            majority.of[property_id(property)] = decide(arena, poll, property, QUORUM_HALF);
    return majority;
}

Answers poll_common(Arena *arena, const Poll *poll)
{
    Answers common = {0};
    FOR_EACH_PROPERTY (property) {
        if (property->scope == SCOPE_PLATFORM || !property_is_promise(property) || property->twin)
            continue;
        const Value *value = decide(arena, poll, property, QUORUM_ALL);
        if (value && !value_is_nothing(property, value))
            common.of[property_id(property)] = value;
    }
    return common;
}
