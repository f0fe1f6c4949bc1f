/* The identity of devices. A listing is a device as one platform returns it. A physical device is
 * the hardware behind one or more listings. A card is a GPU or an accelerator on the PCI bus. */
#ifndef CLREPORT_MODEL_DEVICE_H
#define CLREPORT_MODEL_DEVICE_H

#include "model/report.h"

/* PCI addresses and UUIDs */

typedef enum {
    VENDOR_AMD = 0x1002,
    VENDOR_IMAGINATION = 0x1010,
    VENDOR_AMD_PROCESSORS = 0x1022,
    VENDOR_NVIDIA = 0x10de,
    VENDOR_XILINX = 0x10ee,
    VENDOR_ALTERA = 0x1172,
    VENDOR_ARM = 0x13b5,
    VENDOR_MICROSOFT = 0x1414,
    VENDOR_BROADCOM = 0x14e4,
    VENDOR_QUALCOMM = 0x5143,
    VENDOR_INTEL = 0x8086,
} PciVendor;

/* The first of the three bytes of a class code. */
typedef enum { PCI_CLASS_DISPLAY = 0x03, PCI_CLASS_ACCELERATOR = 0x12 } PciClass;

typedef struct {
    uint32_t domain, bus, device, function;
} PciAddress;

const char *pci_format(Arena *arena, PciAddress address); /* "0000:00:06.0" */
bool pci_parse(const char *text, PciAddress *address);    /* the domain may be left out */

const char *card_address(const Card *card); /* never NULL */

enum { UUID_SIZE = 16, LUID_SIZE = 8 };

const char *uuid_format(Arena *arena, const uint8_t *bytes, size_t size);
bool uuid_parse(const char *text, uint8_t *bytes, size_t size);

/* Drivers give a UUID or an address of zeros when they have none. The text may be NULL. */
const char *null_if_zeros(const char *text);

/* Devices (device.c) */

const char *device_name(const Device *device);       /* never NULL */
const char *platform_name(const Platform *platform); /* never NULL */
const char *device_uuid(const Device *device);       /* or NULL */

bool device_is_mig_slice(const Device *device); /* one part of a divided NVIDIA card */
bool device_is_emulated(const Device *device);  /* it runs on the processor, whatever its type */

bool device_is_gpu(const Device *device); /* and not an emulated one */
bool report_lists_gpu(const Report *report);

/* The first that applies of "gpu", "cpu", "accelerator", "custom" and "unknown". */
const char *device_kind(const Device *device);

/* The device's name without the parts that change with each update of its driver. */
const char *device_stable_name(Arena *arena, const Device *device);
const char *without_driver_affixes(Arena *arena, const char *name);

/* The hardware model, as far as possible independent of how a driver release names it. Each text is
 * in lower case, and is "" if not known. */
typedef struct {
    const char *name;  /* without bracketed parts, and without drivers' prefixes and suffixes */
    const char *chip;  /* the PCI id or the chip's name that was in brackets */
    const char *board; /* AMD's product name, since its device name is that of the chip */
    uint64_t pci_id;   /* 0 if not known */
    bool is_redacted;  /* --anonymous removed a host or a user from the name */
} DeviceModel;

DeviceModel device_model(Arena *arena, const Device *device);

/* Equal for devices of the same model, driver and capabilities. */
uint64_t device_fingerprint(const Device *device);

/* Whether identical devices can differ in it: identity, volatile values, memory size and speed. */
bool property_is_individual(const Property *property);

/* A hash of the answers that are not individual. */
uint64_t device_shared_hash(const Device *device);

/* A hash of what a diff judges, without memory sizes and probes. It stays the same across an update
 * that changes only names and version strings. */
uint64_t capability_hash(const Answers *answers);

/* Whether each measured figure is close on both devices, or absent from both. */
bool devices_have_equal_speed(const Device *one, const Device *other);

/* From RDNA on, AMD's own driver counts pairs of compute units, while Mesa counts single ones. */
bool counts_units_in_pairs(const Answers *answers);

/* Listings and physical devices (listing.c). A listing points into its report. */

typedef struct {
    const Platform *platform;
    const Device *device;
    DeviceModel model;
    const char *address, *unique_id; /* each is NULL unless it identifies the physical device */
    bool lacks_domain;               /* the driver gave no PCI domain, so the address has 0000 */
    uint64_t match_key; /* its fingerprint, if other platforms have devices too; else 0 */
    /* These two are set by listings_match_devices. */
    size_t physical;              /* the number of the physical device, from 0 in each report */
    uint64_t platform_device_key; /* a hash of that number and the platform's name */
} Listing;
typedef VECTOR(Listing) Listings;

/* The PCI address, else the UUID, else NULL. */
const char *listing_location(const Listing *listing);

/* Numbers the physical devices. The listings of one platform must be adjacent, and are always
 * different devices. Across platforms, listings are matched by UUID or address. Failing that, a
 * vendor has as many devices of a type as the platform that lists the most. */
void listings_match_devices(Arena *arena, Listings *listings);

/* Every listing, in the order of the report. */
Listings report_all_listings(Arena *arena, const Report *report);
/* The same, without the exact repeats from a driver that is installed twice. */
Listings report_listings(Arena *arena, const Report *report);

/* The preferred listing of each physical device: an available one, with the most answers. Given all
 * of a report's listings, the result can be indexed by `physical`. */
Listings listings_one_per_device(Arena *arena, const Listings *listings);
Listings report_physical_devices(Arena *arena, const Report *report);

/* Whether two paired listings are known to be different hardware models. */
bool listings_differ_in_model(const Listing *before, const Listing *after);

/* Cards (card.c) */

uint64_t card_vendor(const Card *card); /* from its id, else from its kernel module, else 0 */

uint64_t card_model_key(const Card *card);       /* equal for cards with the same chip */
bool card_is_in_display_class(const Card *card); /* also if its class is not known */
bool card_is_virtual_function(const Card *card);
bool card_uses_nvidia_module(const Card *card);

/* Whether the card is another product of a GPU vendor, such as an NPU or a crypto engine. */
bool card_is_not_gpu(const Card *card);

/* Whether a node is one card's alone, unlike /dev/kfd or /dev/nvidiactl. */
bool node_is_of_one_card(const DeviceNode *node);

/* The PCI vendor id of a GPU or an accelerator. It is 0 for other devices and for emulators. */
uint64_t device_card_vendor(const Device *device);

/* Matches devices with cards by UUID or address, and failing that by model and by count. It sets
 * `card` in each device, `is_offered` in each card, and `cards_by_address`. Call it once the report
 * has all its devices and cards. */
void report_link_cards(Arena *arena, Report *report);

const Card *report_card_at(const Report *report, const char *address); /* or NULL */

/* Indexes listings by their card, for listings_of_card. */
Map listings_by_card(Arena *arena, const Listings *listings);
const Listings *listings_of_card(const Map *by_card, const Card *card); /* may be empty */

/* Compares PCI addresses without the function, which the partitions of a card invent. */
bool listing_is_in_slot(const Listing *listing, const Card *card);

/* Names for people and inventories (names.c). All but the last are NULL where they are unknown. */

const char *device_manufacturer(const Device *device); /* in one spelling: "AMD" */
const char *card_manufacturer(const Card *card);

/* "gfx906". It rests on the driver's answers alone. */
const char *device_model_name(Arena *arena, const Device *device);

/* What it is sold as, without the manufacturer: "Radeon VII". A processor has no board. The
 * first is the driver's name for it, or else that of its card. */
const char *device_board(Arena *arena, const Device *device);
const char *driver_board(Arena *arena, const Device *device);
const char *card_board(Arena *arena, const Card *card);

/* "the AMD Radeon VII at 0000:03:00.0", or "the card at 0000:03:00.0 (AMD, amdgpu)". */
const char *card_describe(Arena *arena, const Card *card);

#endif
