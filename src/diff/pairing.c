#include "diff/pairing.h"

#include "base/hash.h"
#include "base/map.h"
#include "model/size_groups.h"

const char *const basis_names[BASIS_COUNT] = {
    [BASIS_UUID] = "uuid",
    [BASIS_PCI_ADDRESS] = "pci-address",
    [BASIS_NAME] = "name",
    [BASIS_TYPE] = "type",
};

/* What two devices can be required to have in common. */
typedef enum {
    CLUE_UUID,
    CLUE_PCI_ADDRESS,
    CLUE_MODEL,
    CLUE_COMPUTE_UNITS,
    CLUE_ROUGH_MEMORY,
    CLUE_KIND,
    CLUE_FINGERPRINT,
    CLUE_PLATFORM,
    CLUE_COUNT
} Clue;

#define WITH(clue) (1U << CLUE_##clue)

typedef struct {
    Basis basis;
    uint32_t clues;
} Pass;

/* The surest pass is first. An address alone comes after the name: cards get moved, and on
 * another host the same slot can hold something else. */
static const Pass identity_passes[] = {
    {BASIS_UUID, WITH(UUID) | WITH(FINGERPRINT)},
    {BASIS_UUID, WITH(UUID)},
    {BASIS_PCI_ADDRESS, WITH(PCI_ADDRESS) | WITH(FINGERPRINT)},
    {BASIS_PCI_ADDRESS, WITH(PCI_ADDRESS) | WITH(MODEL)},
    {BASIS_NAME, WITH(MODEL) | WITH(FINGERPRINT)},
    {BASIS_NAME, WITH(MODEL) | WITH(COMPUTE_UNITS) | WITH(ROUGH_MEMORY)},
    {BASIS_NAME, WITH(MODEL) | WITH(COMPUTE_UNITS)},
    {BASIS_NAME, WITH(MODEL)},
    {BASIS_PCI_ADDRESS, WITH(PCI_ADDRESS)},
};

typedef struct {
    Listing listing;
    uint64_t clues[CLUE_COUNT]; /* 0 where there is none */
    uint64_t memory, key;
    bool paired;
} Candidate;
typedef VECTOR(Candidate) Candidates;

typedef struct {
    Candidate *first;
    size_t count;
} Group;

typedef struct {
    Arena *arena;
    Candidates before, after;
    Map paired_old_cards, paired_new_cards;
    bool has_cut_dump;
    Pairing result;
} Matcher;

static uint64_t text_clue(const char *text)
{
    return text ? hash_string(0, text) : 0;
}

static Candidates list_candidates(Arena *arena, const Report *report)
{
    Candidates candidates = {0};
    Listings listings = report_listings(arena, report);
    FOR_EACH (const Listing, listing, listings) {
        const Device *device = listing->device;
        uint64_t memory = answers_number(&device->answers, DEVICE_global_mem_size, 0);
        bool is_named = answers_text(&device->answers, DEVICE_name);
        *VECTOR_PUSH(arena, candidates) =
            (Candidate){.listing = *listing,
                        .memory = memory,
                        .clues = {
                            [CLUE_UUID] = text_clue(device_uuid(device)),
                            [CLUE_PCI_ADDRESS] = text_clue(device_pci_address(arena, device)),
                            [CLUE_MODEL] = text_clue(is_named ? device_model(arena, device) : NULL),
                            [CLUE_COMPUTE_UNITS] =
                                answers_number(&device->answers, DEVICE_max_compute_units, 0),
                            [CLUE_ROUGH_MEMORY] = ((memory >> 29) + 1) / 2, /* to the nearest GiB */
                            [CLUE_KIND] = text_clue(device_kind(device)),
                            [CLUE_FINGERPRINT] = listing->fingerprint,
                            [CLUE_PLATFORM] = text_clue(platform_name(listing->platform)),
                        }};
    }
    return candidates;
}

static int compare_candidates(const void *left, const void *right)
{
    /* Ties go by every clue, so that the order in the report never decides. */
    static const Clue tie_breakers[CLUE_COUNT] = {CLUE_PLATFORM,     CLUE_FINGERPRINT,   CLUE_KIND,
                                                  CLUE_ROUGH_MEMORY, CLUE_COMPUTE_UNITS, CLUE_MODEL,
                                                  CLUE_PCI_ADDRESS,  CLUE_UUID};
    const Candidate *a = left, *b = right;
    if (a->key != b->key)
        return ORDER_OF(a->key, b->key);
    if (a->memory != b->memory)
        return ORDER_OF(b->memory, a->memory);
    for (const Clue *clue = tie_breakers; clue < tie_breakers + CLUE_COUNT; clue++)
        if (a->clues[*clue] != b->clues[*clue])
            return ORDER_OF(a->clues[*clue], b->clues[*clue]);
    return 0;
}

/* Drops the paired, and sorts the rest by key; 0 is the key of those that lack a clue. */
static void prepare(Candidates *candidates, uint32_t clues)
{
    size_t kept = 0;
    FOR_EACH (Candidate, candidate, *candidates) {
        candidate->key = 1;
        for (uint32_t clue = 0; clue < CLUE_COUNT && candidate->key; clue++)
            if (clues & 1U << clue)
                candidate->key = candidate->clues[clue]
                                     ? hash_number(candidate->key, candidate->clues[clue])
                                     : 0;
        if (!candidate->paired)
            candidates->items[kept++] = *candidate;
    }
    candidates->count = kept;
    VECTOR_SORT(*candidates, compare_candidates);
}

static Group group_at(const Candidates *candidates, size_t start)
{
    Group group = {&candidates->items[start], 1};
    while (start + group.count < candidates->count &&
           group.first[group.count].key == group.first->key)
        group.count++;
    return group;
}

static bool are_all_alike(Group group)
{
    uint64_t shared = group.count > 1 ? device_shared_hash(group.first->listing.device) : 0;
    for (const Candidate *other = group.first + 1; other < group.first + group.count; other++)
        if (other->listing.card != group.first->listing.card &&
            (device_shared_hash(other->listing.device) != shared ||
             !sizes_nearly_equal(group.first->memory, other->memory)))
            return false;
    return true;
}

/* Where both sides hold the same devices, any pairing among them gives the same findings. */
static bool is_unchanged(Group before, Group after)
{
    for (size_t i = 0; before.count == after.count && i < before.count; i++)
        if (before.first[i].listing.fingerprint != after.first[i].listing.fingerprint)
            return false;
    return before.count == after.count;
}

/* Drivers of one vendor name a card differently; its PCI device number settles the matter. */
static bool is_other_model(const Candidate *before, const Candidate *after)
{
    static const PropertyId model_numbers[] = {DEVICE_pcie_id_amd, DEVICE_id_intel};
    for (size_t i = 0; i < COUNT_OF(model_numbers); i++) {
        uint64_t was = answers_number(&before->listing.device->answers, model_numbers[i], 0);
        uint64_t is = answers_number(&after->listing.device->answers, model_numbers[i], 0);
        if (was && is)
            return was != is;
    }
    return before->clues[CLUE_MODEL] && after->clues[CLUE_MODEL] &&
           before->clues[CLUE_MODEL] != after->clues[CLUE_MODEL];
}

static void pair_groups(Matcher *matcher, Group before, Group after, Basis basis)
{
    /* Where a dump was cut, the true partner may be in the part that is missing. */
    if (basis == BASIS_TYPE &&
        (before.count > 1 || after.count > 1 ||
         (matcher->has_cut_dump && is_other_model(before.first, after.first))))
        return;
    bool old_alike = are_all_alike(before), new_alike = are_all_alike(after);
    bool is_ambiguous = !is_unchanged(before, after) &&
                        ((!old_alike && (!new_alike || before.count > after.count)) ||
                         (!new_alike && after.count > before.count));
    for (size_t i = 0; i < SMALLER(before.count, after.count); i++) {
        Candidate *from = &before.first[i], *to = &after.first[i];
        *VECTOR_PUSH(matcher->arena, matcher->result.pairs) =
            (Pair){.before = from->listing,
                   .after = to->listing,
                   .basis = basis,
                   .is_ambiguous = is_ambiguous,
                   .is_other_model = is_other_model(from, to)};
        from->paired = to->paired = true;
        map_mark(matcher->arena, &matcher->paired_old_cards, from->listing.card);
        map_mark(matcher->arena, &matcher->paired_new_cards, to->listing.card);
    }
}

static void run_pass(Matcher *matcher, Basis basis, uint32_t clues)
{
    prepare(&matcher->before, clues);
    prepare(&matcher->after, clues);
    for (size_t i = 0, j = 0; i < matcher->before.count && j < matcher->after.count;) {
        uint64_t old_key = matcher->before.items[i].key, new_key = matcher->after.items[j].key;
        if (old_key == 0 || old_key < new_key) {
            i++;
        } else if (new_key < old_key) {
            j++;
        } else {
            Group before = group_at(&matcher->before, i), after = group_at(&matcher->after, j);
            pair_groups(matcher, before, after, basis);
            i += before.count;
            j += after.count;
        }
    }
}

/* A card counts once, and not at all if another listing of it found a partner. */
static void retire_other_listings(Arena *arena, Candidates *candidates, const Map *paired_cards)
{
    Map seen = {0};
    prepare(candidates, 0);
    FOR_EACH (Candidate, candidate, *candidates)
        candidate->paired = map_get(paired_cards, candidate->listing.card) ||
                            !map_mark(arena, &seen, candidate->listing.card);
}

static Listings list_unpaired(Arena *arena, const Candidates *candidates)
{
    Listings unpaired = {0};
    FOR_EACH (const Candidate, candidate, *candidates)
        if (!candidate->paired)
            *VECTOR_PUSH(arena, unpaired) = candidate->listing;
    return unpaired;
}

static int compare_by_position(const void *left, const void *right)
{
    const Listing *a = &((const Pair *)left)->before, *b = &((const Pair *)right)->before;
    return a->platform != b->platform ? ORDER_OF(a->platform, b->platform)
                                      : ORDER_OF(a->device, b->device);
}

Pairing pair_devices(Arena *arena, const Report *before, const Report *after)
{
    static const uint32_t reaches[] = {WITH(PLATFORM), 0};
    Matcher matcher = {.arena = arena,
                       .before = list_candidates(arena, before),
                       .after = list_candidates(arena, after),
                       .has_cut_dump = before->incomplete.count || after->incomplete.count};
    for (size_t reach = 0; reach < COUNT_OF(reaches); reach++)
        for (size_t i = 0; i < COUNT_OF(identity_passes); i++)
            run_pass(&matcher, identity_passes[i].basis, identity_passes[i].clues | reaches[reach]);
    retire_other_listings(arena, &matcher.before, &matcher.paired_old_cards);
    retire_other_listings(arena, &matcher.after, &matcher.paired_new_cards);
    for (size_t reach = 0; reach < COUNT_OF(reaches); reach++)
        run_pass(&matcher, BASIS_TYPE, WITH(KIND) | reaches[reach]);
    matcher.result.only_old = list_unpaired(arena, &matcher.before);
    matcher.result.only_new = list_unpaired(arena, &matcher.after);
    VECTOR_SORT(matcher.result.pairs, compare_by_position);
    return matcher.result;
}
