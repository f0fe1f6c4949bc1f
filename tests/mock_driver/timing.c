/* The mock's own clock, which only its commands advance. Faults at "speed":
 *
 *     half     arithmetic and memory run at half their speed
 *     link     a transfer runs at a quarter of its speed
 *     noisy    a command takes up to twice as long, and with "noisier" three times
 *     busy     another process has the device; with "interrupted", only after half a second
 *     shared   another process has it for a moment in each time slice
 *     frozen   every event has the times 0, 1, 2 and 3, as in early rusticl */
#include "mock.h"

/* The mock has no use for most of what these functions are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

enum {
    LAUNCH_NS = 10000,
    TIME_SLICE_NS = 2000000,
    WATCHDOG_NS = 100000000,
    HALF_A_SECOND = 500000000
};

static const double in_a_nanosecond[] = {[FLOAT_OPERATIONS] = 60000,
                                         [DOUBLE_OPERATIONS] = 30000,
                                         [BYTES_READ] = 3000,
                                         [BYTES_SENT] = 50,
                                         [NOTHING] = 1};

static cl_ulong now = 1;

static double slowness(const void *queue, Work work)
{
    static unsigned commands[NOTHING + 1];
    if (strikes("speed", queue, work == BYTES_SENT ? "link" : "half"))
        return work == BYTES_SENT ? 4 : 2;
    double noise = strikes("speed", queue, "noisy")     ? 1
                   : strikes("speed", queue, "noisier") ? 2
                                                        : 0;
    return 1 + noise * (commands[work]++ % 9) / 8;
}

cl_event perform(const void *queue, Work work, double amount)
{
    cl_int code;
    Object *event = create("event", queue, &code);
    bool is_busy = strikes("speed", queue, "busy") ||
                   (strikes("speed", queue, "interrupted") && now > HALF_A_SECOND);
    event->queued = now;
    event->started = now += is_busy ? TIME_SLICE_NS : LAUNCH_NS;
    double duration = amount / in_a_nanosecond[work] * slowness(queue, work);
    if (duration > TIME_SLICE_NS)
        duration *= is_busy ? 3 : strikes("speed", queue, "shared") ? 1.15 : 1;
    event->ended = now += (cl_ulong)duration;
    return (cl_event)event;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    const Object *event = (const Object *)events[0];
    return event->ended - event->started > WATCHDOG_NS ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info query, size_t room, void *time,
                               size_t *size)
{
    const Object *event = (const Object *)handle;
    *(cl_ulong *)time = strikes("speed", event, "frozen")      ? query - CL_PROFILING_COMMAND_QUEUED
                        : query == CL_PROFILING_COMMAND_QUEUED ? event->queued
                        : query == CL_PROFILING_COMMAND_START  ? event->started
                                                               : event->ended;
    return CL_SUCCESS;
}
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
