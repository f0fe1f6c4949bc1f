/* A command takes a time that follows from its work, by its event and by the host's clock alike.
 * clock.c saves the wait. Faults at "speed":
 *
 *     half     arithmetic and memory run at half their speed
 *     link     a transfer runs at a quarter of its speed
 *     noisy    a command takes up to twice as long, and with "noisier" three times
 *     busy     another process has the device; with "interrupted", only after half a second
 *     shared   another process has it for a moment in each time slice
 *     frozen   every event has the times 0, 1, 2 and 3, as in early rusticl
 *
 * Faults at "clock" make events "slow" or "fast" by a factor of 42, or "skewed" by one of 1.25.
 * With "short" or "long", only their durations are wrong by 42. With "reset", the clock jumps once.
 * At "host", a wait returns "late" by up to 40 ms, or "later" by always that. */
#include "mock.h"

/* The mock has no use for most of what these functions are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

enum {
    LAUNCH_NS = 10000,
    WAKING_NS = 20000,
    LATE_NS = 40000000,
    WRONG_FACTOR = 42,
    TIME_SLICE_NS = 2000000,
    WATCHDOG_NS = 100000000,
    HALF_SECOND_NS = 500000000
};

static const double work_per_ns[] = {[FLOAT_OPERATIONS] = 60000,
                                     [DOUBLE_OPERATIONS] = 30000,
                                     [BYTES_READ] = 3000,
                                     [BYTES_SENT] = 50,
                                     [NOTHING] = 1};

static cl_ulong first_queued, worked;

static double slowness(const void *queue, Work work)
{
    static unsigned commands[NOTHING + 1];
    if (has_fault("speed", queue, work == BYTES_SENT ? "link" : "half"))
        return work == BYTES_SENT ? 4 : 2;
    double noise = has_fault("speed", queue, "noisy")     ? 1
                   : has_fault("speed", queue, "noisier") ? 2
                                                          : 0;
    return 1 + noise * (commands[work]++ % 9) / 8;
}

cl_event make_event(const void *queue, Work work, double amount)
{
    cl_int code;
    Object *event = create("event", queue, &code);
    bool is_busy = has_fault("speed", queue, "busy") ||
                   (has_fault("speed", queue, "interrupted") && worked > HALF_SECOND_NS);
    event->queued = host_time();
    first_queued = first_queued ? first_queued : event->queued;
    event->started = event->queued + (is_busy ? TIME_SLICE_NS : LAUNCH_NS);
    double duration = amount / work_per_ns[work] * slowness(queue, work);
    if (duration > TIME_SLICE_NS)
        duration *= is_busy ? 3 : has_fault("speed", queue, "shared") ? 1.15 : 1;
    event->ended = event->started + (cl_ulong)duration;
    worked += (cl_ulong)duration;
    return (cl_event)event;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    static unsigned waits;
    const Object *event = (const Object *)events[0];
    cl_ulong delay = has_fault("host", event, "late")    ? LATE_NS / 6 * (cl_ulong)(waits++ % 7)
                     : has_fault("host", event, "later") ? LATE_NS
                                                         : 0;
    wait_until(event->ended + WAKING_NS + delay);
    return event->ended - event->started > WATCHDOG_NS ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_ulong distort_time(const Object *event, cl_ulong time)
{
    cl_ulong elapsed = time - first_queued, to_end = event->ended - time;
    if (has_fault("clock", event, "slow"))
        return first_queued + elapsed / WRONG_FACTOR;
    if (has_fault("clock", event, "fast"))
        return first_queued + elapsed * WRONG_FACTOR;
    if (has_fault("clock", event, "skewed"))
        return first_queued + elapsed * 4 / 5;
    if (has_fault("clock", event, "short"))
        return event->ended - to_end / WRONG_FACTOR;
    if (has_fault("clock", event, "long"))
        return event->ended - to_end * WRONG_FACTOR;
    if (has_fault("clock", event, "reset") && event->queued - first_queued > TIME_SLICE_NS)
        return time + HALF_SECOND_NS;
    return time;
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info query, size_t room, void *time,
                               size_t *size)
{
    const Object *event = (const Object *)handle;
    *(cl_ulong *)time = has_fault("speed", event, "frozen")    ? query - CL_PROFILING_COMMAND_QUEUED
                        : query == CL_PROFILING_COMMAND_QUEUED ? distort_time(event, event->queued)
                        : query == CL_PROFILING_COMMAND_START  ? distort_time(event, event->started)
                                                               : distort_time(event, event->ended);
    return CL_SUCCESS;
}
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
