/* Finds the answers that most devices of a model have. */
#include "model/voting.h"
#include "base/hash.h"
#include "model/device.h"

typedef VECTOR(Vote) Votes;

struct Ballot {
    Answers answers;
    size_t weight;
};

enum { HALF = 2, THREE_OF_FOUR = 3, ALL = 4 };

typedef struct {
    size_t quarters;
    size_t enough; /* this many will do, whatever their share; 0 for no such number */
    bool unknown_is_no;
    bool keeps_errors; /* where no value is carried */
} VotingRule;

/* The count for one property. All its votes are values. */
typedef struct {
    Arena *arena;
    const Property *property;
    VotingRule quorum;
    Votes votes;
    size_t total;
} Count;

typedef struct {
    uint64_t rank, number;
    Vote vote;
} Ranked;

static void add_size(Arena *arena, Poll *poll, PropertyId id, const Value *value)
{
    SizeVote *size = VECTOR_GET_OR_ADD(arena, poll->sizes, &poll->sizes_by_hash,
                                       (Key){.numbers = {id, value->hash}});
    *size = (SizeVote){id, {value, size->vote.weight + 1}};
}

uint64_t poll_add(Arena *arena, Poll *poll, const Device *device)
{
    uint64_t shared = device_shared_hash(device);
    Ballot *ballot =
        map_get_or_add(arena, &poll->ballots_by_hash, number_key(shared), sizeof *ballot);
    if (ballot->weight++ == 0) {
        ballot->answers = device->answers;
        *VECTOR_PUSH(arena, poll->ballots) = ballot;
    }
    poll->voters++;
    FOR_EACH_PROPERTY (property) {
        const Value *value = device->answers.of[property_id(property)];
        if (value && property_closeness(property)) {
            add_size(arena, poll, property_id(property), value);
            poll->wrapping_voters += is_wrapped(&device->answers, property);
        }
    }
    return shared;
}

void poll_merge(Arena *arena, Poll *poll, const Poll *other)
{
    poll->voters += other->voters;
    poll->wrapping_voters += other->wrapping_voters;
    for (size_t i = 0; i < other->ballots.count; i++)
        *VECTOR_PUSH(arena, poll->ballots) = other->ballots.items[i];
    FOR_EACH (const SizeVote, size, other->sizes)
        *VECTOR_PUSH(arena, poll->sizes) = *size;
}

static bool is_carried(VotingRule quorum, size_t ayes, size_t total)
{
    return ayes > 0 &&
           (ALL * ayes >= quorum.quarters * total || (quorum.enough && ayes >= quorum.enough));
}

static int best_first(const void *left, const void *right)
{
    return ORDER_OF(((const Ranked *)right)->rank, ((const Ranked *)left)->rank);
}

static Ranked best_carried(VotingRule quorum, Ranked *ranked, size_t count, size_t total)
{
    vector_sort(ranked, count, sizeof *ranked, best_first);
    size_t ayes = ranked->vote.weight;
    while (!is_carried(quorum, ayes, total))
        ayes += (++ranked)->vote.weight;
    return *ranked;
}

static uint64_t count_bits(uint64_t bits)
{
    return (uint64_t)__builtin_popcountll(bits);
}

/* A structured list is the better for more queues and more flags. Its hash settles the rest. */
static uint64_t list_rank(const Property *property, const Value *list)
{
    uint64_t score = 0;
    FOR_EACH_ITEM (item, list) {
        /* No capability bits at all stands for "can do everything". */
        uint64_t capabilities = item->queue_capabilities ? item->queue_capabilities : UINT64_MAX;
        if (property->type == TYPE_QUEUE_FAMILIES)
            score += item->number + count_bits(item->queue_properties) + count_bits(capabilities);
        else
            score += count_bits(item->number);
    }
    return score << 32 | list->core_hash >> 32;
}

/* The best value that a quorum reaches or exceeds. `element` picks one number out of lists. */
static Ranked elect(const Count *count, const size_t *element)
{
    Ranked *ranked = ARENA_ARRAY(count->arena, Ranked, count->votes.count);
    for (size_t i = 0; i < count->votes.count; i++) {
        const Value *value = count->votes.items[i].value;
        uint64_t number = element && *element < value->count ? value->items[*element].number : 0;
        ranked[i] =
            (Ranked){element                               ? number_rank(count->property, number)
                     : property_has_items(count->property) ? list_rank(count->property, value)
                                                           : value_rank(count->property, value),
                     number, count->votes.items[i]};
    }
    return best_carried(count->quorum, ranked, count->votes.count, count->total);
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
        size_t total = count->total - (count->quorum.unknown_is_no ? 0 : abstentions);
        /* In a tie it is better to be without a drawback, so there the noes are counted. */
        bool is_drawback = count->property->judgement == JUDGE_RESTRICTION ||
                           (bit & count->property->vocabulary->drawbacks);
        if (is_drawback && count->quorum.quarters != ALL
                ? ayes && !is_carried(count->quorum, total - ayes, total)
                : is_carried(count->quorum, ayes, total))
            elected.number |= bit;
    }
    return elected;
}

/* Counts a vote for one member, and says whether this is the vote that carries it. */
static bool tips_the_vote(const Count *count, Map *tallies, uint64_t member, const Vote *vote)
{
    size_t *ayes = map_get_or_add(count->arena, tallies, number_key(member), sizeof *ayes);
    bool was_carried = is_carried(count->quorum, *ayes, count->total);
    *ayes += vote->weight;
    return !was_carried && is_carried(count->quorum, *ayes, count->total);
}

static Value elect_members(const Count *count)
{
    /* Drivers put different revisions on one feature; only a language's version is its identity. */
    bool by_name = count->property->type == TYPE_VERSIONED_NAMES &&
                   count->property->judgement != JUDGE_LANGUAGES;
    Value elected = {0};
    Map tallies = {0};
    FOR_EACH (const Vote, vote, count->votes)
        FOR_EACH_ITEM (item, vote->value)
            if (tips_the_vote(count, &tallies, hash_string(by_name ? 0 : item->number, item->name),
                              vote))
                *VECTOR_PUSH(count->arena, elected) = *item;
    return elected;
}

/* Each use of each format is voted on by itself. Sealing joins the uses of a format again. */
static Value elect_image_formats(const Count *count)
{
    Value elected = {0};
    Map tallies = {0};
    FOR_EACH (const Vote, vote, count->votes)
        FOR_EACH_ITEM (format, vote->value)
            for (uint64_t uses = format->number; uses; uses &= uses - 1)
                if (tips_the_vote(count, &tallies, hash_string(uses & -uses, format->name), vote))
                    value_add_item(count->arena, &elected, format->name, uses & -uses);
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

/* The median card may be a noisy one, so the spread has a vote of its own. */
static Value elect_measurement(const Count *count)
{
    Ranked *spreads = ARENA_ARRAY(count->arena, Ranked, count->votes.count);
    for (size_t i = 0; i < count->votes.count; i++)
        spreads[i] = (Ranked){.rank = ~(uint64_t)count->votes.items[i].value->spread,
                              .vote = count->votes.items[i]};
    return (Value){.number = elect(count, NULL).vote.value->number,
                   .spread = best_carried(count->quorum, spreads, count->votes.count, count->total)
                                 .vote.value->spread};
}

/* A file is voted on by those that tried it. */
static const Build *elect_build(const Count *count, const char *file)
{
    Arena scratch = {0};
    Ranked *ranked = ARENA_ARRAY(&scratch, Ranked, count->votes.count);
    size_t tries = 0, total = 0;
    FOR_EACH (const Vote, vote, count->votes) {
        const Build *build = builds_find_path(vote->value->builds, file);
        if (build && build->status != PROBE_SKIPPED) {
            ranked[tries++] = (Ranked){.rank = build_rank(build), .vote = *vote};
            total += vote->weight;
        }
    }
    const Value *elected =
        total ? best_carried(count->quorum, ranked, tries, total).vote.value : NULL;
    arena_free(&scratch);
    return elected ? builds_find_path(elected->builds, file) : NULL;
}

static Value elect_builds(const Count *count)
{
    Builds *builds = ARENA_NEW(count->arena, Builds);
    Map tallies = {0};
    FOR_EACH (const Vote, vote, count->votes) {
        FOR_EACH (const Build, build, *vote->value->builds) {
            const Build *elected = tips_the_vote(count, &tallies, hash_string(0, build->file), vote)
                                       ? elect_build(count, build->file)
                                       : NULL;
            if (elected)
                *VECTOR_PUSH(count->arena, *builds) = *elected;
        }
    }
    return (Value){.builds = builds};
}

static const Value *elect_value(const Count *count)
{
    const Property *property = count->property;
    Arena *arena = count->arena;
    switch (property->type) {
    case TYPE_FLAGS:
    case TYPE_SWITCHES:
        return value_finish(arena, property, elect_flags(count));
    case TYPE_NAMES:
    case TYPE_VERSIONED_NAMES:
    case TYPE_NUMBER_SET:
        return value_finish(arena, property, elect_members(count));
    case TYPE_IMAGE_FORMATS:
        return value_finish(arena, property, elect_image_formats(count));
    case TYPE_NUMBERS:
        return value_finish(arena, property, elect_numbers(count));
    case TYPE_BUILDS:
        return value_finish(arena, property, elect_builds(count));
    default:
        break;
    }
    if (property->judgement == JUDGE_MEASURED)
        return value_finish(arena, property, elect_measurement(count));
    if (property->type == TYPE_TEXT && property->judgement == JUDGE_VERSION &&
        count->quorum.quarters == ALL)
        return value_finish(arena, property, elect_banner(count));
    const Value *elected = elect(count, NULL).vote.value;
    /* Of a structured list, either all have the same one or there is none in common. */
    if (property_has_items(property) && count->quorum.quarters == ALL)
        FOR_EACH (const Vote, vote, count->votes)
            if (vote->value->core_hash != elected->core_hash)
                return NULL;
    return elected;
}

static Votes gather_votes(Arena *arena, const Poll *poll, const Property *property)
{
    Votes votes = {0};
    if (property_closeness(property)) {
        FOR_EACH (const SizeVote, size, poll->sizes)
            if (size->id == property_id(property))
                *VECTOR_PUSH(arena, votes) = size->vote;
        return votes;
    }
    for (size_t i = 0; i < poll->ballots.count; i++) {
        const Ballot *ballot = poll->ballots.items[i];
        if (answers_state(&ballot->answers, property) != STATE_UNKNOWN)
            *VECTOR_PUSH(arena, votes) =
                (Vote){ballot->answers.of[property_id(property)], ballot->weight};
    }
    return votes;
}

static const Value *decide(Arena *arena, const Poll *poll, const Property *property,
                           VotingRule quorum)
{
    Count count = {.arena = arena, .property = property, .quorum = quorum};
    Votes votes = gather_votes(arena, poll, property);
    const Value *error = NULL;
    size_t knowing = 0;
    FOR_EACH (const Vote, vote, votes) {
        bool is_error = vote->value && vote->value->is_error;
        knowing += is_error && quorum.quarters == ALL ? 0 : vote->weight;
        if (is_error) {
            error = vote->value;
        } else if (vote->value) {
            *VECTOR_PUSH(arena, count.votes) = *vote;
            count.total += vote->weight;
        }
    }
    if (is_carried(quorum, count.total, quorum.unknown_is_no ? poll->voters : knowing))
        return elect_value(&count);
    return quorum.keeps_errors ? error : NULL;
}

static Answers decide_all(Arena *arena, const Poll *poll, VotingRule quorum)
{
    Answers majority = {0};
    FOR_EACH_PROPERTY (property)
        if (property_is_of_device(property) && property_is_comparable(property) &&
            property->judgement != JUDGE_INFO && !property->twin)
            majority.of[property_id(property)] = decide(arena, poll, property, quorum);
    /* Elected by itself, a wrapped value would not fit the limit that was elected. */
    FOR_EACH_PROPERTY (property)
        if (property->wraps && 2 * poll->wrapping_voters >= poll->voters)
            majority.of[property_id(property)] = wrapped_value(arena, &majority, property);
    return majority;
}

Answers poll_majority(Arena *arena, const Poll *poll, size_t enough)
{
    return decide_all(arena, poll, (VotingRule){HALF, .enough = enough});
}

Answers poll_usual(Arena *arena, const Poll *poll)
{
    return decide_all(arena, poll, (VotingRule){.quarters = THREE_OF_FOUR});
}

Answers poll_majority_or_error(Arena *arena, const Poll *poll)
{
    return decide_all(arena, poll, (VotingRule){.quarters = HALF, .keeps_errors = true});
}

static Answers decide_promises(Arena *arena, const Poll *poll, VotingRule quorum)
{
    Answers common = {0};
    FOR_EACH_PROPERTY (property) {
        if (!property_is_of_device(property) || !property_is_guarantee(property) || property->twin)
            continue;
        const Value *value = decide(arena, poll, property, quorum);
        if (value && !value_is_empty(property, value))
            common.of[property_id(property)] = value;
    }
    return common;
}

Answers poll_common(Arena *arena, const Poll *poll)
{
    return decide_promises(arena, poll, (VotingRule){ALL, .unknown_is_no = true});
}

Answers poll_common_where_known(Arena *arena, const Poll *poll)
{
    return decide_promises(arena, poll, (VotingRule){.quarters = ALL});
}
