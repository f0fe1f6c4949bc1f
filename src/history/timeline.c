/* The time axis of a history's page. A span runs from one report to another, whatever lies between,
 * so reports that come a little early or late never break it. */
#include "base/str.h"
#include "history/internal.h"
#include "os/clock.h"

enum { MAX_LABELS = 7 };

static int64_t round_down(int64_t number, int64_t step)
{
    return number - (number % step + step) % step;
}

/* A step is the day, hour or minute by which the page names a report. The last report gets as many
 * steps as any other. */
static Timeline timeline_of_times(const History *history)
{
    int64_t interval = history->timing.interval ? history->timing.interval : SECONDS_PER_DAY,
            first = history->period.first, newest = history->timing.latest.newest,
            last = newest >= first ? newest : history->period.last;
    int64_t unit = interval >= SECONDS_PER_DAY * 3 / 4    ? SECONDS_PER_DAY
                   : interval >= SECONDS_PER_HOUR * 3 / 4 ? SECONDS_PER_HOUR
                                                          : SECONDS_PER_MINUTE;
    Timeline timeline = {true, round_down(first, unit), unit,
                         .interval = MAX((interval + unit / 2) / unit, 1)};
    timeline.axis.steps = (size_t)((last - timeline.start) / unit + timeline.interval);
    return timeline;
}

static Timeline timeline_of_positions(const History *history)
{
    Timeline timeline = {.unit = 1, .interval = 1};
    FOR_EACH (const Host *const, host, history->hosts)
        timeline.axis.steps = MAX(timeline.axis.steps, (*host)->records.count);
    return timeline;
}

static const char *label_of(Arena *arena, const Timeline *timeline, size_t step, size_t stride)
{
    if (!timeline->is_dated)
        return arena_printf(arena, "Report %zu", step + 1);
    int64_t moment = timeline->start + (int64_t)step * timeline->unit,
            before = moment - (int64_t)stride * timeline->unit;
    const char *time = describe_time(arena, moment, TO_MINUTE);
    /* A label has the day if that is new, and else the time. */
    if (step && *time && round_down(moment, SECONDS_PER_DAY) == round_down(before, SECONDS_PER_DAY))
        return time + TO_DAY + 1;
    return describe_short_day(arena, moment);
}

Timeline timeline_of(Arena *arena, const History *history)
{
    Timeline timeline =
        history->period.dated ? timeline_of_times(history) : timeline_of_positions(history);
    size_t steps = timeline.axis.steps, stride = (steps + MAX_LABELS - 1) / MAX_LABELS;
    /* A label needs the room of a whole stride. */
    for (size_t step = 0; steps && step + stride <= steps; step += stride)
        *VECTOR_PUSH(arena, timeline.axis.labels) =
            (AxisLabel){step, label_of(arena, &timeline, step, stride)};
    return timeline;
}

/* The step of a report, or `later` steps after it. */
static size_t step_of(const Timeline *timeline, const Host *host, size_t position, int64_t later)
{
    int64_t moment = timeline->is_dated ? host->records.items[position].seconds : (int64_t)position,
            step = round_down(moment - timeline->start, timeline->unit) / timeline->unit + later;
    return (size_t)MIN(MAX(step, 0), (int64_t)timeline->axis.steps);
}

static bool is_on_axis(const Timeline *timeline, const Host *host)
{
    return timeline->axis.steps && (host->is_dated || !timeline->is_dated);
}

void timeline_add_span(Arena *arena, const Timeline *timeline, HostNote *note, const Host *host,
                       size_t first, size_t end, Tone tone)
{
    if (!is_on_axis(timeline, host))
        return;
    size_t steps = timeline->axis.steps, from = MIN(step_of(timeline, host, first, 0), steps - 1),
           to = end == first ? from : MAX(step_of(timeline, host, end, 0), from + 1);
    *VECTOR_PUSH(arena, note->spans) = (Span){from, to, tone};
}

void timeline_add_lasting(Arena *arena, const Timeline *timeline, HostNote *note, const Host *host,
                          size_t first, bool still_reports, Tone tone)
{
    if (!is_on_axis(timeline, host))
        return;
    size_t steps = timeline->axis.steps, from = MIN(step_of(timeline, host, first, 0), steps - 1),
           to = still_reports && timeline->is_dated
                    ? steps
                    : step_of(timeline, host, host->records.count - 1, timeline->interval);
    *VECTOR_PUSH(arena, note->spans) = (Span){from, MAX(to, from + 1), tone};
}

void timeline_add_silence(Arena *arena, const Timeline *timeline, HostNote *note, const Host *host,
                          size_t last_report)
{
    size_t from = step_of(timeline, host, last_report, timeline->interval),
           to = last_report + 1 < host->records.count ? step_of(timeline, host, last_report + 1, 0)
                                                      : timeline->axis.steps;
    if (is_on_axis(timeline, host) && from < to)
        *VECTOR_PUSH(arena, note->spans) = (Span){from, to, TONE_FAINT};
}
