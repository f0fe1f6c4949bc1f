/* What a fleet is made of, and what is usual in it. */
#ifndef CLREPORT_FLEET_COMPOSITION_H
#define CLREPORT_FLEET_COMPOSITION_H

#include "model/host_store.h"
#include "model/identity.h"
#include "model/voting.h"
#include "policy/policy.h"

typedef struct {
    size_t hosts, devices;
    const Host *last_host; /* so that a host is counted once */
} Headcount;

typedef struct {
    const char *version;
    Headcount count;
} DriverVersion;

/* One model of device, under one platform. */
typedef struct {
    const char *name, *platform;
    Headcount count;
    VECTOR(DriverVersion *) versions; /* most devices first */
    VECTOR(size_t) devices_by_host;
    size_t usual_devices; /* on a host that has any */
    Poll poll;
    Answers majority;
} Model;

typedef struct {
    size_t registered, working; /* hosts; working means that it yields a device */
} DriverRecord;

typedef struct {
    size_t hosts, hosts_with_devices, devices;
    VECTOR(Model *) models; /* most devices first */
    Answers common;
    Map models_by_key, versions_by_key, drivers_by_family;
} Composition;

/* It borrows from the store. Only the devices that the policy covers count. */
Composition composition_of(Arena *arena, const HostStore *store, const Policy *policy);

/* The devices that count, each card once. */
Listings counted_devices(Arena *arena, const Report *report, const Policy *policy);

const Model *composition_model(Arena *scratch, const Composition *composition,
                               const Listing *listing);
const DriverRecord *composition_driver(const Composition *composition, const Driver *driver);
bool driver_yields_device(const Driver *driver, const Listings *devices);

#endif
