/* A host's clock for LD_PRELOAD. From the mock driver's first command on, only the driver advances
 * it, so a test of --measure does not wait and does not depend on the machine's load. */
#include <stdint.h>
#include <time.h>

enum { NS_PER_SECOND = 1000000000 };

static uint64_t held; /* 0 while the clock runs by itself */

__attribute__((visibility("default"))) void mock_clock_set(uint64_t nanoseconds);

void mock_clock_set(uint64_t nanoseconds)
{
    held = nanoseconds;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (!held || clock != CLOCK_MONOTONIC)
        return timespec_get(time, TIME_UTC) ? 0 : -1;
    *time = (struct timespec){(time_t)(held / NS_PER_SECOND), (long)(held % NS_PER_SECOND)};
    return 0;
}
