/* A host is a machine over time. This says which host a report is of, and which of a host's reports
 * is its latest, whatever the order in which they come. */
#ifndef CLREPORT_MODEL_HOST_H
#define CLREPORT_MODEL_HOST_H

#include "model/report.h"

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

/* Whether this report is now the one to go by. Among rivals it is a fixed but arbitrary one. */
bool succession_add(Arena *arena, Succession *succession, const Report *report,
                    const Origin *origin);

/* If the claims differ, their files, sorted; otherwise none. */
Strings succession_rivals(Arena *arena, const Succession *succession);
size_t succession_superseded(const Succession *succession);

/* Whether a host's clock must be wrong: its report is from the future, and days ahead of the median
 * of the hosts' latest. All are seconds since 1970. */
bool is_misdated(int64_t taken, int64_t median, int64_t now);

#endif
