/* The reports of many hosts. */
#ifndef CLREPORT_MODEL_STORE_H
#define CLREPORT_MODEL_STORE_H

#include "model/report.h"

/* A host is a machine over time. This says which host a report is of, and which of a host's reports
 * is its latest, whatever the order in which they come. */

/* Where a report was found. */
typedef struct {
    const char *file; /* for messages */
    const char *stem; /* the absolute path without its ending; NULL in a stream */
    const char *host; /* made from the path, for a report that names none */
} Origin;

bool report_names_host(const Report *report);
const char *host_name_of(const Report *report, const Origin *origin);

typedef struct {
    const char *file, *collected_at;
    uint64_t contents; /* differs if the reports disagree */
    uint64_t details;  /* also differs for volatile values, logs and the program that wrote it */
} Claim;

/* The reports of one host that could be its latest: the undated ones, and those with the last time.
 * Start it zeroed. */
typedef struct {
    VECTOR(Claim) claims;
    Claim chosen;
    size_t reports;
} Succession;

/* If the claims differ, their files, sorted; otherwise none. */
Strings succession_rivals(Arena *arena, const Succession *succession);
size_t succession_superseded(const Succession *succession);

/* Whether a host's clock must be wrong: its report is from the future, and days ahead of the median
 * of the hosts' latest. All are seconds since 1970. */
bool is_misdated(int64_t taken, int64_t median, int64_t now);

/* Thousands of reports in little memory. Equal values, and whole sets of them, are stored once,
 * so a device costs a few hundred bytes. Of several reports from one host the latest stays. */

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
