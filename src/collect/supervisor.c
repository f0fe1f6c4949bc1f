/* Runs helper processes against deadlines. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "os/clock.h"
#include "os/file.h"

enum {
    /* How long a killed child gets to disappear. One that takes longer is stuck in the kernel. */
    GRACE_MS = 250,
    MAX_DRIVER_OUTPUT_BYTES = 16 << 10,
    /* These reads empty a pipe, yet a flood cannot keep a deadline from passing. */
    MAX_READS_AT_ONCE = 64,
};

typedef struct {
    Job *job;
    Child *child;
    Text chatter;
    int64_t deadline;
    bool was_heard, killed;
} Run;

struct Supervisor {
    Arena *arena;
    Run *runs;
    size_t count;
    uint32_t timeout_ms;
    Watch *watch;
    const char *start_failure;
};

static void start(Supervisor *supervisor, Run *run)
{

    run->deadline = monotonic_ms() + supervisor->timeout_ms;
    run->was_heard = run->killed = false;
    if (!run->child->id && !child_start(run->child, WORKER_ROLE)) {
        supervisor->start_failure = strerror(errno);
        return;
    }
    Text orders = {0};
    assignment_pack(&orders, &run->job->assignment);
    child_give_orders(run->child, &orders);
    text_free(&orders);
}

static void drain(Run *run, int *descriptor)
{
    char bytes[16 << 10];
    size_t size;
    for (int reads = 0;
         reads < MAX_READS_AT_ONCE && (size = child_read(descriptor, bytes, sizeof bytes));
         reads++) {
        run->was_heard |= descriptor == &run->child->records;
        if (descriptor == &run->child->records)
            transcript_feed(&run->job->transcript, bytes, size);
        else
            text_add_bytes(&run->chatter, bytes,
                           MIN(size, MAX_DRIVER_OUTPUT_BYTES - run->chatter.length));
    }
}

static void begin_to_kill(Run *run)
{
    child_kill(run->child);
    run->killed = true;
    run->deadline = monotonic_ms() + GRACE_MS;
}

static const char *last_words(Arena *arena, const Run *run, Ending ending)
{
    Strings lines = str_split(arena, str_or(run->chatter.data, ""), "\r\n");
    return arena_printf(arena, "clreport runs itself again for that, and got %s%s%s",
                        ending_describe(arena, ending), lines.count ? ": " : "",
                        lines.count ? lines.items[0] : "");
}

/* The child is gone or given up on. If that was in a probe, a new one takes the rest. */
static void conclude(Supervisor *supervisor, Run *run, Ending ending)
{
    Job *job = run->job;
    Transcript *transcript = &job->transcript;
    bool was_probing = false;
    child_release(run->child);
    /* A worker speaks before it loads anything, so no driver is to blame for one that did not. */
    if (!run->was_heard && !run->killed)
        supervisor->start_failure = last_words(supervisor->arena, run, ending);
    else if (transcript->garbled)
        was_probing =
            transcript_break_off(transcript, DRIVER_CRASHED, "a corrupted stream of answers");
    else if (run->killed)
        was_probing = transcript_break_off(transcript, DRIVER_TIMED_OUT,
                                           arena_printf(supervisor->arena, "timed out after %g s",
                                                        supervisor->timeout_ms / 1000.0));
    else if (!transcript->ended || ending.signal || ending.code)
        was_probing = transcript_break_off(transcript, DRIVER_CRASHED,
                                           ending_describe(supervisor->arena, ending));
    if (was_probing && job->assignment.task == TASK_PROBE && !watch_was_interrupted()) {
        job->assignment.resumes = true;
        job->assignment.resume_after = transcript->position;
        start(supervisor, run);
    }
}

/* A scout that saw no platform has no driver to unload, and the drivers are waiting for it. */
static bool is_done_before_its_end(const Job *job)
{
    return job->assignment.selection == SELECT_NONE && job->transcript.ended &&
           !job->transcript.platforms.count;
}

static void attend(Supervisor *supervisor, Run *run)
{
    const Transcript *transcript = &run->job->transcript;
    size_t probes_before = transcript->probes_begun;
    Ending ending;
    /* The end is checked first, so that the pipes hold everything that an ended child wrote. */
    bool ended = child_has_ended(run->child, &ending);
    drain(run, &run->child->records);
    drain(run, &run->child->chatter);
    if (transcript->probes_begun != probes_before && !run->killed)
        run->deadline = monotonic_ms() + supervisor->timeout_ms;

    bool overdue = monotonic_ms() >= run->deadline;
    if (ended || (run->killed && overdue))
        conclude(supervisor, run, ending);
    else if (is_done_before_its_end(run->job))
        conclude(supervisor, run, (Ending){0});
    else if (!run->killed && (overdue || transcript->garbled || watch_was_interrupted()))
        begin_to_kill(run);
}

/* False when no child is left to wait for. */
static bool wait_for_news(const Supervisor *supervisor)
{
    int64_t deadline = INT64_MAX;
    for (size_t i = 0; i < supervisor->count; i++)
        if (supervisor->runs[i].child->id)
            deadline = MIN(deadline, supervisor->runs[i].deadline);
    if (deadline != INT64_MAX)
        watch_wait(supervisor->watch, deadline);
    return deadline != INT64_MAX;
}

Supervisor *supervise_begin(Arena *arena, Job *jobs, size_t count, uint32_t timeout_ms,
                            Child *standby)
{
    Child *children = ARENA_ARRAY(arena, Child, count);
    Supervisor *supervisor = ARENA_NEW(arena, Supervisor);
    *supervisor = (Supervisor){.arena = arena,
                               .runs = ARENA_ARRAY(arena, Run, count),
                               .count = count,
                               .timeout_ms = timeout_ms,
                               .watch = watch_begin(arena, children, count)};
    if (!supervisor->watch) {
        supervisor->start_failure = strerror(errno);
    } else if (count) {
        children[0] = *standby;
        *standby = NO_CHILD;
    }
    for (size_t i = 0; i < count; i++) {
        transcript_init(&jobs[i].transcript, arena);
        supervisor->runs[i] = (Run){.job = &jobs[i], .child = &children[i]};
        if (assignment_bypasses_caches(&jobs[i].assignment))
            jobs[i].assignment.cache_folders = caches_make_folders(arena, &jobs[i].scratch);
        if (!supervisor->start_failure)
            start(supervisor, &supervisor->runs[i]);
    }
    return supervisor;
}

bool supervise_finish(Supervisor *supervisor, Error *error)
{
    Run *runs = supervisor->runs, *end = runs + supervisor->count;
    const char *obstacle = NULL;
    while (wait_for_news(supervisor))
        for (Run *run = runs; run < end; run++)
            if (run->child->id)
                attend(supervisor, run);
    for (Run *run = runs; run < end; run++) {
        FOR_EACH (const char *, folder, run->job->scratch)
            scratch_remove(supervisor->arena, *folder);
        run->job->chatter = compiler_options_hide(
            supervisor->arena,
            utf8_repair(supervisor->arena, run->chatter.data, run->chatter.length),
            run->job->assignment.visit.sources.options);
        run->job->chatter_was_cut = run->chatter.length == MAX_DRIVER_OUTPUT_BYTES;
        text_free(&run->chatter);
        transcript_finish(&run->job->transcript);
        obstacle = str_or(obstacle, run->job->transcript.obstacle);
    }
    if (supervisor->watch)
        watch_end(supervisor->watch);
    if (watch_was_interrupted())
        return FAIL(error, "interrupted");
    if (obstacle)
        return FAIL(error, "cannot ask the drivers: %s", obstacle);
    return !supervisor->start_failure ||
           FAIL(error, "cannot start a process for a driver: %s", supervisor->start_failure);
}

bool supervise(Arena *arena, Job *jobs, size_t count, uint32_t timeout_ms, Error *error)
{
    return supervise_finish(supervise_begin(arena, jobs, count, timeout_ms, &NO_CHILD), error);
}

enum { HELPER_TIMEOUT_MS = 1000 };

/* The child may have waited for a lock that a driver held until now, or for room in the pipe. */
enum { LAST_CHANCE_MS = 100 };

Helper errand_start(const char *role, const char *orders)
{
    Helper errand = {.deadline = monotonic_ms() + HELPER_TIMEOUT_MS};
    Text text = {0};
    text_add(&text, str_or(orders, ""));
    if (child_start(&errand.child, role))
        child_give_orders(&errand.child, &text);
    text_free(&text);
    return errand;
}

/* A pipe keeps a short write in one piece, so lines from several threads do not mix. */
void errand_tell(int descriptor, const char *pattern, ...)
{
    Text line = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_vprintf(&line, pattern, arguments);
    va_end(arguments);
    text_add_char(&line, '\n');
    file_write_all(descriptor, line.data, line.length);
    text_free(&line);
}

/* Whether there may be more to hear. */
static bool hear(Child *child, Text *told)
{
    char bytes[16 << 10];
    Ending ending;
    bool has_ended = child_has_ended(child, &ending);
    child_read(&child->chatter, bytes, sizeof bytes);
    size_t size = child_read(&child->records, bytes, sizeof bytes);
    text_add_bytes(told, bytes, size);
    return size || !has_ended;
}

Strings errand_finish(Arena *arena, Helper *errand)
{
    Child *child = &errand->child;
    Text told = {0};
    int64_t last_chance = monotonic_ms() + LAST_CHANCE_MS;
    int64_t deadline = MAX(errand->deadline, last_chance);
    Watch *watch = child->id ? watch_begin(arena, child, 1) : NULL;
    while (watch && hear(child, &told) && monotonic_ms() < deadline && !watch_was_interrupted())
        if (!child_has_ended(child, &(Ending){0}))
            watch_wait(watch, deadline);
    child_release(child);
    if (watch)
        watch_end(watch);
    return str_split(arena, text_finish(&told, arena), "\n");
}

enum { LINES_AT_EACH_END = 16, MAX_LINE_BYTES = 512 };

/* It is cut between words, since half of a password or a name would not be recognised as one. */
static const char *shorten(Arena *arena, const char *line)
{
    if (strlen(line) <= MAX_LINE_BYTES)
        return line;
    int length = MAX_LINE_BYTES - (int)strlen(LEFT_OUT);
    while (length && !is_blank(line[length - 1]))
        length--;
    return arena_printf(arena, "%.*s" LEFT_OUT, length, line);
}

Strings messages_of(Arena *arena, const Job *job)
{
    Strings lines = str_split(arena, job->chatter, "\n"), kept = {0};
    if (job->chatter_was_cut && lines.count)
        lines.items[lines.count - 1] = LEFT_OUT;
    for (size_t i = 0; i < lines.count; i++) {
        if (i < LINES_AT_EACH_END || lines.count - i <= LINES_AT_EACH_END)
            strings_add(arena, &kept, shorten(arena, lines.items[i]));
        else if (i == LINES_AT_EACH_END)
            strings_add(arena, &kept, LEFT_OUT);
    }
    return kept;
}
