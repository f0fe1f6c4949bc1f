/* Finds the answers that most devices of a model have. */
#include "model/voting.h"
#include "model/device.h"

typedef VECTOR(Vote) Votes;

struct Ballot {
    Answers answers;
    uint64_t shared_hash;
    size_t weight;
};

typedef struct {
    Quorum quorum;
    size_t enough; /* a number of votes that wins without the quorum, or 0 */
    bool unknown_is_no;
    bool keeps_errors; /* return an error if no value is elected */
} VotingRule;

/* The votes on one property, without those that are errors or unsupported. */
typedef struct {
    Arena *arena, *scratch;
    const Property *property;
    VotingRule rule;
    Votes votes;
    size_t total;
} Election;

typedef struct {
    uint64_t rank, tie_break, number;
    Vote vote;
} RankedVote;

static void add_size_vote(Arena *arena, Poll *poll, PropertyId id, const Value *value)
{
    SizeVote *size =
        VECTOR_GET_OR_ADD(arena, poll->sizes, &poll->sizes_by_hash, number_key(value->hash + id));
    *size = (SizeVote){id, {value, size->vote.weight + 1}};
}

/* A store gives equal values as the same pointer, so this is quicker than a hash. */
static bool has_same_shared_values(const Answers *a, const Answers *b)
{
    for (size_t id = 0; id < PROPERTY_COUNT; id++)
        if (a->of[id] != b->of[id] && !property_is_individual(&property_table[id]))
            return false;
    return true;
}

static Ballot *ballot_of(Arena *arena, Poll *poll, const Device *device)
{
    if (poll->ballots.count &&
        has_same_shared_values(&poll->ballots.items[0]->answers, &device->answers))
        return poll->ballots.items[0];
    uint64_t shared = device_shared_hash(device);
    Ballot *ballot =
        map_get_or_add(arena, &poll->ballots_by_hash, number_key(shared), sizeof *ballot);
    if (ballot->weight == 0) {
        *ballot = (Ballot){device->answers, .shared_hash = shared};
        *VECTOR_PUSH(arena, poll->ballots) = ballot;
    }
    return ballot;
}

static bool has_size_votes(const Property *property)
{
    return property_closeness(property) > 0;
}

uint64_t poll_add(Arena *arena, Poll *poll, const Device *device)
{
    static _Thread_local PropertyList sizes;
    Ballot *ballot = ballot_of(arena, poll, device);
    ballot->weight++;
    poll->voters++;
    property_list_fill(&sizes, has_size_votes);
    for (size_t i = 0; i < sizes.count; i++) {
        PropertyId id = sizes.ids[i];
        if (device->answers.of[id]) {
            add_size_vote(arena, poll, id, device->answers.of[id]);
            poll->wrapping_voters += answers_is_wrapped(&device->answers, &property_table[id]);
        }
    }
    return ballot->shared_hash;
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

static bool has_enough_votes(VotingRule rule, size_t votes, size_t total)
{
    return votes > 0 &&
           (quorum_reached(rule.quorum, votes, total) || (rule.enough && votes >= rule.enough));
}

static int best_first(const void *left, const void *right)
{
    const RankedVote *a = left, *b = right;
    return a->rank != b->rank ? ORDER_OF(b->rank, a->rank) : ORDER_OF(b->tie_break, a->tie_break);
}

static RankedVote best_winner(VotingRule rule, RankedVote *ranked, size_t count, size_t total)
{
    vector_sort(ranked, count, sizeof *ranked, best_first);
    size_t in_favour = ranked->vote.weight;
    while (!has_enough_votes(rule, in_favour, total))
        in_favour += (++ranked)->vote.weight;
    return *ranked;
}

static uint64_t count_bits(uint64_t bits)
{
    return (uint64_t)__builtin_popcountll(bits);
}

/* A structured list ranks higher with more queues and more flags. Its hash breaks ties. */
static uint64_t structured_list_rank(const Property *property, const Value *list)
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

/* The best value that a quorum of devices reaches or exceeds. If `element` is not NULL, the vote is
 * on the number at that position of a list. */
static RankedVote elect_by_rank(const Election *election, const size_t *element)
{
    RankedVote *ranked = ARENA_ARRAY(election->scratch, RankedVote, election->votes.count);
    for (size_t i = 0; i < election->votes.count; i++) {
        const Value *value = election->votes.items[i].value;
        uint64_t number = element && *element < value->count ? value->items[*element].number : 0;
        ranked[i] = (RankedVote){element ? number_rank(election->property, number)
                                 : property_has_items(election->property)
                                     ? structured_list_rank(election->property, value)
                                     : value_rank(election->property, value),
                                 .number = number, election->votes.items[i]};
    }
    return best_winner(election->rule, ranked, election->votes.count, election->total);
}

static Value elect_flags(const Election *election)
{
    Value elected = {0};
    uint64_t candidates = 0;
    FOR_EACH (const Vote, vote, election->votes)
        candidates |= vote->value->number;
    for (; candidates; candidates &= candidates - 1) {
        uint64_t bit = candidates & -candidates;
        size_t in_favour = 0, abstentions = 0;
        FOR_EACH (const Vote, vote, election->votes) {
            in_favour += vote->value->number & bit ? vote->weight : 0;
            abstentions += vote->value->unknown_bits & bit ? vote->weight : 0;
        }
        size_t total = election->total - (election->rule.unknown_is_no ? 0 : abstentions);
        /* A tie must go to the better value, so a flag that is a drawback is set unless the votes
         * against it win. */
        bool is_drawback = election->property->judgement == JUDGE_RESTRICTION ||
                           (bit & election->property->vocabulary->drawbacks);
        if (is_drawback && election->rule.quorum != UNANIMOUS
                ? in_favour && !has_enough_votes(election->rule, total - in_favour, total)
                : has_enough_votes(election->rule, in_favour, total))
            elected.number |= bit;
    }
    return elected;
}

static Value elect_numbers(const Election *election)
{
    Value elected = {0};
    uint64_t number;
    for (size_t element = 0; (number = elect_by_rank(election, &element).number) != 0; element++)
        value_add_item(election->arena, &elected, NULL, number);
    return elected;
}

/* The text after the version number differs between vendors, and is cut off. */
static Value elect_version_text(const Election *election)
{
    const char *text = elect_by_rank(election, NULL).vote.value->text;
    DottedNumber number;
    const char *end = dotted_find(text, &number);
    return (Value){.text =
                       end ? arena_substring(election->arena, text, (size_t)(end - text)) : text};
}

/* The median device may be a noisy one, so the spread is voted on separately. */
static Value elect_measurement(const Election *election)
{
    RankedVote *spreads = ARENA_ARRAY(election->scratch, RankedVote, election->votes.count);
    for (size_t i = 0; i < election->votes.count; i++)
        spreads[i] = (RankedVote){.rank = ~(uint64_t)election->votes.items[i].value->spread,
                                  .vote = election->votes.items[i]};
    return (Value){.number = elect_by_rank(election, NULL).vote.value->number,
                   .spread =
                       best_winner(election->rule, spreads, election->votes.count, election->total)
                           .vote.value->spread};
}

/* Builds are ranked by status, then by more kernels, larger work groups and less private memory. */
static RankedVote rank_build(const Build *build, Vote vote)
{
    const uint64_t ceiling = UINT32_MAX; /* so that the sums over MAX_KERNELS fit their bits */
    uint64_t work_items = 0, private_bytes = 0;
    FOR_EACH (const BuiltKernel, kernel, build->kernels) {
        uint64_t group = kernel->figures[FIGURE_WORK_GROUP];
        work_items += group == FIGURE_UNKNOWN ? 0 : MIN(group, ceiling);
        private_bytes += MIN(kernel->figures[FIGURE_PRIVATE_MEMORY], ceiling);
    }
    return (RankedVote){(uint64_t)build->status << 62 | (uint64_t)build->kernels.count << 48 |
                            work_items,
                        ~private_bytes, .vote = vote};
}

/* Only the devices that tried to build the file vote on it. */
static const Build *elect_build(const Election *election, const char *file)
{
    Arena scratch = {0};
    RankedVote *ranked = ARENA_ARRAY(&scratch, RankedVote, election->votes.count);
    size_t count = 0, total = 0;
    FOR_EACH (const Vote, vote, election->votes) {
        const Build *build = builds_find_path(vote->value->builds, file);
        if (build && build->status != PROBE_SKIPPED) {
            ranked[count++] = rank_build(build, *vote);
            total += vote->weight;
        }
    }
    const Value *elected =
        total ? best_winner(election->rule, ranked, count, total).vote.value : NULL;
    arena_free(&scratch);
    return elected ? builds_find_path(elected->builds, file) : NULL;
}

/* Counts a vote, and returns true if it is the one that gives the key enough votes. */
static bool add_deciding_vote(const Election *election, Tally *tally, Key key, const Vote *vote)
{
    size_t votes = tally_add(election->scratch, tally, key, vote->weight);
    return has_enough_votes(election->rule, votes, election->total) &&
           !has_enough_votes(election->rule, votes - vote->weight, election->total);
}

static Value elect_members(const Election *election)
{
    Arena *arena = election->arena;
    Builds *builds = election->property->type == TYPE_BUILDS ? ARENA_NEW(arena, Builds) : NULL;
    Value elected = {.builds = builds};
    Tally tally = {0};
    FOR_EACH (const Vote, vote, election->votes) {
        FOR_EACH_MEMBER (member, election->property, vote->value) {
            const Item *item = &member.item;
            const Build *build;
            if (election->property->type == TYPE_IMAGE_FORMATS) {
                /* Each use is voted on separately. value_finish joins them again. */
                for (uint64_t uses = item->number; uses; uses &= uses - 1)
                    if (add_deciding_vote(election, &tally, (Key){{uses & -uses}, {item->name}},
                                          vote))
                        value_add_item(arena, &elected, item->name, uses & -uses);
            } else if (add_deciding_vote(election, &tally, member_key(&member), vote)) {
                if (!builds)
                    *VECTOR_PUSH(arena, elected) = *item;
                else if ((build = elect_build(election, item->name)))
                    *VECTOR_PUSH(arena, *builds) = *build;
            }
        }
    }
    return elected;
}

static const Value *elect_value(const Election *election)
{
    const Property *property = election->property;
    Arena *arena = election->arena;
    switch (property->type) {
    case TYPE_FLAGS:
    case TYPE_SWITCHES:
        return value_finish(arena, property, elect_flags(election));
    case TYPE_NAMES:
    case TYPE_VERSIONED_NAMES:
    case TYPE_NUMBER_SET:
    case TYPE_IMAGE_FORMATS:
    case TYPE_BUILDS:
        return value_finish(arena, property, elect_members(election));
    case TYPE_NUMBERS:
        return value_finish(arena, property, elect_numbers(election));

    default:
        break;
    }
    if (property->judgement == JUDGE_MEASURED)
        return value_finish(arena, property, elect_measurement(election));
    if (property->type == TYPE_TEXT && property->judgement == JUDGE_VERSION &&
        election->rule.quorum == UNANIMOUS)
        return value_finish(arena, property, elect_version_text(election));
    const Value *elected = elect_by_rank(election, NULL).vote.value;
    /* A structured list is common to all devices only if they have exactly the same one. */
    if (property_has_items(property) && election->rule.quorum == UNANIMOUS)
        FOR_EACH (const Vote, vote, election->votes)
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

static const Value *elect_property(Arena *arena, Arena *scratch, const Poll *poll,
                                   const Property *property, VotingRule rule)
{
    arena_reset(scratch);
    Election election = {arena, scratch, property, .rule = rule};
    Votes votes = gather_votes(scratch, poll, property);
    const Value *error = NULL;
    size_t answered = 0;
    FOR_EACH (const Vote, vote, votes) {
        bool is_error = vote->value && vote->value->is_error;
        answered += is_error && rule.quorum == UNANIMOUS ? 0 : vote->weight;
        if (is_error) {
            error = vote->value;
        } else if (vote->value) {
            *VECTOR_PUSH(scratch, election.votes) = *vote;
            election.total += vote->weight;
        }
    }
    if (has_enough_votes(rule, election.total, rule.unknown_is_no ? poll->voters : answered))
        return elect_value(&election);
    return rule.keeps_errors ? error : NULL;
}

static Answers elect_answers(Arena *arena, const Poll *poll, VotingRule rule)
{
    Answers majority = {0};
    Arena scratch = {0};
    FOR_EACH_PROPERTY (property)
        if (property_is_of_device(property) && property_is_comparable(property) &&
            property->judgement != JUDGE_INFO && !property->twin)
            majority.of[property_id(property)] =
                elect_property(arena, &scratch, poll, property, rule);
    /* A wrapped value must be computed from the elected limit, or the two would not agree. */
    FOR_EACH_PROPERTY (property)
        if (property->wraps && quorum_reached(AT_LEAST_HALF, poll->wrapping_voters, poll->voters))
            majority.of[property_id(property)] = answers_wrapped_value(arena, &majority, property);
    arena_free(&scratch);
    return majority;
}

Answers poll_majority(Arena *arena, const Poll *poll, size_t enough)
{
    return elect_answers(arena, poll, (VotingRule){AT_LEAST_HALF, .enough = enough});
}

Answers poll_usual(Arena *arena, const Poll *poll)
{
    return elect_answers(arena, poll, (VotingRule){.quorum = MORE_THAN_HALF});
}

Answers poll_majority_or_error(Arena *arena, const Poll *poll, size_t enough)
{
    return elect_answers(arena, poll, (VotingRule){AT_LEAST_HALF, enough, .keeps_errors = true});
}

static Answers elect_guarantees(Arena *arena, const Poll *poll, VotingRule rule)
{
    Answers common = {0};
    Arena scratch = {0};
    FOR_EACH_PROPERTY (property) {
        if (!property_is_of_device(property) || !property_is_guarantee(property) || property->twin)
            continue;
        const Value *value = elect_property(arena, &scratch, poll, property, rule);
        if (value && !value_is_empty(property, value))
            common.of[property_id(property)] = value;
    }
    arena_free(&scratch);
    return common;
}

Answers poll_common(Arena *arena, const Poll *poll)
{
    return elect_guarantees(arena, poll, (VotingRule){UNANIMOUS, .unknown_is_no = true});
}

Answers poll_common_where_known(Arena *arena, const Poll *poll)
{
    return elect_guarantees(arena, poll, (VotingRule){.quorum = UNANIMOUS});
}
