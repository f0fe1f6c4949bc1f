#include "collect/event_clock.h"

/* In nanoseconds. */
enum { SHORT_SPAN = 20000000, LONG_SPAN = 200000000, LONG_WAIT = 10000000 };

enum { PINGS_FOR_A_READING = 8, LAPS_TO_DISBELIEVE = 12, MAX_UNDERSTATEMENT = 10 };

#define TICK_TOLERANCE 1.02
#define SPANS_TOLERANCE 1.1

/* What the length of a tick is known to lie between. */
typedef struct {
    double least, likely, most;
} TickRange;

/* The ping that the host saw for the shortest time ties the two clocks together best. */
static bool read_clocks(Bench *bench, Lap *best)
{
    for (int i = 0; i < PINGS_FOR_A_READING; i++) {
        Lap lap;
        if (!run_ping(bench, 1, &lap))
            return false;
        if (i == 0 || lap.wait_ended - lap.queued < best->wait_ended - best->queued)
            *best = lap;
    }
    return true;
}

/* A command ends after it is queued and before the wait for it does. A busy host widens the range
 * that follows from two commands, but the true length of a tick stays inside it. */
static bool measure_tick(Bench *bench, int64_t span, TickRange *range)
{
    Lap first, last;
    if (!read_clocks(bench, &first))
        return false;
    do {
        if (!read_clocks(bench, &last))
            return false;
    } while (last.queued - first.wait_ended < span);
    double ticks = (double)(last.event_end - first.event_end);
    *range = first.event_end && last.event_end > first.event_end
                 ? (TickRange){(double)(last.queued - first.wait_ended) / ticks,
                               (double)(last.queued - first.queued) / ticks,
                               (double)(last.wait_ended - first.queued) / ticks}
                 : (TickRange){1, 1, 1};
    return true;
}

static bool allows(TickRange range, double tick, double tolerance)
{
    return range.least <= tick * tolerance && tick <= range.most * tolerance;
}

/* Two spans must agree, since a counter that wraps or is set anew spoils one. */
bool event_clock_calibrate(Bench *bench)
{
    TickRange rough, fine;
    if (!measure_tick(bench, SHORT_SPAN, &rough))
        return false;
    if (allows(rough, 1, TICK_TOLERANCE))
        return true;
    if (!measure_tick(bench, LONG_SPAN, &fine))
        return false;
    if (!allows(fine, 1, TICK_TOLERANCE) && allows(rough, fine.likely, SPANS_TOLERANCE))
        bench->tick = fine.likely;
    return true;
}

static bool is_understated(const Lap *lap, int64_t delay)
{
    int64_t wait = lap->wait_ended - lap->wait_began;
    return wait >= LONG_WAIT &&
           (double)wait > MAX_UNDERSTATEMENT * (lap->nanoseconds + (double)delay);
}

/* A busy host delays only some laps, or else delays the pings between them too. */
bool event_clock_check_lap(Bench *bench, uint32_t scale, const Lap *lap)
{
    Lap again = *lap, ping = {0};
    for (int laps = 0; is_understated(&again, ping.wait_ended - ping.queued); laps++) {
        if (laps == LAPS_TO_DISBELIEVE) {
            bench->ignores_events = true;
            break;
        }
        if (!run_floats(bench, scale, &again) || !run_ping(bench, 1, &ping))
            return false;
    }
    return true;
}
