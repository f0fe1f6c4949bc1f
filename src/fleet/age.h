/* When a fleet's reports were taken, and which are too old to go by. */
#ifndef CLREPORT_FLEET_AGE_H
#define CLREPORT_FLEET_AGE_H

#include "model/host_store.h"
#include "policy/policy.h"

typedef struct {
    const char *oldest, *median, *newest; /* NULL if no report has a date */
    size_t undated;
} Period;

Period period_of(const HostStore *store);

/* "from 2026-12-01 02:00 to 2026-12-14 02:29 UTC" */
const char *period_describe(Arena *arena, Period period);

typedef struct {
    int64_t now;
    uint32_t max_age_seconds; /* 0 for no limit */
} AgeLimit;

/* Adds a finding if the report is too old. Without a limit, one that lags is only noted. */
void judge_age(Arena *arena, const Report *report, AgeLimit limit, Period fleet, Findings *findings,
               Gaps *gaps);

/* A report from the future would hide its host's later ones. */
void judge_clock(Arena *arena, const Host *host, int64_t now, Period fleet, Gaps *gaps);

#endif
