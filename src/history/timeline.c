/* The timeline of a history: a lane for each host, with time along it. */
#include <inttypes.h>

#include "base/hash.h"
#include "base/str.h"
#include "history/internal.h"
#include "os/clock.h"

enum { MAX_TICKS = 90 };

/* Ticks are spans of seconds, or of positions if no report is dated. */
typedef struct {
    bool is_dated;
    int64_t start, width;
    size_t count;
} Axis;

/* Within one tick, a later state in this list overrides an earlier one. */
typedef enum { NO_REPORT, UNCHANGED, CHANGED, BETTER, WARNING, REGRESSION, STATE_COUNT } CellState;

typedef struct {
    CellState state;
    const Event *event;
} TickCell;

typedef struct {
    Lane lane;
    uint64_t priority;
} RankedLane;

static int64_t round_down(int64_t number, int64_t step)
{
    return number - (number % step + step) % step;
}

/* A tick is whole minutes, hours or days, and long enough for each host to have a report in it. */
static Axis axis_of_time(const History *history)
{
    int64_t first = history->period.first;
    int64_t last = MAX(history->period.last, history->timing.latest.newest);
    int64_t interval = history->timing.interval ? history->timing.interval : SECONDS_PER_DAY;
    /* Rounding may add a tick at each end, and the intervals between reports vary slightly. */
    int64_t least = MAX((last - first) / (MAX_TICKS - 2), interval - interval / 10);
    int64_t unit = least > SECONDS_PER_DAY / 2    ? SECONDS_PER_DAY
                   : least > SECONDS_PER_HOUR / 2 ? SECONDS_PER_HOUR
                                                  : SECONDS_PER_MINUTE;
    Axis axis = {
        .is_dated = true, .start = round_down(first, unit), .width = (least / unit + 1) * unit};
    axis.count = (size_t)((last - axis.start) / axis.width) + 1;
    return axis;
}

static Axis axis_of_positions(const History *history)
{
    size_t most = 1;
    for (size_t i = 0; i < history->hosts.count; i++)
        most = MAX(most, history->hosts.items[i]->records.count);
    size_t width = (most + MAX_TICKS - 1) / MAX_TICKS;
    return (Axis){.width = (int64_t)width, .count = (most + width - 1) / width};
}

static const char *label_of(Arena *arena, const Axis *axis, size_t tick)
{
    int64_t start = axis->start + (int64_t)tick * axis->width;
    if (!axis->is_dated)
        return arena_printf(arena, "report %zu", (size_t)start + 1);
    return describe_time(arena, start, axis->width % SECONDS_PER_DAY ? TO_MINUTE : TO_DAY);
}

static void set_cell(const Axis *axis, TickCell *cells, const Host *host, size_t position,
                     TickCell cell)
{
    const Record *record = &host->records.items[position];
    int64_t moment = axis->is_dated ? record->seconds : (int64_t)position;
    if (axis->is_dated && !record->is_dated)
        return;
    size_t tick = (size_t)((moment - axis->start) / axis->width);
    if (moment >= axis->start && tick < axis->count && cells[tick].state < cell.state)
        cells[tick] = cell;
}

static CellState state_of(const Event *event, const Episode *episode)
{
    const Finding *finding = &event->finding;
    if (episode->is_lasting && finding_is_unaccepted_problem(finding))
        return finding->severity == SEVERITY_REGRESSION ? REGRESSION : WARNING;
    return finding->severity == SEVERITY_IMPROVEMENT ? BETTER : CHANGED;
}

static TickCell *cells_of(const Map *by_host, const Host *host)
{
    return map_get(by_host, pointer_key(host));
}

static void add_episode(const Axis *axis, const Map *by_host, const Event *event,
                        const Episode *episode)
{
    const PreviousSlot *from = &episode->from;
    TickCell cell = {state_of(event, episode), event};
    size_t end = cell.state < WARNING      ? episode->began + 1
                 : episode->ended == NEVER ? episode->host->records.count
                                           : episode->ended;
    TickCell *cells = cells_of(by_host, episode->host), *old_cells = cells_of(by_host, from->host);
    for (size_t position = episode->began; cells && position < end; position++)
        set_cell(axis, cells, episode->host, position, cell);
    if (old_cells && from->position + 1 < from->host->records.count)
        set_cell(axis, old_cells, from->host, from->position + 1, cell);
}

static const char *note_of(Arena *arena, const Event *event)
{
    const Finding *finding = &event->finding;
    const char *subject = str_or(finding->part->device, finding->part->platform),
               *message = finding_message(arena, finding, false);
    return subject ? arena_printf(arena, "%s: %s", subject, message) : message;
}

/* Hosts are ordered by their present state, with silence as a warning, and then by their worst. */
static RankedLane lane_of(Arena *arena, const Axis *axis, const TickCell *cells, bool is_silent)
{
    static const Tone tones[STATE_COUNT] = {[UNCHANGED] = TONE_PLAIN,
                                            [CHANGED] = TONE_STRONG,
                                            [BETTER] = TONE_GOOD,
                                            [WARNING] = TONE_WARNING,
                                            [REGRESSION] = TONE_BAD};
    Lane lane = {0};
    CellState latest = NO_REPORT, worst = NO_REPORT;
    for (size_t tick = 0; tick < axis->count; tick++) {
        const TickCell *cell = &cells[tick];
        if (cell->state == NO_REPORT)
            continue;
        if (tick && cell[-1].state == cell->state && cell[-1].event == cell->event)
            lane.spans.items[lane.spans.count - 1].last = tick;
        else
            *VECTOR_PUSH(arena, lane.spans) = (Span){
                tick, tick, tones[cell->state], cell->event ? note_of(arena, cell->event) : NULL};
        latest = cell->state < WARNING ? UNCHANGED : cell->state;
        worst = MAX(worst, cell->state);
    }
    if (is_silent)
        latest = MAX(latest, WARNING);
    return (RankedLane){lane, (uint64_t)latest * STATE_COUNT + worst};
}

static int by_priority(const void *left, const void *right)
{
    const RankedLane *a = *(RankedLane *const *)left, *b = *(RankedLane *const *)right;
    return FIRST_DIFFERENCE(ORDER_OF(b->priority, a->priority),
                            str_compare(a->lane.hosts.items[0], b->lane.hosts.items[0]));
}

static void add_lanes(Arena *arena, Timeline *timeline, const History *history, const Axis *axis,
                      const Map *by_host)
{
    Map by_states = {0};
    VECTOR(RankedLane *) ranked = {0};
    for (size_t i = 0; i < history->hosts.count; i++) {
        const Host *host = history->hosts.items[i];
        const TickCell *cells = cells_of(by_host, host);
        uint64_t key = 0;
        for (size_t tick = 0; tick < axis->count; tick++)
            key = hash_number(key + cells[tick].state, (uintptr_t)cells[tick].event);
        RankedLane *lane = map_get_or_add(arena, &by_states, number_key(key), sizeof *lane);
        if (lane->lane.hosts.count == 0) {
            *lane = lane_of(arena, axis, cells,
                            host_is_silent(history->timing, host) &&
                                !host_is_retired(history->query.policy, host));
            *VECTOR_PUSH(arena, ranked) = lane;
        }
        strings_add(arena, &lane->lane.hosts, host->name);
    }
    VECTOR_SORT(ranked, by_priority);
    for (size_t i = 0; i < ranked.count; i++)
        *VECTOR_PUSH(arena, timeline->lanes) = ranked.items[i]->lane;
}

/* A label shows only a tick's start, so the page says if a tick spans several days or reports. */
static const char *describe_step(Arena *arena, const Axis *axis)
{
    int64_t steps = axis->is_dated ? axis->width / SECONDS_PER_DAY : axis->width;
    return steps > 1 ? arena_printf(arena, " A step is %" PRId64 " %s, named by the first.", steps,
                                    axis->is_dated ? "days" : "reports")
                     : "";
}

Section history_timeline(Arena *arena, const History *history)
{
    if (history->period.dated + history->period.undated == 0)
        return (Section){0};
    Axis axis = history->period.dated ? axis_of_time(history) : axis_of_positions(history);
    Section section = {
        .heading = "Hosts against time",
        .lead = arena_printf(arena,
                             "Hosts that went through the same share a lane. Where several "
                             "things were so at once, the worst is shown.%s",
                             describe_step(arena, &axis))};
    for (size_t tick = 0; tick < axis.count; tick++)
        strings_add(arena, &section.timeline.ticks, label_of(arena, &axis, tick));
    Arena scratch = {0};
    Map by_host = {0};
    for (size_t i = 0; i < history->hosts.count; i++) {
        const Host *host = history->hosts.items[i];
        TickCell *cells =
            map_get_or_add(&scratch, &by_host, pointer_key(host), axis.count * sizeof *cells);
        for (size_t position = 0; position < host->records.count; position++)
            set_cell(&axis, cells, host, position, (TickCell){.state = UNCHANGED});
    }
    for (size_t i = 0; i < history->events.list.count; i++)
        FOR_EACH (const Episode, episode, history->events.list.items[i]->episodes)
            add_episode(&axis, &by_host, history->events.list.items[i], episode);
    add_lanes(arena, &section.timeline, history, &axis, &by_host);
    arena_free(&scratch);
    return section;
}
