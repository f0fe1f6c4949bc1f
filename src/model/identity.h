/* Telling devices apart, and telling when two are alike. */
#ifndef CLREPORT_MODEL_IDENTITY_H
#define CLREPORT_MODEL_IDENTITY_H

#include "model/report.h"

typedef struct {
    uint32_t domain, bus, device, function;
} PciAddress;

const char *pci_format(Arena *arena, PciAddress address); /* "0000:00:06.0" */
bool pci_parse(const char *text, PciAddress *address);    /* the domain may be left out */

enum { UUID_SIZE = 16, LUID_SIZE = 8 };

const char *uuid_format(Arena *arena, const uint8_t *bytes, size_t size);
bool uuid_parse(const char *text, uint8_t *bytes, size_t size);

const char *device_name(const Device *device); /* never NULL */

/* "gpu", "cpu", "accelerator", "custom" or "unknown"; the first that applies. */
const char *device_kind(const Device *device);

/* NULL when there is none, or when it is all zeros. */
const char *device_uuid(const Device *device);
const char *device_pci_address(Arena *arena, const Device *device);

/* The name in lower case, without the parts that change from driver to driver. */
const char *device_model(Arena *arena, const Device *device);

/* Equal for devices of the same model, driver and capabilities. */
uint64_t device_fingerprint(const Device *device);

/* Whether equal cards can differ in it: identity, volatile values and memory sizes. */
bool property_is_individual(const Property *property);

/* A hash of all that is not individual, which equal cards share. */
uint64_t device_shared_hash(const Device *device);

typedef struct {
    const Platform *platform;
    const Device *device;
    uint64_t fingerprint;
    uint64_t card; /* equal where two versions of one driver list the same card */
} Listing;
typedef VECTOR(Listing) Listings;

const char *platform_name(const Platform *platform); /* never NULL */

/* The PCI address, else the UUID, else NULL. */
const char *device_location(Arena *arena, const Device *device);

/* Every device, less the exact repeats that a duplicated driver lists. */
Listings report_listings(Arena *arena, const Report *report);

/* The same, with only the first listing of each card: what an inventory counts. */
Listings report_cards(Arena *arena, const Report *report);

#endif
