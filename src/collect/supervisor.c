/* Runs workers and helper processes against deadlines, and captures what drivers print. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "os/clock.h"
#include "os/file.h"

enum {
    /* The time that a killed child gets to exit. One that takes longer is stuck in the kernel. */
    GRACE_MS = 250,
    MAX_DRIVER_OUTPUT_BYTES = 16 << 10,
    MAX_TRACE_BYTES = 1 << 20,
    /* Enough reads to empty a pipe, but few enough that endless output cannot delay a timeout. */
    MAX_READS_AT_ONCE = 64,
    /* A helper may have waited for a driver's lock or for room in the pipe, so it gets this long
     * for each further line, even after its deadline. */
    MIN_HELPER_WAIT_MS = 100,
    MAX_HELPER_BYTES = 1 << 20, /* beyond this, output no longer extends the deadline */
};

typedef struct {
    Job *job;
    Child *child;
    Text output;
    int64_t deadline;
    bool has_sent_records, killed;
} WorkerProcess;

struct Supervisor {
    Arena *arena;
    WorkerProcess *workers;
    size_t count;
    uint32_t timeout_ms;
    Watch *watch;
    const char *start_failure;
};

/* Returns the settings that undo these. */
static Variables apply_settings(Arena *arena, Variables settings)
{
    VECTOR_CLONE(arena, settings);
    FOR_EACH (EnvironmentVariable, setting, settings) {
        const char *former = arena_string(arena, getenv(setting->name));
        process_set_variable(setting->name, setting->value);
        setting->value = former;
    }
    return settings;
}

static bool start_process(Arena *arena, const WorkerProcess *worker)
{
    Variables former = apply_settings(arena, worker->job->settings);
    bool has_started = child_start(worker->child, WORKER_ROLE);
    int cause = errno;
    apply_settings(arena, former);
    errno = cause;
    return has_started;
}

static size_t max_output_bytes(const Job *job)
{
    return job->is_for_evidence ? MAX_TRACE_BYTES : MAX_DRIVER_OUTPUT_BYTES;
}

static void start_worker(Supervisor *supervisor, WorkerProcess *worker)
{
    worker->deadline = monotonic_ms() + supervisor->timeout_ms;
    worker->has_sent_records = worker->killed = false;
    if (!worker->child->id && !start_process(supervisor->arena, worker)) {
        supervisor->start_failure = strerror(errno);
        return;
    }
    Text input = {0};
    assignment_pack(&input, &worker->job->assignment);
    child_send_input(worker->child, &input);
    text_free(&input);
}

static void drain(WorkerProcess *worker, int *descriptor)
{
    char bytes[16 << 10];
    size_t size;
    for (int reads = 0;
         reads < MAX_READS_AT_ONCE && (size = child_read(descriptor, bytes, sizeof bytes));
         reads++) {
        worker->has_sent_records |= descriptor == &worker->child->records;
        if (descriptor == &worker->child->records)
            transcript_feed(&worker->job->transcript, bytes, size);
        else
            text_add_bytes(&worker->output, bytes,
                           MIN(size, max_output_bytes(worker->job) - worker->output.length));
    }
}

static void kill_worker(WorkerProcess *worker)
{
    child_kill(worker->child);
    worker->killed = true;
    worker->deadline = monotonic_ms() + GRACE_MS;
}

static const char *describe_start_failure(Arena *arena, const WorkerProcess *worker,
                                          ExitStatus ending)
{
    Strings lines = str_split(arena, str_or(worker->output.data, ""), "\r\n");
    return arena_printf(arena, "a second copy of clreport ended with %s%s%s",
                        exit_status_describe(arena, ending), lines.count ? ": " : "",
                        lines.count ? lines.items[0] : "");
}

/* Handles a worker that has ended or is abandoned. If that happened in a probe, a new worker runs
 * the remaining probes. */
static void finish_worker(Supervisor *supervisor, WorkerProcess *worker, ExitStatus ending)
{
    Arena *arena = supervisor->arena;
    Job *job = worker->job;
    Transcript *transcript = &job->transcript;
    bool was_probing = false;
    child_release(worker->child);
    /* A worker sends a record before it loads anything, so if none came, no driver is at fault. */
    if (!worker->has_sent_records && !worker->killed)
        supervisor->start_failure = describe_start_failure(arena, worker, ending);
    else if (transcript->corrupted)
        was_probing = transcript_abort(transcript, DRIVER_CRASHED, "a corrupted stream of answers");
    else if (worker->killed)
        was_probing = transcript_abort(
            transcript, DRIVER_TIMED_OUT,
            arena_printf(arena, "timed out after %g s", supervisor->timeout_ms / 1000.0));
    else if (!transcript->ended || ending.signal || ending.code)
        was_probing =
            transcript_abort(transcript, DRIVER_CRASHED, exit_status_describe(arena, ending));
    if (was_probing && job->assignment.task == TASK_PROBE && !watch_was_interrupted()) {
        job->assignment.resumes = true;
        job->assignment.resume_after = transcript->position;
        start_worker(supervisor, worker);
    }
}

/* Other workers wait for the loader probe, which has nothing to unload if it saw no platform. The
 * last worker need not be waited for while the kernel frees what it had, which takes up to a
 * quarter of its time. One that ran a probe is, since the next may need the memory or the card. */
static bool can_release_early(const Supervisor *supervisor, const Job *job)
{
    if (job->assignment.selection == SELECT_NONE && !job->transcript.platforms.count)
        return job->transcript.ended;
    size_t running = 0;
    for (size_t i = 0; i < supervisor->count; i++)
        running += supervisor->workers[i].child->id != 0;
    return job->transcript.unloaded && job->assignment.task == TASK_QUERY && running == 1;
}

static void poll_worker(Supervisor *supervisor, WorkerProcess *worker)
{
    const Transcript *transcript = &worker->job->transcript;
    size_t probes_before = transcript->probes_begun;
    ExitStatus ending;
    /* The exit is checked first, so that the pipes hold everything that an exited child wrote. */
    bool ended = child_has_ended(worker->child, &ending);
    drain(worker, &worker->child->records);
    drain(worker, &worker->child->output);
    if (transcript->probes_begun != probes_before && !worker->killed &&
        !worker->job->is_for_evidence)
        worker->deadline = monotonic_ms() + supervisor->timeout_ms;

    bool overdue = monotonic_ms() >= worker->deadline;
    if (ended || (worker->killed && overdue))
        finish_worker(supervisor, worker, ending);
    else if (can_release_early(supervisor, worker->job))
        finish_worker(supervisor, worker, (ExitStatus){0});
    else if (!worker->killed && (overdue || transcript->corrupted || watch_was_interrupted()))
        kill_worker(worker);
}

/* Returns false when no child is left to wait for. */
static bool wait_for_workers(const Supervisor *supervisor)
{
    int64_t deadline = INT64_MAX;
    for (size_t i = 0; i < supervisor->count; i++)
        if (supervisor->workers[i].child->id)
            deadline = MIN(deadline, supervisor->workers[i].deadline);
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
                               .workers = ARENA_ARRAY(arena, WorkerProcess, count),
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
        supervisor->workers[i] = (WorkerProcess){.job = &jobs[i], .child = &children[i]};
        if (assignment_bypasses_caches(&jobs[i].assignment))
            caches_make_folders(arena, jobs[i].assignment.cache_folders, &jobs[i].scratch);
        if (!supervisor->start_failure)
            start_worker(supervisor, &supervisor->workers[i]);
    }
    return supervisor;
}

static const char *redact_output(Arena *arena, const char *output, const KernelSources *sources)
{
    Strings options = {0};
    FOR_EACH (const KernelSource, source, *sources)
        strings_add(arena, &options, source->options);
    strings_sort_unique(&options);
    return compiler_options_redact(arena, output, strings_join_with(arena, &options, " "));
}

bool supervise_finish(Supervisor *supervisor, Error *error)
{
    Arena *arena = supervisor->arena;
    WorkerProcess *workers = supervisor->workers, *end = workers + supervisor->count;
    const char *setup_error = NULL;
    while (wait_for_workers(supervisor))
        for (WorkerProcess *worker = workers; worker < end; worker++)
            if (worker->child->id)
                poll_worker(supervisor, worker);
    for (WorkerProcess *worker = workers; worker < end; worker++) {
        Job *job = worker->job;
        FOR_EACH (const char *, folder, job->scratch)
            scratch_remove(arena, *folder);
        const char *output = utf8_repair(arena, worker->output.data, worker->output.length);
        job->output = redact_output(arena, output, &job->assignment.device_run.sources);
        job->output_was_cut = worker->output.length == max_output_bytes(job);
        text_free(&worker->output);
        transcript_finish(&job->transcript);
        setup_error = str_or(setup_error, job->transcript.setup_error);
    }
    if (supervisor->watch)
        watch_end(supervisor->watch);
    if (watch_was_interrupted())
        return FAIL(error, "interrupted");
    if (setup_error)
        return FAIL(error, "cannot query the drivers: %s", setup_error);
    return !supervisor->start_failure ||
           FAIL(error, "cannot start a process for a driver: %s", supervisor->start_failure);
}

bool supervise(Arena *arena, Job *job, uint32_t timeout_ms, Error *error)
{
    return supervise_finish(supervise_begin(arena, job, 1, timeout_ms, &NO_CHILD), error);
}

enum { LINES_AT_EACH_END = 16, MAX_LINE_BYTES = 512 };

/* A line is cut between words, since half of a password or a name would escape redaction. */
const char *shorten_line(Arena *arena, const char *line)
{
    if (strlen(line) <= MAX_LINE_BYTES)
        return line;
    int length = MAX_LINE_BYTES - (int)strlen(LEFT_OUT);
    while (length && !is_blank(line[length - 1]))
        length--;
    return arena_printf(arena, "%.*s" LEFT_OUT, length, line);
}

Strings job_messages(Arena *arena, const Job *job)
{
    Strings lines = str_split(arena, job->output, "\n"), kept = {0};
    if (job->output_was_cut && lines.count)
        lines.items[lines.count - 1] = LEFT_OUT;
    for (size_t i = 0; i < lines.count; i++) {
        if (i < LINES_AT_EACH_END || lines.count - i <= LINES_AT_EACH_END)
            strings_add(arena, &kept, shorten_line(arena, lines.items[i]));
        else if (i == LINES_AT_EACH_END)
            strings_add(arena, &kept, LEFT_OUT);
    }
    return kept;
}

Helper helper_start(const char *role, const char *input, uint32_t timeout_ms)
{
    Helper helper = {.deadline = monotonic_ms() + timeout_ms};
    Text text = {0};
    text_add(&text, str_or(input, ""));
    if (child_start(&helper.child, role))
        child_send_input(&helper.child, &text);
    text_free(&text);
    return helper;
}

/* A short write to a pipe is atomic, so lines from several threads do not mix. */
void helper_send(int descriptor, const char *pattern, ...)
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

/* Returns whether more may follow. */
static bool read_helper(Helper *helper, Text *lines)
{
    Child *child = &helper->child;
    char bytes[16 << 10];
    ExitStatus ending;
    bool has_ended = child_has_ended(child, &ending);
    child_read(&child->output, bytes, sizeof bytes);
    size_t size = child_read(&child->records, bytes, sizeof bytes);
    text_add_bytes(lines, bytes, size);
    int64_t earliest = monotonic_ms() + MIN_HELPER_WAIT_MS;
    if (size && lines->length < MAX_HELPER_BYTES)
        helper->deadline = MAX(helper->deadline, earliest);
    return size || !has_ended;
}

Strings helper_finish(Arena *arena, Helper *helper)
{
    Child *child = &helper->child;
    Text lines = {0};
    int64_t earliest = monotonic_ms() + MIN_HELPER_WAIT_MS;
    helper->deadline = MAX(helper->deadline, earliest);
    Watch *watch = child->id ? watch_begin(arena, child, 1) : NULL;
    while (watch && read_helper(helper, &lines) && monotonic_ms() < helper->deadline &&
           !watch_was_interrupted())
        if (!child_has_ended(child, &(ExitStatus){0}))
            watch_wait(watch, helper->deadline);
    child_release(child);
    if (watch)
        watch_end(watch);
    return str_split(arena, text_finish(&lines, arena), "\n");
}
