/* What one device says of who it is, and hashes that tell when two are alike. listing.h and
 * device_model.h draw the conclusions. */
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

#endif
