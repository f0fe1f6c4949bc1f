/* Thousands of reports in little memory. Equal values, and whole sets of them, are stored once,
 * so a device costs a few hundred bytes. Of several reports from one host the latest stays. */
#ifndef CLREPORT_MODEL_HOST_STORE_H
#define CLREPORT_MODEL_HOST_STORE_H

#include "base/map.h"
#include "model/host.h"

typedef struct PackedPlatform PackedPlatform;
typedef struct PackedCard PackedCard;

typedef struct {
    const char *name;
    Succession succession;
    /* The rest is of the report that counts. */
    const char *stem; /* as in its Origin */
    bool is_named;    /* by the report itself */
    const char *collected_at, *generator, *schema_version;
    Source source;
    Strings incomplete, messages;
    const Node **facts; /* in the order of their table */
    const Node *loader;
    Together together;
    bool knows_cards;
    Driver *drivers;
    PackedPlatform *platforms;
    PackedCard *cards;
    size_t driver_count, platform_count, card_count;
} Host;

/* Start it zeroed but for the arena, which owns all of it. */
typedef struct {
    Arena *arena;
    Map values, sets, strings, nodes, lists; /* what is stored once */
    Map hosts_by_name;
    VECTOR(Host *) hosts;
} HostStore;

/* Keeps nothing that refers to the report or its origin. */
void host_store_add(HostStore *store, const char *host_name, const Report *report,
                    const Origin *origin);

/* Keeps the contents of any report, under no name and outside the list of hosts. */
const Host *host_store_keep(HostStore *store, const Report *report);

void host_store_sort(HostStore *store); /* by name */
const Host *host_store_find(const HostStore *store, const char *host_name);

size_t host_store_superseded(const HostStore *store);

/* The host's report again, under the host's name. Its values belong to the store. */
Report *host_unpack(Arena *arena, const Host *host);

#endif
