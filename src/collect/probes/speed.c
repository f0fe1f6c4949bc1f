/* The probe of --measure: it sizes each workload to the device, samples it, and notices a GPU that
 * another process is using. */
#include <stdlib.h>

#include "collect/probes/internal.h"

/* Checks the times of a driver's events against the host's clock. Each function is false only if a
 * workload failed. */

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

/* Sets the bench's `tick` if the events do not count nanoseconds. Two spans must agree, since a
 * counter that wraps or is set anew spoils one. */
static bool event_clock_calibrate(Bench *bench)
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

/* Sets `ignores_events` if laps like this one of run_floats take far longer than they say. A busy
 * host delays only some laps, or else delays the pings between them too. */
static bool event_clock_check_lap(Bench *bench, uint32_t scale, const Lap *lap)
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

/* In nanoseconds. A lap takes at most twice its goal, far from any watchdog. */
#define GPU_LAP 6e6
#define CPU_LAP 20e6
#define WARM_UP 400e6 /* consumer cards take that long to raise their clocks */

/* A GPU that is shared gives figures that are low but steady. It serves each process for about 2
 * ms, so a heavy user makes launches wait, and a light one interrupts long laps but not brief ones.
 */
#define SLOW_PING 1e6
#define MAX_STRETCH 1.05
enum { BRIEF_LAPS_IN_A_LAP = 16 };

enum { SAMPLES = 9, PINGS = 33 };

typedef struct {
    Bench bench;
    bool is_busy;
} Meter;

/* In the units of a Value. */
typedef struct {
    double items[PINGS];
    size_t count;
} Samples;

typedef struct {
    Workload run;
    PropertyId id;
    bool is_linear; /* a part of the work takes its part of the time, since no cache helps */
} Figure;

static const Figure figures[] = {
    {run_floats, DEEP_measured_fp32, true},
    {run_doubles, DEEP_measured_fp64, true},
    {run_stream, DEEP_measured_memory_bandwidth, false},
    {run_transfer, DEEP_measured_transfer_bandwidth, false},
    {run_ping, DEEP_measured_launch_latency, false},
};

static int by_size(const void *left, const void *right)
{
    return ORDER_OF(*(const double *)left, *(const double *)right);
}

/* It keeps them sorted. */
static bool add_sample(Meter *meter, Workload run, uint32_t scale, Samples *samples)
{
    Lap lap;
    if (!run(&meter->bench, scale, &lap))
        return false;
    samples->items[samples->count++] =
        run == run_ping ? lap.nanoseconds : lap.amount / lap.nanoseconds * THOUSANDTHS;
    qsort(samples->items, samples->count, sizeof *samples->items, by_size);
    return true;
}

static double quantile(const Samples *samples, size_t eighths)
{
    return samples->items[(samples->count - 1) * eighths / 8];
}

/* The median to four digits, and the range of the middle three quarters. */
static MeasurementRecord summarise(const Samples *samples)
{
    double median = quantile(samples, 4), range = quantile(samples, 7) - quantile(samples, 1);
    uint64_t step = 1;
    while (median / (double)step >= 1e4)
        step *= 10;
    return (MeasurementRecord){(uint64_t)(median / (double)step + 0.5) * step,
                               (uint64_t)(range / median * WHOLE_SPREAD + 0.5)};
}

/* A processor is always shared, and its figures are judged accordingly. */
static bool is_idle(Meter *meter, bool has_sign, const char *sign)
{
    Trial *trial = meter->bench.trial;
    meter->is_busy = has_sign && !meter->bench.is_cpu;
    if (meter->is_busy)
        trial->message =
            arena_printf(trial->arena, "another process is using the device: %s", sign);
    return !meter->is_busy;
}

static bool launches_are_prompt(Meter *meter, const Samples *pings)
{
    return is_idle(meter, quantile(pings, 6) >= SLOW_PING, "launches wait for over 1 ms");
}

static bool laps_are_whole(Meter *meter, const Samples *rates, const Samples *brief_rates)
{
    return is_idle(
        meter, brief_rates->count && quantile(rates, 8) * MAX_STRETCH < quantile(brief_rates, 4),
        "long kernels are interrupted");
}

static bool starts_idle(Meter *meter)
{
    Samples pings = {0};
    while (pings.count < PINGS)
        if (!add_sample(meter, run_ping, 1, &pings))
            return false;
    return launches_are_prompt(meter, &pings);
}

/* Doubles the work until a lap is long enough twice in a row: once may be a compiler's doing. */
static bool find_scale(Meter *meter, Workload run, uint32_t *scale)
{
    double goal = meter->bench.is_cpu ? CPU_LAP : GPU_LAP;
    bool was_long = false;
    for (*scale = 1;; *scale *= was_long ? 1 : 2) {
        Lap lap;
        if (!run(&meter->bench, *scale, &lap))
            return false;
        bool ignored_events = meter->bench.ignores_events;
        if (run == run_floats && !event_clock_check_lap(&meter->bench, *scale, &lap))
            return false;
        if (meter->bench.ignores_events != ignored_events)
            return find_scale(meter, run, scale);
        if (lap.is_largest || (was_long && lap.nanoseconds >= goal))
            return true;
        was_long = lap.nanoseconds >= goal;
    }
}

static bool warm_up(Meter *meter)
{
    uint32_t scale;
    Lap lap;
    double spent = 0;
    if (!find_scale(meter, run_floats, &scale))
        return false;
    while (spent < WARM_UP) {
        if (!run_floats(&meter->bench, scale, &lap))
            return false;
        spent += MAX(lap.nanoseconds, GPU_LAP);
    }
    return true;
}

/* The signs of another process are looked for throughout, since it may start at any time. */
static bool measure(Meter *meter, const Figure *figure)
{
    Samples samples = {0}, brief = {0}, pings = {0};
    uint32_t scale;
    if (!find_scale(meter, figure->run, &scale))
        return false;
    uint32_t brief_scale = figure->is_linear ? scale / BRIEF_LAPS_IN_A_LAP : 0;
    while (samples.count < (figure->run == run_ping ? PINGS : SAMPLES))
        if (!add_sample(meter, figure->run, scale, &samples) ||
            !add_sample(meter, run_ping, 1, &pings) ||
            (brief_scale && !add_sample(meter, figure->run, brief_scale, &brief)))
            return false;
    MeasurementRecord result = summarise(&samples);
    channel_send(meter->bench.trial->channel, RECORD_ANSWER, figure->id, 0, &result, sizeof result);
    return launches_are_prompt(meter, &pings) && laps_are_whole(meter, &samples, &brief);
}

/* A busy device is left before it is asked for memory that its user may need. */
static bool measure_all(Meter *meter, Trial *trial, bool with_fp64)
{
    if (!bench_open(&meter->bench, trial, with_fp64) || !event_clock_calibrate(&meter->bench) ||
        !starts_idle(meter) || !bench_stock(&meter->bench) ||
        (!meter->bench.is_cpu && !warm_up(meter)))
        return false;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if ((with_fp64 || figures[i].id != DEEP_measured_fp64) && !measure(meter, &figures[i]))
            return false;
    return true;
}

void probe_speed(Trial *trial, bool with_fp64)
{
    Meter meter = {0};
    channel_send_text(trial->channel, RECORD_PROBING, DEEP_probe_speed, NULL);
    bool has_passed = measure_all(&meter, trial, with_fp64);
    bench_close(&meter.bench);
    trial_conclude(trial, has_passed ? PROBE_PASSED : meter.is_busy ? PROBE_SKIPPED : PROBE_FAILED);
}
