/* What a fleet is made of, and what is usual in it. */
#ifndef CLREPORT_FLEET_COMPOSITION_H
#define CLREPORT_FLEET_COMPOSITION_H

#include "fleet/card_builds.h"
#include "fleet/card_counts.h"
#include "fleet/card_usage.h"
#include "fleet/holdings.h"
#include "fleet/reach.h"
#include "fleet/rollout.h"
#include "fleet/software_poll.h"
#include "model/host_store.h"
#include "model/voting.h"
#include "policy/policy.h"

typedef VECTOR(const Host *) Hosts;

typedef struct {
    Strings hosts;
    size_t devices;
} Inventory;

typedef struct {
    const char *version;
    Inventory count;
} DriverVersion;

/* One model of card, under one platform. */
typedef struct Model Model;
struct Model {
    const char *name, *platform;
    Inventory count; /* of the cards that it stands for; each card is under one model only */
    VECTOR(DriverVersion *) versions; /* of the same; most devices first */
    DeviceCounts device_counts;       /* by every card that the platform lists */
    size_t mixed_hosts;               /* whose cards of this model differ among themselves */
    size_t probed;                    /* listings */
    Rollout rollout;
    Poll poll; /* of all its cohorts */
    Answers majority;
    const char *kind;                  /* as device_kind has it */
    uint64_t key, name_key;            /* see holdings.h */
    const Model *largest_of_same_name; /* of any board */
};

/* How a driver or a platform does across the fleet. */
typedef struct {
    size_t hosts, hosts_with_devices;
} SourceStats;

typedef struct {
    size_t hosts, hosts_with_devices, devices; /* devices are cards */
    VECTOR(Model *) models; /* most cards first, so those that stand for none are last */
    Poll everyone;
    bool are_alike; /* the user has said that the hosts are */
    Coverage coverage;
    CardUsage cards;
    CardLayouts layouts;
    SoftwarePoll software;
    Map models_by_key, versions_by_key, drivers_by_family, platform_hosts;
} Census;

/* It borrows from the hosts. Only the devices that the policy covers count. */
Census census_of(Arena *arena, const Hosts *hosts, bool are_alike, const Policy *policy);

const Model *census_model(const Census *census, const Listing *listing);
const SourceStats *census_driver(const Census *census, const Driver *driver);
/* How the platforms of this name do at listing devices of one kind. */
SourceStats census_platform(const Census *census, const char *name, const char *kind);
bool driver_yields_device(const Driver *driver, const Listings *listings);

/* Whether unlike cards under this one name are the rule, and not a fault. */
bool model_is_mixed(const Model *model);

#endif
