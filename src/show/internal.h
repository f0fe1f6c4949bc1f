/* A census, as census.c takes it and census_outputs.c writes it. */
#ifndef CLREPORT_SHOW_INTERNAL_H
#define CLREPORT_SHOW_INTERNAL_H

#include "show/show.h"

/* A card that is divided into several devices counts once. So does a processor, or any other device
 * whose card is not known. */
typedef struct {
    size_t cards, devices;
    Strings hosts;
} HardwareCount;

typedef struct {
    const char *platform, *version; /* the second is NULL if it is not known */
    HardwareCount count;
} CountedDriver;

/* Each name is NULL if it is not known. */
typedef struct {
    const char *manufacturer, *model, *board, *type;
    bool is_card; /* and neither a processor nor an emulator */
    HardwareCount count;
    size_t cards_of_model;         /* on whatever board */
    uint64_t memory;               /* of all its devices, in bytes */
    bool has_unknown_memory;       /* so that is only a part of it */
    VECTOR(CountedDriver) drivers; /* the commonest first */
    Map driver_positions;
} CountedModel;
typedef VECTOR(CountedModel) CountedModels;

struct HardwareCensus {
    CountedModels models; /* cards before processors, and the commonest first */
    CountedModels
        unlisted; /* cards on the bus that no platform lists; the model is their PCI ids */
    HardwareCount cards, processors;
    size_t hosts, superseded; /* the second counts reports that are not their host's latest */
    Strings retired_hosts, hosts_without_device;
    Strings uncertain_hosts; /* their reports may lack a device or a card */
    Strings silent_hosts;    /* their reports are much older than most */
    Period period;
    const Gaps *gaps;
};

#endif
