/* A listing is a device as one platform returns it. Listings live in the arena, and refer to the
 * report. */
#ifndef CLREPORT_MODEL_LISTING_H
#define CLREPORT_MODEL_LISTING_H

#include "model/device_model.h"
#include "model/identity.h"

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

Listings platform_listings(Arena *arena, const Report *report, const Platform *platform);

/* The PCI address, else the UUID, else NULL. */
const char *listing_location(const Listing *listing);

#endif
