/* Counts the hardware of many hosts, by model and by driver version. */
#include <inttypes.h>

#include "base/str.h"
#include "os/clock.h"
#include "show/internal.h"

typedef struct {
    Arena *arena, *scratch;
    HardwareCensus *census;
    Map model_positions, unlisted_positions;
    Map card_names, boards; /* by PCI ids: a Value from pci.ids, and the name that a driver gives */
    const char *host;
    Map counted; /* the current host's cards, under each count that has them */
} Counter;

/* `hardware` is the same for all devices of one card, and `key` for all calls with one count. */
static void count_card(Counter *counter, HardwareCount *count, Key key, const void *hardware)
{
    key.numbers[2] = (uintptr_t)hardware;
    count->cards += map_mark(counter->scratch, &counter->counted, key);
    strings_add_unless_last(counter->arena, &count->hosts, counter->host);
}

static void count_device(Counter *counter, HardwareCount *count, Key key, const Device *device)
{
    count_card(counter, count, key, device->card ? (const void *)device->card : device);
    count->devices++;
}

/* Names that differ only in their type are of one model, since a cut dump may lack the type. */
static CountedModel *model_named(Counter *counter, CountedModels *models, Map *positions,
                                 CountedModel names)
{
    Arena *arena = counter->arena;
    CountedModel *model = VECTOR_GET_OR_ADD(
        arena, *models, positions, (Key){.texts = {names.manufacturer, names.model, names.board}});
    if (model->count.hosts.count == 0)
        *model = (CountedModel){arena_string(arena, names.manufacturer),
                                arena_string(arena, names.model),
                                .board = arena_string(arena, names.board)};
    model->type = str_or(model->type, names.type);
    return model;
}

static void add_device(Counter *counter, const Listing *listing)
{
    enum { OF_ALL, OF_MODEL, OF_DRIVER };
    Arena *arena = counter->arena;
    HardwareCensus *census = counter->census;
    const Device *device = listing->device;
    const char *kind = answers_value(&device->answers, DEVICE_type) ? device_kind(device) : NULL;
    CountedModel *model = model_named(
        counter, &census->models, &counter->model_positions,
        (CountedModel){device_manufacturer(device), device_model_name(counter->scratch, device),
                       device_board(counter->scratch, device), .type = kind});
    uint64_t position = (uint64_t)(model - census->models.items);
    Key names = {
        {OF_DRIVER, position},
        {platform_name(listing->platform), answers_text(&device->answers, DEVICE_driver_version)}};
    CountedDriver *driver =
        VECTOR_GET_OR_ADD(arena, model->drivers, &model->driver_positions, names);
    if (!driver->platform)
        *driver = (CountedDriver){arena_string(arena, names.texts[0]),
                                  .version = arena_string(arena, names.texts[1])};
    count_device(counter, &driver->count, names, device);
    count_device(counter, &model->count, (Key){.numbers = {OF_MODEL, position}}, device);
    model->is_card = !str_equal(model->type, "cpu") && !device_is_emulated(device);
    if (!device_is_emulated(device))
        count_device(counter, model->is_card ? &census->cards : &census->processors,
                     number_key(OF_ALL), device);

    const Value *memory = answers_value(&device->answers, DEVICE_global_mem_size);
    model->has_unknown_memory |= !memory || memory->number > UINT64_MAX - model->memory;
    model->memory += model->has_unknown_memory ? 0 : memory->number;
}

/* A virtual function is a part of another card. */
static void add_unlisted_cards(Counter *counter, const Report *report)
{
    Arena *scratch = counter->scratch;
    FOR_EACH (const Card, card, report->cards) {
        if (card->is_offered != ANSWER_NO || card_is_virtual_function(card) ||
            card_is_not_gpu(card))
            continue;
        const char *ids = arena_printf(scratch, "%04" PRIx64 ":%04" PRIx64, card_vendor(card),
                                       answers_number(&card->answers, CARD_device_id, 0));
        CountedModel *model =
            model_named(counter, &counter->census->unlisted, &counter->unlisted_positions,
                        (CountedModel){card_manufacturer(card), .model = ids});
        if (!model->board)
            model->board =
                arena_string(counter->arena,
                             str_or(card_board(scratch, card),
                                    map_get(&counter->boards, number_key(card_model_key(card)))));
        count_card(counter, &model->count, (Key){0}, card);
    }
}

static bool may_lack_hardware(const Report *report)
{
    FOR_EACH (const Card, card, report->cards)
        if (card->is_offered == ANSWER_UNKNOWN)
            return true;
    return report_is_incomplete(report) || report_only_driver(report);
}

/* PCI ids settle a card's name, so a host that has it gives it to those that lack pci.ids. */
static void learn_names(Counter *counter, const Host *host)
{
    const Report *report = host_unpack(counter->scratch, host);
    FOR_EACH (const Card, card, report->cards)
        if (answers_value(&card->answers, CARD_name))
            map_put(counter->arena, &counter->card_names, number_key(card_model_key(card)),
                    card->answers.of[CARD_name]);
    FOR_EACH (const Platform, platform, report->platforms) {
        FOR_EACH (const Device, device, platform->devices) {
            Key key = number_key(device->card ? card_model_key(device->card) : 0);
            const char *board = device->card && !map_get(&counter->boards, key)
                                    ? driver_board(counter->scratch, device)
                                    : NULL;
            if (board)
                map_put(counter->arena, &counter->boards, key, arena_string(counter->arena, board));
        }
    }
}

static void add_host(Counter *counter, const Host *host)
{
    HardwareCensus *census = counter->census;
    Report *report = host_unpack(counter->scratch, host);
    FOR_EACH (Card, card, report->cards)
        if (!card->answers.of[CARD_name])
            card->answers.of[CARD_name] =
                map_get(&counter->card_names, number_key(card_model_key(card)));
    Listings devices = report_physical_devices(counter->scratch, report);
    counter->host = host->name;
    counter->counted = (Map){0};
    FOR_EACH (const Listing, listing, devices)
        add_device(counter, listing);
    add_unlisted_cards(counter, report);
    if (may_lack_hardware(report))
        strings_add(counter->arena, &census->uncertain_hosts, host->name);
    else if (devices.count == 0)
        strings_add(counter->arena, &census->hosts_without_device, host->name);
    period_add(&census->period, host_latest(host));
    census->hosts++;
}

static int commonest_driver_first(const void *left, const void *right)
{
    const CountedDriver *a = left, *b = right;
    return FIRST_DIFFERENCE(ORDER_OF(b->count.cards, a->count.cards),
                            str_compare_natural(str_or(b->version, ""), str_or(a->version, "")),
                            str_compare(a->platform, b->platform));
}

static int commonest_model_first(const void *left, const void *right)
{
    const CountedModel *a = left, *b = right;
    return FIRST_DIFFERENCE(
        ORDER_OF(b->is_card, a->is_card), ORDER_OF(b->cards_of_model, a->cards_of_model),
        str_compare(a->manufacturer, b->manufacturer), str_compare(a->model, b->model),
        ORDER_OF(b->count.cards, a->count.cards), str_compare(a->board, b->board));
}

/* The boards of one model stay together. */
static void sort_models(Arena *arena, CountedModels *models)
{
    Tally cards = {0};
    FOR_EACH (const CountedModel, model, *models)
        tally_add(arena, &cards, text_key(model->model), model->count.cards);
    FOR_EACH (CountedModel, model, *models) {
        model->cards_of_model = tally_of(&cards, text_key(model->model));
        VECTOR_SORT(model->drivers, commonest_driver_first);
    }
    VECTOR_SORT(*models, commonest_model_first);
}

/* The limit is that of the alert HostSilent, for hosts that report daily. */
static Strings find_silent_hosts(Arena *arena, const Hosts *hosts)
{
    enum { MAX_LAG_SECONDS = 36 * SECONDS_PER_HOUR };
    int64_t median = hosts_latest_times(hosts, 0).median;
    Strings names = {0};
    FOR_EACH (const Host *const, host, *hosts)
        if (host_latest(*host)->is_dated && host_latest(*host)->seconds < median - MAX_LAG_SECONDS)
            strings_add(arena, &names, (*host)->name);
    return names;
}

const HardwareCensus *hardware_census(Arena *arena, const ReportStore *store, const Policy *policy,
                                      Gaps *gaps)
{
    Arena scratch = {0};
    HardwareCensus *census = ARENA_NEW(arena, HardwareCensus);
    Counter counter = {arena, &scratch, .census = census};
    FOR_EACH (const Host *const, host, store->hosts) {
        learn_names(&counter, *host);
        arena_reset(&scratch);
    }
    FOR_EACH (const Host *const, host, store->hosts) {
        if (host_is_retired(policy, *host))
            strings_add(arena, &census->retired_hosts, (*host)->name);
        else
            add_host(&counter, *host);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    sort_models(arena, &census->models);
    sort_models(arena, &census->unlisted);

    Hosts in_service = hosts_in_service(arena, policy, &store->hosts);
    gaps_add_superseded(arena, gaps, &in_service, "");
    census->superseded = hosts_count_superseded(&in_service);
    gaps_add_name_clashes(arena, gaps, &in_service);
    census->silent_hosts = find_silent_hosts(arena, &in_service);
    census->gaps = gaps;
    return census;
}
