/* The facts of NVIDIA's cards that the bus reader cannot get: what only the management library
 * (NVML) knows, and what the module knows only once a driver has started a card. The library may
 * crash or hang as a driver does, so each has a helper process, which sends these lines:
 *
 *     start                      only for NVML
 *     ADDRESS KEY VALUE          a fact of a card
 *     end                        only for NVML */
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "model/device.h"

#define NVML_LIBRARY "libnvidia-ml.so.1"

/* The values of NVML's enums. Each of its functions returns a Status. */
typedef enum { NVML_SUCCESS = 0 } Status;
enum { CORRECTED = 0, UNCORRECTED = 1, SINCE_DRIVER_START = 0, GPU_SENSOR = 0 };

typedef struct {
    PciDevice device;
    void *library, *handle;
    Node *facts;
} NvmlCard;

/* Calls a function of the library, and is false if that is missing or fails. */
#define CALL(pointer, library, name, ...)                                                          \
    (opencl_bind(&(pointer), library_symbol(library, name)) &&                                     \
     (pointer)(__VA_ARGS__) == NVML_SUCCESS)

static void read_text(const NvmlCard *card, const char *key, const char *function)
{
    Status (*get)(void *, char *, uint32_t);
    char text[128] = "";
    if (CALL(get, card->library, function, card->handle, text, sizeof text - 1))
        card_add_text(card->facts, key, str_trim(card->facts->arena, text, strlen(text)));
}

static bool ask_number(const NvmlCard *card, const char *function, uint32_t *number)
{
    Status (*get)(void *, uint32_t *);
    return CALL(get, card->library, function, card->handle, number);
}

static void read_watts(const NvmlCard *card, const char *key, const char *function)
{
    uint32_t milliwatts = 0;
    if (ask_number(card, function, &milliwatts) && milliwatts)
        card_add_number(card->facts, key, ((uint64_t)milliwatts + 500) / 1000);
}

/* A laptop has no limit that can be set. The one that it enforces follows the load and the battery,
 * and would be a warning in every other diff. */
static void read_power_limits(const NvmlCard *card)
{
    if (!ask_number(card, "nvmlDeviceGetPowerManagementLimit", &(uint32_t){0}))
        return;
    read_watts(card, "power_limit", "nvmlDeviceGetEnforcedPowerLimit");
    read_watts(card, "default_power_limit", "nvmlDeviceGetPowerManagementDefaultLimit");
}

static void read_identity(const NvmlCard *card)
{
    read_text(card, "serial", "nvmlDeviceGetSerial");
    read_text(card, "part_number", "nvmlDeviceGetBoardPartNumber");
    /* Some modules give the versions of the firmware only while a process has the card open. */
    pci_read_nvidia_information(card->device, card->facts);
}

static void read_modes(const NvmlCard *card)
{
    static const char *const mig_modes[] = {"disabled", "enabled"};
    static const char *const compute_modes[] = {"default", "exclusive_thread", "prohibited",
                                                "exclusive_process"};
    Status (*get_mig)(void *, uint32_t *, uint32_t *);
    uint32_t mig = UINT32_MAX, compute = UINT32_MAX, after_reset;
    if (CALL(get_mig, card->library, "nvmlDeviceGetMigMode", card->handle, &mig, &after_reset) &&
        mig < COUNT_OF(mig_modes))
        card_add_text(card->facts, "mig_mode", mig_modes[mig]);
    if (ask_number(card, "nvmlDeviceGetComputeMode", &compute) && compute < COUNT_OF(compute_modes))
        card_add_text(card->facts, "compute_mode", compute_modes[compute]);
}

static void read_temperature(const NvmlCard *card)
{
    Status (*get)(void *, uint32_t, uint32_t *);
    uint32_t celsius = UINT32_MAX;
    if (CALL(get, card->library, "nvmlDeviceGetTemperature", card->handle, GPU_SENSOR, &celsius) &&
        celsius <= MAX_CELSIUS)
        card_add_number(card->facts, "temperature", celsius);
}

static void read_error_count(const NvmlCard *card, const char *key, uint32_t kind)
{
    Status (*get)(void *, uint32_t, uint32_t, uint64_t *);
    uint64_t count = UINT64_MAX;
    if (CALL(get, card->library, "nvmlDeviceGetTotalEccErrors", card->handle, kind,
             SINCE_DRIVER_START, &count))
        card_add_number(card->facts, key, count);
}

static void read_error_counts(const NvmlCard *card)
{
    read_error_count(card, "correctable_errors", CORRECTED);
    read_error_count(card, "uncorrectable_errors", UNCORRECTED);
}

static void read_remapped_rows(const NvmlCard *card)
{
    Status (*get)(void *, uint32_t *, uint32_t *, uint32_t *, uint32_t *);
    uint32_t corrected = 0, uncorrected = 0, is_pending = 0, has_failed = 0;
    if (!CALL(get, card->library, "nvmlDeviceGetRemappedRows", card->handle, &corrected,
              &uncorrected, &is_pending, &has_failed))
        return;
    card_add_number(card->facts, "remapped_rows", (uint64_t)corrected + uncorrected);
    card_add_number(card->facts, "row_remap_pending", is_pending != 0);
    card_add_number(card->facts, "row_remap_failed", has_failed != 0);
}

static void send_facts(int descriptor, PciDevice card, const Node *facts)
{
    FOR_EACH_CHILD (fact, facts)
        helper_send(descriptor, "%s %s %s", str_basename(card.folder), fact->key, fact->text);
}

static PciDevices list_cards(Arena *arena, const char *root)
{
    PciDevices cards = pci_list_devices(arena, root);
    VECTOR_FILTER(const PciDevice, device, cards, pci_uses_nvidia_module(*device));
    return cards;
}

/* Starting the library opens every card, and so would wake one that sleeps. */
static void *start_library(const PciDevices *cards)
{
    Status (*start)(void);
    FOR_EACH (const PciDevice, card, *cards)
        if (pci_is_asleep(*card))
            return NULL;
    void *library = cards->count ? library_open(NVML_LIBRARY, LIBRARY_PRIVATE) : NULL;
    return library && opencl_bind(&start, library_symbol(library, "nvmlInit_v2")) &&
                   start() == NVML_SUCCESS
               ? library
               : NULL;
}

/* The library numbers cards in an order of its own, so each is found by its address. Each query is
 * made for all cards and sent before the next, so that one that hangs loses the least. Doctor takes
 * a temperature as the sign that all were made. */
static void send_cards(Arena *arena, void *library, const PciDevices *devices, int descriptor)
{
    static void (*const readers[])(const NvmlCard *) = {read_identity,     read_remapped_rows,
                                                        read_modes,        read_error_counts,
                                                        read_power_limits, read_temperature};
    Status (*find)(const char *, void **);
    NvmlCard *cards = ARENA_ARRAY(arena, NvmlCard, devices->count);
    for (size_t step = 0; step < COUNT_OF(readers); step++) {
        for (size_t i = 0; i < devices->count; i++) {
            NvmlCard *card = &cards[i];
            card->device = devices->items[i];
            if (step == 0 && CALL(find, library, "nvmlDeviceGetHandleByPciBusId_v2",
                                  str_basename(card->device.folder), &card->handle))
                card->library = library;
            card->facts = node_new(arena, NODE_MAP);
            if (card->library)
                readers[step](card);
            send_facts(descriptor, card->device, card->facts);
        }
    }
}

void nvml_reader_run(const Text *input, int descriptor)
{
    (void)input;
    Arena arena = {0};
    PciDevices cards = list_cards(&arena, NULL);
    helper_send(descriptor, "start");
    void *library = start_library(&cards);
    if (library)
        send_cards(&arena, library, &cards, descriptor);
    helper_send(descriptor, "end");
    arena_free(&arena);
}

void firmware_reader_run(const Text *input, int descriptor)
{
    Arena arena = {0};
    PciDevices cards = list_cards(&arena, input->length ? input->data : NULL);
    FOR_EACH (const PciDevice, card, cards) {
        Node *facts = node_new(&arena, NODE_MAP);
        if (!pci_is_asleep(*card))
            pci_read_nvidia_information(*card, facts);
        send_facts(descriptor, *card, facts);
    }
    arena_free(&arena);
}

static void add_facts(Arena *arena, Report *report, const Strings *lines)
{
    Map cards = {0};
    FOR_EACH (Card, card, report->cards)
        map_put(arena, &cards, text_key(card_address(card)), card);
    FOR_EACH (const char *, line, *lines) {
        size_t length = strcspn(*line, " ");
        Card *card = map_get(&cards, text_key(arena_substring(arena, *line, length)));
        if (card)
            card_set_fact(arena, card, str_skip_blanks(*line + length));
    }
}

static bool lacks_firmware(const Report *report)
{
    FOR_EACH (const Card, card, report->cards)
        if (card_uses_nvidia_module(card) && !answers_value(&card->answers, CARD_vbios))
            return true;
    return false;
}

void nvidia_record(Arena *arena, Report *report, const char *root, Helper *nvml, Strings *notices)
{
    Strings lines = helper_finish(arena, nvml);
    add_facts(arena, report, &lines);
    if (lines.count && !str_equal(lines.items[lines.count - 1], "end"))
        strings_add(arena, notices,
                    NVML_LIBRARY " crashed or did not answer in time, so serial numbers, "
                                 "temperatures and the like may not be recorded");
    if (lacks_firmware(report)) {
        Helper again = helper_start(FIRMWARE_READER_ROLE, root, NVIDIA_TIMEOUT_MS);
        lines = helper_finish(arena, &again);
        add_facts(arena, report, &lines);
    }
}
