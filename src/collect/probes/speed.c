/* The probe of --measure: it sizes each workload to the device, samples it, and notices a GPU that
 * another process is using. */
#include <stdlib.h>

#include "collect/probes/internal.h"

/* In nanoseconds. */
enum { SHORT_SPAN = 20000000, LONG_SPAN = 200000000, LONG_WAIT = 10000000 };

enum { PINGS_PER_READING = 8, UNDERSTATED_RUNS_NEEDED = 12, MAX_UNDERSTATEMENT = 10 };

#define TICK_TOLERANCE 1.02
#define SPANS_TOLERANCE 1.1

/* Bounds on the length of one tick of the event clock, in nanoseconds. */
typedef struct {
    double min, estimate, max;
} TickRange;

/* The ping with the shortest round trip relates the host's clock to the event clock best. */
static bool read_clocks(Bench *bench, Timing *best)
{
    for (int i = 0; i < PINGS_PER_READING; i++) {
        Timing timing;
        if (!run_ping(bench, 1, &timing))
            return false;
        if (i == 0 || timing.wait_ended - timing.queued < best->wait_ended - best->queued)
            *best = timing;
    }
    return true;
}

/* A command ends after it is queued and before the wait for it does. A busy host widens the range
 * that follows from two commands, but the true length of a tick stays inside it. */
static bool measure_tick(Bench *bench, int64_t span, TickRange *range)
{
    Timing first, last;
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
    return range.min <= tick * tolerance && tick <= range.max * tolerance;
}

/* Sets `tick` if the events do not count nanoseconds. Two spans must agree, since a counter that
 * wraps or is reset spoils one. */
static bool calibrate_event_clock(Bench *bench)
{
    TickRange rough, fine;
    if (!measure_tick(bench, SHORT_SPAN, &rough))
        return false;
    if (allows(rough, 1, TICK_TOLERANCE))
        return true;
    if (!measure_tick(bench, LONG_SPAN, &fine))
        return false;
    if (!allows(fine, 1, TICK_TOLERANCE) && allows(rough, fine.estimate, SPANS_TOLERANCE))
        bench->tick = fine.estimate;
    return true;
}

static bool is_understated(const Timing *timing, int64_t delay)
{
    int64_t wait = timing->wait_ended - timing->wait_began;
    return wait >= LONG_WAIT &&
           (double)wait > MAX_UNDERSTATEMENT * (timing->nanoseconds + (double)delay);
}

/* Sets `ignores_events` if runs of run_floats take far longer than their events say. A busy host
 * does not trigger this, since it delays only some runs, or else the pings between them too. */
static bool check_event_durations(Bench *bench, uint32_t scale, const Timing *timing)
{
    Timing again = *timing, ping = {0};
    for (int runs = 0; is_understated(&again, ping.wait_ended - ping.queued); runs++) {
        if (runs == UNDERSTATED_RUNS_NEEDED) {
            bench->ignores_events = true;
            break;
        }
        if (!run_floats(bench, scale, &again) || !run_ping(bench, 1, &ping))
            return false;
    }
    return true;
}

/* Target durations in nanoseconds. A run takes at most twice as long, far below any watchdog. */
#define GPU_RUN 6e6
#define CPU_RUN 20e6
#define WARM_UP 400e6 /* consumer cards take that long to raise their clocks */

/* A shared GPU gives figures that are low but steady. It serves each process for about 2 ms, so a
 * heavy user delays launches, and a light one interrupts long runs but not brief ones. */
#define SLOW_PING 1e6
#define MAX_STRETCH 1.05
enum { BRIEF_RUN_DIVISOR = 16 };

enum { SAMPLES = 9, PINGS = 33 };

/* In the units of a Value. */
typedef struct {
    double items[PINGS];
    size_t count;
} Samples;

typedef struct {
    Workload run;
    PropertyId id;
    bool is_linear; /* the time is proportional to the work, since no cache helps */
} Figure;

static const Figure figures[] = {
    {run_floats, DEEP_measured_fp32, true},
    {run_doubles, DEEP_measured_fp64, true},
    {run_stream, DEEP_measured_memory_bandwidth, false},
    {run_transfer, DEEP_measured_transfer_bandwidth, false},
    {run_ping, DEEP_measured_launch_latency, false},
};

static int compare_doubles(const void *left, const void *right)
{
    return ORDER_OF(*(const double *)left, *(const double *)right);
}

/* Runs the workload once, and keeps the samples sorted. */
static bool add_sample(Bench *bench, Workload run, uint32_t scale, Samples *samples)
{
    Timing timing;
    if (!run(bench, scale, &timing))
        return false;
    samples->items[samples->count++] =
        run == run_ping ? timing.nanoseconds : timing.amount / timing.nanoseconds * THOUSANDTHS;
    qsort(samples->items, samples->count, sizeof *samples->items, compare_doubles);
    return true;
}

static double quantile(const Samples *samples, size_t eighths)
{
    return samples->items[(samples->count - 1) * eighths / 8];
}

/* Returns the median to four digits, and the range of the middle three quarters. */
static MeasurementRecord summarise(const Samples *samples)
{
    double median = quantile(samples, 4), range = quantile(samples, 7) - quantile(samples, 1);
    uint64_t step = 1;
    while (median / (double)step >= 1e4)
        step *= 10;
    return (MeasurementRecord){(uint64_t)(median / (double)step + 0.5) * step,
                               (uint64_t)(range / median * WHOLE_SPREAD + 0.5)};
}

/* A CPU never counts as busy: it is always shared, and its figures are judged accordingly. */
static bool check_idle(Bench *bench, bool has_evidence, const char *evidence)
{
    Probe *probe = bench->probe;
    bench->is_busy = has_evidence && !bench->is_cpu;
    if (bench->is_busy)
        probe->message =
            arena_printf(probe->arena, "another process is using the device: %s", evidence);
    return !bench->is_busy;
}

static bool launches_are_prompt(Bench *bench, const Samples *pings)
{
    return check_idle(bench, quantile(pings, 6) >= SLOW_PING, "launches wait for over 1 ms");
}

static bool runs_are_uninterrupted(Bench *bench, const Samples *rates, const Samples *brief_rates)
{
    return check_idle(
        bench, brief_rates->count && quantile(rates, 8) * MAX_STRETCH < quantile(brief_rates, 4),
        "long kernels are interrupted");
}

static bool starts_idle(Bench *bench)
{
    Samples pings = {0};
    while (pings.count < PINGS)
        if (!add_sample(bench, run_ping, 1, &pings))
            return false;
    return launches_are_prompt(bench, &pings);
}

/* Doubles the work until two runs in a row are long enough, since one may include compilation. */
static bool find_scale(Bench *bench, Workload run, uint32_t *scale)
{
    double goal = bench->is_cpu ? CPU_RUN : GPU_RUN;
    bool was_long = false;
    for (*scale = 1;; *scale *= was_long ? 1 : 2) {
        Timing timing;
        if (!run(bench, *scale, &timing))
            return false;
        bool ignored_events = bench->ignores_events;
        if (run == run_floats && !check_event_durations(bench, *scale, &timing))
            return false;
        if (bench->ignores_events != ignored_events)
            return find_scale(bench, run, scale);
        if (timing.is_max_scale || (was_long && timing.nanoseconds >= goal))
            return true;
        was_long = timing.nanoseconds >= goal;
    }
}

static bool warm_up(Bench *bench)
{
    uint32_t scale;
    Timing timing;
    double spent = 0;
    if (!find_scale(bench, run_floats, &scale))
        return false;
    while (spent < WARM_UP) {
        if (!run_floats(bench, scale, &timing))
            return false;
        spent += MAX(timing.nanoseconds, GPU_RUN);
    }
    return true;
}

/* Each measurement checks for another process again, since one may start at any time. */
static bool measure(Bench *bench, const Figure *figure)
{
    Samples samples = {0}, brief = {0}, pings = {0};
    uint32_t scale;
    if (!find_scale(bench, figure->run, &scale))
        return false;
    uint32_t brief_scale = figure->is_linear ? scale / BRIEF_RUN_DIVISOR : 0;
    while (samples.count < (figure->run == run_ping ? PINGS : SAMPLES))
        if (!add_sample(bench, figure->run, scale, &samples) ||
            !add_sample(bench, run_ping, 1, &pings) ||
            (brief_scale && !add_sample(bench, figure->run, brief_scale, &brief)))
            return false;
    MeasurementRecord result = summarise(&samples);
    channel_send(bench->probe->channel, RECORD_ANSWER, figure->id, 0, &result, sizeof result);
    return launches_are_prompt(bench, &pings) && runs_are_uninterrupted(bench, &samples, &brief);
}

/* The check for a busy device comes before allocating memory that the other process may need. */
static bool measure_all(Bench *bench, Probe *probe, bool with_fp64)
{
    if (!bench_open(bench, probe, with_fp64) || !calibrate_event_clock(bench) ||
        !starts_idle(bench) || !bench_allocate(bench) || (!bench->is_cpu && !warm_up(bench)))
        return false;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if ((with_fp64 || figures[i].id != DEEP_measured_fp64) && !measure(bench, &figures[i]))
            return false;
    return true;
}

void probe_speed(Probe *probe, bool with_fp64)
{
    Bench bench = {0};
    channel_send_text(probe->channel, RECORD_PROBING, DEEP_probe_speed, NULL);
    bool has_passed = measure_all(&bench, probe, with_fp64);
    bench_close(&bench);
    probe_finish(probe, has_passed ? PROBE_PASSED : bench.is_busy ? PROBE_SKIPPED : PROBE_FAILED);
}
