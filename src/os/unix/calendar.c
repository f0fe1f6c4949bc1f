#define _GNU_SOURCE 1
#include "os/calendar.h"

#include <time.h>

enum { DAY_SECONDS = 24 * 60 * 60, YEAR_ZERO = 1900 };

_Static_assert(sizeof(time_t) >= sizeof(int64_t), "time_t would end in 2038; see _TIME_BITS");

bool calendar_date(int64_t days, Date *date)
{
    struct tm parts;
    if (!gmtime_r(&(time_t){days * DAY_SECONDS}, &parts))
        return false;
    *date = (Date){(uint32_t)parts.tm_year + YEAR_ZERO, (uint32_t)parts.tm_mon + 1,
                   (uint32_t)parts.tm_mday};
    return true;
}

bool calendar_days(Date date, int64_t *days)
{
    int month = (int)date.month - 1;
    struct tm parts = {
        .tm_year = (int)date.year - YEAR_ZERO, .tm_mon = month, .tm_mday = (int)date.day};
    time_t midnight = timegm(&parts);
    *days = midnight / DAY_SECONDS;
    /* timegm carries 30 February over into March. */
    return midnight != -1 && parts.tm_mon == month;
}
