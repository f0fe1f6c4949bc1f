/* Devices: who each is, which listings are one physical device, and which card is behind it. */
#ifndef CLREPORT_MODEL_DEVICE_H
#define CLREPORT_MODEL_DEVICE_H

#include "model/report.h"

/* What one device says of who it is, and hashes that tell when two are alike. listing.h and
 * device_model.h draw the conclusions. */

typedef struct {
    uint32_t domain, bus, device, function;
} PciAddress;

const char *pci_format(Arena *arena, PciAddress address); /* "0000:00:06.0" */
bool pci_parse(const char *text, PciAddress *address);    /* the domain may be left out */

enum { UUID_SIZE = 16, LUID_SIZE = 8 };

const char *uuid_format(Arena *arena, const uint8_t *bytes, size_t size);
bool uuid_parse(const char *text, uint8_t *bytes, size_t size);

/* Neither is ever NULL. */
const char *device_name(const Device *device);
const char *platform_name(const Platform *platform);

/* "gpu", "cpu", "accelerator", "custom" or "unknown"; the first that applies. */
const char *device_kind(const Device *device);

/* Drivers give a UUID or an address of zeros for "none". That becomes NULL, and NULL stays so. */
const char *null_if_zeros(const char *text);
const char *device_uuid(const Device *device); /* NULL if there is none */

/* Equal for devices of the same model, driver and capabilities. */
uint64_t device_fingerprint(const Device *device);

/* Whether equal cards can differ in it: identity, volatile values and memory sizes. */
bool property_is_individual(const Property *property);

/* A hash of all that is not individual, which equal cards share. */
uint64_t device_shared_hash(const Device *device);

/* Whether the measured figures are close, or absent from both. */
bool devices_have_equal_speed(const Device *one, const Device *other);

/* A hash of what a diff judges, less memory sizes and probes. An update that changes only names and
 * version strings leaves it as it is. */
uint64_t capability_hash(const Answers *answers);

/* A model is what equal cards share, whichever release of a driver names them. Results live in the
 * arena, or in the device. */

/* Each text is in lower case, and "" where it is not known. */
typedef struct {
    const char *name;  /* without brackets, and without what drivers put around it */
    const char *chip;  /* the PCI id or the chip's name that stood in brackets */
    const char *board; /* what AMD sells it as, since its `name` is the chip's; likewise trimmed */
    uint64_t pci_id;   /* 0 where it is not known */
    bool is_redacted;  /* --anonymous took a host or a user out of the name */
} DeviceModel;

DeviceModel device_model(Arena *arena, const Device *device);

/* The device's name less what changes with each update of its driver, for people and for labels. */
const char *device_stable_name(Arena *arena, const Device *device);

/* From RDNA on, AMD's own driver counts pairs of compute units, and Mesa single ones. */
bool counts_units_in_pairs(const Answers *answers);

/* A listing is a device as one platform returns it. Listings live in the arena, and refer to the
 * report. */

typedef struct {
    const Platform *platform;
    const Device *device;
    DeviceModel model;
    /* Each is NULL unless it really tells this card from others. */
    const char *address, *unique_id;
    bool lacks_domain; /* the address starts with zeros only because the driver gave no domain */
    uint64_t fingerprint;
    /* These two are set by card.h. */
    size_t physical; /* counted from 0 in one report */
    uint64_t offer;  /* equal where platforms of one name, such as two releases, list one card */
} Listing;
typedef VECTOR(Listing) Listings;

/* The PCI address, else the UUID, else NULL. */
const char *listing_location(const Listing *listing);

/* A card is the hardware behind one or more listings. Every command counts with these. */

/* Numbers the cards. Two listings of one platform, which must stand together, are two cards. Across
 * platforms they are one by UUID or address; failing that, a vendor has as many cards of a type as
 * its fullest platform lists. */
void listings_match_devices(Arena *arena, Listings *listings);

/* Every listing, with its card, in the order of the report. */
Listings report_all_listings(Arena *arena, const Report *report);
/* The same, less the exact repeats of a duplicated driver. */
Listings report_listings(Arena *arena, const Report *report);

/* One listing for each card among these: an available one, and of those the one that says most.
 * Among all of a report's listings, each card's is at the position of its number. */
Listings listings_one_per_device(Arena *arena, const Listings *listings);
Listings report_physical_devices(Arena *arena, const Report *report);

/* Whether two listings that take one place are known to be different models. */
bool listings_differ_in_model(const Listing *before, const Listing *after);

/* Which card on the PCI bus is behind which device. */

typedef enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 } PciVendor;

/* Sets `card` in each device, `is_offered` in each card, and `cards_by_address`. Call it once a
 * report has all its devices and cards. They are matched by UUID or address, and failing that by
 * model and by count.
 */
void report_link_cards(Arena *arena, Report *report);

const Card *report_card_at(const Report *report, const char *address); /* or NULL */

/* Files listings under the card that is behind each, so that listings_of_card need not search. */
Map listings_by_card(Arena *arena, const Listings *listings);
const Listings *listings_of_card(const Map *by_card, const Card *card); /* may be empty */

/* By all of the address but the function, which the parts of a divided card make up. */
bool listing_is_in_slot(const Listing *listing, const Card *card);

const char *card_address(const Card *card); /* never NULL */
uint64_t card_vendor(const Card *card);     /* by its id, else by its module, else 0 */

/* Whether it is a GPU vendor's chip for something else, such as an NPU or a crypto engine. */
bool card_is_not_gpu(const Card *card);

/* "0000:03:00.0 (AMD, amdgpu)" */
const char *card_describe(Arena *arena, const Card *card);

/* The PCI id of a GPU's or an accelerator's vendor. It is 0 for other devices and for emulators. */
uint64_t device_card_vendor(const Device *device);

#endif
