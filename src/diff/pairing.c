/* Decides which device of the new report is which of the old. */
#include "base/hash.h"
#include "base/str.h"
#include "diff/internal.h"

const char *const basis_names[BASIS_COUNT] = {
    [BASIS_UUID] = "uuid",
    [BASIS_PCI_ADDRESS] = "pci-address",
    [BASIS_NAME] = "name",
    [BASIS_TYPE] = "type",
};

/* What two devices can be required to have in common. */
typedef enum {
    MATCH_UUID,
    MATCH_PCI_ADDRESS,
    MATCH_MODEL,
    MATCH_NAME,  /* the model without its chip */
    MATCH_BOARD, /* the name under which it is sold */
    MATCH_COMPUTE_UNITS,
    MATCH_ROUGH_MEMORY,
    MATCH_KIND,
    MATCH_CAPABILITIES,
    MATCH_ALL_COMPARED, /* the capabilities, the exact sizes, and the platform's capabilities */
    MATCH_PROBES,
    MATCH_FINGERPRINT,
    MATCH_PLATFORM,
    MATCH_COUNT
} MatchField;

#define WITH(field) (1U << MATCH_##field)

typedef struct {
    Basis basis;
    uint32_t fields;
} MatchPass;

/* The most reliable pass is first. An address alone comes after the name, since cards get moved,
 * and on another host the same slot can hold something else. */
static const MatchPass identity_passes[] = {
    {BASIS_UUID, WITH(UUID) | WITH(ALL_COMPARED)},
    {BASIS_UUID, WITH(UUID) | WITH(CAPABILITIES)},
    {BASIS_UUID, WITH(UUID)},
    {BASIS_PCI_ADDRESS, WITH(PCI_ADDRESS) | WITH(MODEL) | WITH(ALL_COMPARED)},
    {BASIS_PCI_ADDRESS, WITH(PCI_ADDRESS) | WITH(MODEL) | WITH(CAPABILITIES)},
    {BASIS_PCI_ADDRESS, WITH(PCI_ADDRESS) | WITH(MODEL)},
    {BASIS_NAME, WITH(MODEL) | WITH(ALL_COMPARED)},
    {BASIS_NAME, WITH(MODEL) | WITH(CAPABILITIES) | WITH(ROUGH_MEMORY)},
    {BASIS_NAME, WITH(MODEL) | WITH(COMPUTE_UNITS) | WITH(ROUGH_MEMORY)},
    {BASIS_NAME, WITH(MODEL) | WITH(COMPUTE_UNITS)},
    {BASIS_NAME, WITH(MODEL)},
    {BASIS_PCI_ADDRESS, WITH(PCI_ADDRESS) | WITH(BOARD)},
    {BASIS_NAME, WITH(NAME) | WITH(COMPUTE_UNITS) | WITH(ROUGH_MEMORY)},
    {BASIS_NAME, WITH(NAME)},
    {BASIS_NAME, WITH(BOARD) | WITH(ROUGH_MEMORY)},
    {BASIS_PCI_ADDRESS, WITH(PCI_ADDRESS)},
};

typedef struct {
    const Listing *listing;
    const DottedNumber *driver_version;
    uint64_t fields[MATCH_COUNT]; /* 0 where there is none */
    uint64_t memory, key;
    bool paired;
} PairCandidate;
typedef VECTOR(PairCandidate) PairCandidates;

typedef struct {
    PairCandidate *first;
    size_t count;
} CandidateGroup;

typedef struct {
    Arena *arena;
    PairCandidates before, after;
    Map paired_before, paired_after; /* sets of platform_device_key */
    bool has_truncated_dump;
    Pairing result;
} Matcher;

static uint64_t text_field(const char *text)
{
    return text && *text ? hash_string(0, text) : 0;
}

static bool is_probe_result(const Property *property)
{
    return property->scope == SCOPE_DEEP && property->judgement != JUDGE_MEASURED;
}

static PairCandidate candidate_of(Arena *arena, const Listing *listing)
{
    const Answers *answers = &listing->device->answers;
    const DeviceModel *model = &listing->model;
    uint64_t memory = answers_number(answers, DEVICE_global_mem_size, 0),
             capabilities = capability_hash(answers);
    uint64_t with_sizes =
        hash_number(capabilities, answers_core_hash(answers, property_is_memory_size));
    DottedNumber *version = ARENA_NEW(arena, DottedNumber);
    dotted_find(str_or(answers_text(answers, DEVICE_driver_version), ""), version);
    return (PairCandidate){
        .listing = listing,
        .driver_version = version,
        .memory = memory,
        .fields = {
            [MATCH_UUID] = text_field(listing->unique_id),
            [MATCH_PCI_ADDRESS] = text_field(listing->address),
            [MATCH_MODEL] = *model->name ? hash_string(text_field(model->name), model->chip) : 0,
            [MATCH_NAME] = text_field(model->name),
            [MATCH_BOARD] = text_field(*model->board ? model->board : model->name),
            [MATCH_COMPUTE_UNITS] = answers_number(answers, DEVICE_max_compute_units, 0),
            [MATCH_ROUGH_MEMORY] = ((memory >> 29) + 1) / 2 + 1, /* to the nearest GiB, never 0 */
            [MATCH_KIND] = text_field(device_kind(listing->device)),
            [MATCH_CAPABILITIES] = capabilities,
            [MATCH_ALL_COMPARED] =
                hash_number(with_sizes, capability_hash(&listing->platform->answers)),
            [MATCH_PROBES] = answers_core_hash(answers, is_probe_result),
            [MATCH_FINGERPRINT] = device_fingerprint(listing->device),
            [MATCH_PLATFORM] = text_field(platform_name(listing->platform)),
        }};
}

static PairCandidates list_candidates(Arena *arena, const Report *report)
{
    PairCandidates candidates = {0};
    Listings listings = report_listings(arena, report);
    FOR_EACH (const Listing, listing, listings)
        *VECTOR_PUSH(arena, candidates) = candidate_of(arena, listing);
    return candidates;
}

/* Within a group, listings are paired in the order of driver version and then of memory. Ties are
 * broken by other fields, so that the order in the report never decides. */
static int compare_candidates(const void *left, const void *right)
{
    static const MatchField tie_breakers[] = {
        MATCH_PLATFORM,    MATCH_COMPUTE_UNITS, MATCH_PROBES, MATCH_ALL_COMPARED,
        MATCH_FINGERPRINT, MATCH_PCI_ADDRESS,   MATCH_UUID};
    const PairCandidate *a = left, *b = right;
    if (a->key != b->key)
        return ORDER_OF(a->key, b->key);
    int order = dotted_compare(b->driver_version, a->driver_version, MAX_DOTTED_PARTS);
    if (!order)
        order = ORDER_OF(b->memory, a->memory);
    for (size_t i = 0; !order && i < COUNT_OF(tie_breakers); i++)
        order = ORDER_OF(a->fields[tie_breakers[i]], b->fields[tie_breakers[i]]);
    return order;
}

/* Drops the paired candidates, and sorts the rest by a key made of the fields. The key is 0 for a
 * candidate that lacks one of them. */
static void sort_unpaired(PairCandidates *candidates, uint32_t fields)
{
    size_t kept = 0;
    FOR_EACH (PairCandidate, candidate, *candidates) {
        candidate->key = 1;
        for (uint32_t field = 0; field < MATCH_COUNT && candidate->key; field++)
            if (fields & 1U << field)
                candidate->key = candidate->fields[field]
                                     ? hash_number(candidate->key, candidate->fields[field])
                                     : 0;
        if (!candidate->paired)
            candidates->items[kept++] = *candidate;
    }
    candidates->count = kept;
    VECTOR_SORT(*candidates, compare_candidates);
}

static CandidateGroup group_at(const PairCandidates *candidates, size_t start)
{
    CandidateGroup group = {&candidates->items[start], 1};
    while (start + group.count < candidates->count &&
           group.first[group.count].key == group.first->key)
        group.count++;
    return group;
}

static bool are_all_alike(CandidateGroup group)
{

    for (const PairCandidate *other = group.first + 1; other < group.first + group.count; other++)
        if (other->listing->platform_device_key != group.first->listing->platform_device_key &&
            (other->fields[MATCH_CAPABILITIES] != group.first->fields[MATCH_CAPABILITIES] ||
             !sizes_nearly_equal(group.first->memory, other->memory)))
            return false;
    return true;
}

/* Where both sides hold the same devices, any pairing among them gives the same findings. */
static bool is_unchanged(CandidateGroup before, CandidateGroup after)
{
    for (size_t i = 0; before.count == after.count && i < before.count; i++)
        if (before.first[i].fields[MATCH_ALL_COMPARED] != after.first[i].fields[MATCH_ALL_COMPARED])
            return false;
    return before.count == after.count;
}

static void pair_groups(Matcher *matcher, CandidateGroup before, CandidateGroup after, Basis basis)
{
    /* In a truncated dump, the true partner may be in the missing text. */
    if (basis == BASIS_TYPE &&
        (before.count > 1 || after.count > 1 ||
         (matcher->has_truncated_dump &&
          listings_differ_in_model(before.first->listing, after.first->listing))))
        return;
    bool old_alike = are_all_alike(before), new_alike = are_all_alike(after);
    bool is_ambiguous = !is_unchanged(before, after) &&
                        ((!old_alike && (!new_alike || before.count > after.count)) ||
                         (!new_alike && after.count > before.count));
    for (size_t i = 0; i < MIN(before.count, after.count); i++) {
        PairCandidate *from = &before.first[i], *to = &after.first[i];
        *VECTOR_PUSH(matcher->arena, matcher->result.pairs) =
            (Pair){.before = *from->listing,
                   .after = *to->listing,
                   .basis = basis,
                   .is_ambiguous = is_ambiguous,
                   .is_other_model = listings_differ_in_model(from->listing, to->listing)};
        from->paired = to->paired = true;
        map_mark(matcher->arena, &matcher->paired_before,
                 number_key(from->listing->platform_device_key));
        map_mark(matcher->arena, &matcher->paired_after,
                 number_key(to->listing->platform_device_key));
    }
}

static void run_pass(Matcher *matcher, Basis basis, uint32_t fields)
{
    sort_unpaired(&matcher->before, fields);
    sort_unpaired(&matcher->after, fields);
    for (size_t i = 0, j = 0; i < matcher->before.count && j < matcher->after.count;) {
        uint64_t old_key = matcher->before.items[i].key, new_key = matcher->after.items[j].key;
        if (old_key == 0 || old_key < new_key) {
            i++;
        } else if (new_key < old_key) {
            j++;
        } else {
            CandidateGroup before = group_at(&matcher->before, i),
                           after = group_at(&matcher->after, j);
            pair_groups(matcher, before, after, basis);
            i += before.count;
            j += after.count;
        }
    }
}

/* If two releases of a driver list one physical device, only one of the listings needs a partner or
 * is reported as lost. */
static void drop_other_listings(Arena *arena, PairCandidates *candidates, const Map *paired_keys)
{
    Map seen = {0};
    sort_unpaired(candidates, 0);
    FOR_EACH (PairCandidate, candidate, *candidates)
        candidate->paired =
            map_get(paired_keys, number_key(candidate->listing->platform_device_key)) ||
            !map_mark(arena, &seen, number_key(candidate->listing->platform_device_key));
}

static Listings list_unpaired(Arena *arena, const PairCandidates *candidates)
{
    Listings unpaired = {0};
    FOR_EACH (const PairCandidate, candidate, *candidates)
        if (!candidate->paired)
            *VECTOR_PUSH(arena, unpaired) = *candidate->listing;
    return unpaired;
}

int listings_in_report_order(const void *left, const void *right)
{
    const Listing *a = left, *b = right;
    return a->platform != b->platform ? ORDER_OF(a->platform, b->platform)
                                      : ORDER_OF(a->device, b->device);
}

static int pairs_in_report_order(const void *left, const void *right)
{
    const Pair *a = left, *b = right;
    return listings_in_report_order(&a->before, &b->before);
}

Pairing pair_devices(Arena *arena, const Report *before, const Report *after)
{
    static const uint32_t scopes[] = {WITH(PLATFORM), 0};
    Matcher matcher = {.arena = arena,
                       .before = list_candidates(arena, before),
                       .after = list_candidates(arena, after),
                       .has_truncated_dump = before->incomplete.count || after->incomplete.count};
    for (size_t scope = 0; scope < COUNT_OF(scopes); scope++)
        for (size_t i = 0; i < COUNT_OF(identity_passes); i++)
            run_pass(&matcher, identity_passes[i].basis, identity_passes[i].fields | scopes[scope]);
    drop_other_listings(arena, &matcher.before, &matcher.paired_before);
    drop_other_listings(arena, &matcher.after, &matcher.paired_after);
    for (size_t scope = 0; scope < COUNT_OF(scopes); scope++)
        run_pass(&matcher, BASIS_TYPE, WITH(KIND) | scopes[scope]);
    matcher.result.only_old = list_unpaired(arena, &matcher.before);
    matcher.result.only_new = list_unpaired(arena, &matcher.after);
    VECTOR_SORT(matcher.result.pairs, pairs_in_report_order);
    return matcher.result;
}
