/* The system's calendar, in UTC. */
#ifndef CLREPORT_OS_CALENDAR_H
#define CLREPORT_OS_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t year, month, day; /* as people count them */
} Date;

/* Both fail beyond the years that the system knows. `days` counts from 1970-01-01. */
bool calendar_date(int64_t days, Date *date);
bool calendar_days(Date date, int64_t *days); /* fails, too, if there is no such day */

#endif
