/* A host's devices by model, how many it should have, and with which links and BARs. */
#include "base/hash.h"
#include "base/str.h"
#include "fleet/internal.h"

uint64_t listing_name_key(const Listing *listing)
{
    return hash_string(
        hash_string(hash_string(0, platform_name(listing->platform)), listing->model.name),
        listing->model.chip);
}

/* AMD's device name is that of the chip, which several boards share. */
uint64_t listing_model_key(const Listing *listing)
{
    return hash_string(listing_name_key(listing),
                       str_or(answers_text(&listing->device->answers, DEVICE_board_name_amd), ""));
}

ModelDevicesList group_by_model(Arena *arena, const Listings *listings)
{
    ModelDevicesList models = {0};
    Map positions = {0}, seen = {0};
    FOR_EACH (const Listing, listing, *listings) {
        uint64_t key = listing_model_key(listing);
        ModelDevices *devices = VECTOR_GET_OR_ADD(arena, models, &positions, number_key(key));
        *VECTOR_PUSH(arena, devices->listings) = *listing;
        devices->count += map_mark(arena, &seen, (Key){.numbers = {key, listing->physical}});
    }
    return models;
}

const char *peer_model_name(Arena *arena, const Device *device)
{
    const char *name = device_name(device),
               *board = str_or(answers_text(&device->answers, DEVICE_board_name_amd), "");
    return *board ? arena_printf(arena, "%s (%s)", name, board) : name;
}

DeviceCount *device_counts_find(const DeviceCounts *all, size_t devices)
{
    FOR_EACH (DeviceCount, count, all->counts)
        if (count->devices == devices)
            return count;
    return NULL;
}

DeviceCount *device_counts_add(Arena *arena, DeviceCounts *all, size_t devices)
{
    DeviceCount *count = device_counts_find(all, devices);
    if (!count)
        count = VECTOR_PUSH(arena, all->counts);
    count->devices = devices;
    count->hosts++;
    all->hosts++;
    return count;
}

/* In a tie, the larger count wins. `a` may be NULL. */
static const DeviceCount *more_common(const DeviceCount *a, const DeviceCount *b)
{
    return a && (a->hosts != b->hosts ? a->hosts > b->hosts : a->devices > b->devices) ? a : b;
}

bool device_count_is_irregular(size_t devices)
{
    return devices >= 5 && devices % 2;
}

/* Whether the hosts with `count` look like hosts with `full` that lost a device or two, and are too
 * few to be a configuration of their own. */
static bool looks_like_loss_from(const DeviceCount *count, const DeviceCount *full)
{
    if (device_count_is_irregular(count->devices) && count->devices + 1 == full->devices)
        return full->hosts >= count->hosts;
    bool is_close = count->devices < full->devices &&
                    (count->devices + 1 == full->devices ||
                     quorum_reached(THREE_QUARTERS, count->devices, full->devices));
    bool is_own_configuration =
        (count->hosts >= 3 && quorum_reached(MORE_THAN_HALF, count->hosts, full->hosts)) ||
        (count->hosts >= 10 && quorum_reached(ONE_FIFTH, count->hosts, full->hosts));
    return is_close && !is_own_configuration && full->hosts >= MAX(count->hosts, 2);
}

static bool is_configuration(const DeviceCounts *all, const DeviceCount *count,
                             const DeviceCount *commonest)
{
    /* No fault adds devices, so three hosts with more than the commonest count are intended. */
    if (count->hosts >= 3)
        return count->devices > commonest->devices ||
               quorum_reached(ONE_TWENTIETH, count->hosts, all->hosts) || count == commonest;
    return count == commonest ||
           (count->hosts == 2 && quorum_reached(ONE_QUARTER, count->hosts, all->hosts));
}

const DeviceCount *device_counts_expected(const DeviceCounts *all, size_t devices,
                                          bool is_homogeneous)
{
    const DeviceCount *own = device_counts_find(all, devices), *commonest = own,
                      *before_loss = NULL, *next_configuration = NULL;
    FOR_EACH (const DeviceCount, count, all->counts) {
        commonest = more_common(commonest, count);
        if (looks_like_loss_from(own, count))
            before_loss = more_common(before_loss, count);
    }
    if (is_homogeneous)
        return commonest;
    if (before_loss)
        return before_loss;
    FOR_EACH (const DeviceCount, count, all->counts)
        if (count->devices >= devices && is_configuration(all, count, commonest) &&
            (!next_configuration || count->devices < next_configuration->devices))
            next_configuration = count;
    return next_configuration ? next_configuration : commonest;
}

static const PropertyId size_facts[] = {CARD_link_width, CARD_bar_size, CARD_power_limit};

typedef VECTOR(const Value *) Values;

/* The hosts that have one number of cards of one model. Their slots may differ by design, so the
 * widest links are voted on together, then the second widest, and so on. */
struct CardLayout {
    size_t cards;
    Values *ranks[COUNT_OF(size_facts)]; /* for each fact, a list of votes for each rank */
};

typedef struct {
    const Card *card;
    const Value *value;
    size_t hosts; /* hosts with this value in this slot */
} CardSize;
typedef VECTOR(CardSize) CardSizes;

static size_t count_of_model(const Report *report, uint64_t model)
{
    size_t count = 0;
    FOR_EACH (const Card, card, report->cards)
        count += card_model_key(card) == model;
    return count;
}

static Key slot_key(const Card *card, PropertyId id)
{
    return (Key){{card_model_key(card), id, answers_number(&card->answers, id, 0)},
                 {card_address(card)}};
}

static int largest_first(const void *left, const void *right)
{
    return ORDER_OF((*(const Value *const *)right)->number, (*(const Value *const *)left)->number);
}

static void add_layout(Arena *arena, Arena *scratch, CardLayouts *layouts, const Report *report,
                       uint64_t model)
{
    size_t cards = count_of_model(report, model);
    CardLayout *layout =
        map_get_or_add(arena, &layouts->by_key, (Key){.numbers = {model, cards}}, sizeof *layout);
    for (size_t i = 0; i < COUNT_OF(size_facts); i++) {
        Values own = {0};
        FOR_EACH (const Card, card, report->cards) {
            if (card_model_key(card) != model || !answers_value(&card->answers, size_facts[i]))
                continue;
            *VECTOR_PUSH(scratch, own) = card->answers.of[size_facts[i]];
            tally_add(arena, &layouts->slots, slot_key(card, size_facts[i]), 1);
        }
        VECTOR_SORT(own, largest_first);
        if (!layout->ranks[i])
            layout->ranks[i] = ARENA_ARRAY(arena, Values, cards);
        /* With one card's value unknown, the ranks of the others are too. */
        for (size_t rank = 0; own.count == cards && rank < cards; rank++)
            *VECTOR_PUSH(arena, layout->ranks[i][rank]) = own.items[rank];
    }
    if (layout->cards == 0)
        *VECTOR_PUSH(arena, layouts->all) = layout;
    layout->cards = cards;
    device_counts_add(
        arena,
        map_get_or_add(arena, &layouts->counts_by_model, number_key(model), sizeof(DeviceCounts)),
        cards);
}

void card_layouts_add(Arena *arena, Arena *scratch, CardLayouts *layouts, const Report *report)
{
    Map seen = {0};
    FOR_EACH (const Card, card, report->cards)
        if (map_mark(scratch, &seen, number_key(card_model_key(card))))
            add_layout(arena, scratch, layouts, report, card_model_key(card));
}

void card_layouts_finish(CardLayouts *layouts)
{
    FOR_EACH (CardLayout *, each, layouts->all) {
        const CardLayout *layout = *each;
        for (size_t i = 0; i < COUNT_OF(size_facts); i++)
            for (size_t rank = 0; rank < layout->cards; rank++)
                VECTOR_SORT(layout->ranks[i][rank], largest_first);
    }
}

bool has_fewer_cards(const CardLayouts *layouts, const Report *report, const Card *card)
{
    uint64_t model = card_model_key(card);
    size_t cards = count_of_model(report, model);
    return cards < device_counts_expected(map_get(&layouts->counts_by_model, number_key(model)),
                                          cards, layouts->is_homogeneous)
                       ->devices;
}

/* The median of one fact at each rank, largest first. A number of cards that few hosts have is
 * probably a fault, so the layout is that of the expected number. */
static Values usual_sizes(Arena *arena, const CardLayouts *layouts, uint64_t model, size_t cards,
                          size_t fact)
{
    const DeviceCount *expected =
        device_counts_expected(map_get(&layouts->counts_by_model, number_key(model)), cards, false);
    const CardLayout *layout =
        map_get(&layouts->by_key, (Key){.numbers = {model, expected->devices}});
    Values usual = {0};
    for (size_t rank = 0; rank < layout->cards; rank++) {
        const Values *votes = &layout->ranks[fact][rank];
        if (votes->count)
            *VECTOR_PUSH(arena, usual) = votes->items[(votes->count - 1) / 2];
    }
    return usual;
}

static int most_usual_first(const void *left, const void *right)
{
    const CardSize *a = left, *b = right;
    return FIRST_DIFFERENCE(ORDER_OF(b->hosts, a->hosts),
                            str_compare(card_address(a->card), card_address(b->card)));
}

/* Removes from `usual` the largest size that the card reaches, if there is one. */
static bool take_usual_size(Values *usual, const CardSize *own)
{
    FOR_EACH (const Value *, size, *usual) {
        if (*size && (*size)->number <= own->value->number) {
            *size = NULL;
            return true;
        }
    }
    return false;
}

/* The cards that reach none of the usual sizes, each with the smallest size that no card matched.
 * Of two equal cards, the degraded one is that whose size is rarer in its slot. */
static CardSizes find_undersized(Arena *arena, const CardLayouts *layouts, const Report *report,
                                 uint64_t model, size_t fact)
{
    Values usual = usual_sizes(arena, layouts, model, count_of_model(report, model), fact);
    CardSizes sizes = {0}, degraded = {0};
    FOR_EACH (const Card, card, report->cards)
        if (card_model_key(card) == model && answers_value(&card->answers, size_facts[fact]))
            *VECTOR_PUSH(arena, sizes) =
                (CardSize){card, card->answers.of[size_facts[fact]],
                           tally_of(&layouts->slots, slot_key(card, size_facts[fact]))};
    VECTOR_SORT(sizes, most_usual_first);
    FOR_EACH (const CardSize, own, sizes)
        if (!take_usual_size(&usual, own))
            *VECTOR_PUSH(arena, degraded) = *own;
    size_t kept = 0;
    while (usual.count && kept < degraded.count)
        if (usual.items[--usual.count])
            degraded.items[kept++].value = usual.items[usual.count];
    degraded.count = kept;
    return degraded;
}

static void add_degraded_card(Arena *arena, Findings *findings, const Map *listings,
                              const CardSize *degraded_card, PropertyId id, const Policy *policy)
{
    Part *part = covered_card_part(arena, degraded_card->card,
                                   listings_of_card(listings, degraded_card->card), policy);
    /* Boards with one chip may have different limits by design. */
    bool is_by_design =
        id == CARD_power_limit &&
        answers_number(&degraded_card->card->answers, id, 0) >=
            answers_number(&degraded_card->card->answers, CARD_default_power_limit, 0);
    if (!part || is_by_design)
        return;
    Answers *usual = ARENA_NEW(arena, Answers);
    usual->of[id] = degraded_card->value;
    part->before = usual;
    Findings own = compare_with_peers(arena, part, policy);
    VECTOR_FILTER(const Finding, finding, own, finding->severity != SEVERITY_INFO);
    findings_append(arena, findings, own);
}

void find_degraded_cards(Arena *arena, Findings *findings, const CardLayouts *layouts,
                         const Report *report, const Policy *policy)
{
    Map seen = {0}, by_card = {0};
    FOR_EACH (const Card, card, report->cards) {
        if (!map_mark(arena, &seen, number_key(card_model_key(card))))
            continue;
        for (size_t i = 0; i < COUNT_OF(size_facts); i++) {
            CardSizes degraded = find_undersized(arena, layouts, report, card_model_key(card), i);
            if (degraded.count && !by_card.count) {
                Listings listings = report_all_listings(arena, report);
                by_card = listings_by_card(arena, &listings);
            }
            FOR_EACH (const CardSize, degraded_card, degraded)
                add_degraded_card(arena, findings, &by_card, degraded_card, size_facts[i], policy);
        }
    }
}
