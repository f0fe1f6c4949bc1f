/* The C library's calendar ends at 1970 and 3000, so this is that of Windows, which starts in 1601.
 */
#include "os/calendar.h"

#include "os/windows/win32.h"

#define TICKS_A_DAY INT64_C(864000000000)

enum { DAYS_BEFORE_1970 = 134774, MAX_DAYS = 10000000 };

bool calendar_date(int64_t days, Date *date)
{
    if (days < -DAYS_BEFORE_1970 || days > MAX_DAYS)
        return false;
    uint64_t ticks = (uint64_t)((days + DAYS_BEFORE_1970) * TICKS_A_DAY);
    SYSTEMTIME parts;
    if (!FileTimeToSystemTime(&(FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)}, &parts))
        return false;
    *date = (Date){parts.wYear, parts.wMonth, parts.wDay};
    return true;
}

bool calendar_days(Date date, int64_t *days)
{
    SYSTEMTIME parts = {
        .wYear = (WORD)date.year, .wMonth = (WORD)date.month, .wDay = (WORD)date.day};
    FILETIME midnight;
    if (!SystemTimeToFileTime(&parts, &midnight))
        return false;
    int64_t ticks = (int64_t)midnight.dwHighDateTime << 32 | midnight.dwLowDateTime;
    *days = ticks / TICKS_A_DAY - DAYS_BEFORE_1970;
    return true;
}
