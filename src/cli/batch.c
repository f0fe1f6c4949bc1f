/* Reads many inputs in several threads. */
#include <string.h>

#include "base/str.h"
#include "cli/cli.h"
#include "history/history.h"
#include "os/thread.h"

enum { MAX_THREADS = 4 };

typedef struct {
    Arena *arena;
    Batch *batch;

    Mutex input_lock; /* guards the next four */
    InputFiles files;
    size_t next_file, jobs_started;
    Stream stream;
    size_t streamed;

    Mutex output_lock; /* guards the rest, and all that `take` touches */
    Condition job_finished;
    size_t jobs_finished;
    Progress progress;
    _Atomic bool stopped;
} InputQueue;

/* One input, which one thread reads and parses. */
typedef struct {
    Arena scratch;
    Text bytes;
    size_t number;
    const char *path; /* NULL if the bytes came from the stream */
    Origin origin;
    bool has_failed;
    Error error;
    Lines not_understood;
    const Report *report;
} Job;

static bool next_from_stream(InputQueue *queue, Job *job)
{
    StreamStatus status = stream_next(&queue->stream, &job->bytes, &job->error);
    if (status == STREAM_END)
        return false;
    job->has_failed = status == STREAM_FAILED;
    job->origin.file =
        arena_printf(&job->scratch, "standard input (report %zu)", ++queue->streamed);
    job->origin.host = arena_printf(&job->scratch, "stdin-%zu", queue->streamed);
    return true;
}

static void start_file(const InputFile *file, Job *job)
{
    job->path = file->path;
    job->origin = file->origin;
    job->has_failed = file->listing_error != 0;
    if (job->has_failed)
        error_set(&job->error, (Place){0}, "cannot list the folder: %s",
                  strerror(file->listing_error));
}

static bool next_job(InputQueue *queue, Job *job)
{
    bool has_job = false;
    mutex_lock(&queue->input_lock);
    while (!has_job && !queue->stopped && queue->next_file < queue->files.count) {
        const InputFile *file = &queue->files.items[queue->next_file];
        bool is_stream = str_equal(file->path, "-");
        has_job = !is_stream || next_from_stream(queue, job);
        if (!is_stream)
            start_file(file, job);
        queue->next_file += !is_stream || !has_job;
    }
    job->number = queue->jobs_started;
    queue->jobs_started += has_job;
    mutex_unlock(&queue->input_lock);
    return has_job;
}

void batch_skip(Arena *arena, Gaps *gaps, const char *why)
{
    gaps_add(arena, gaps, GAP_INPUT_UNREADABLE, why);
    print_message("%s; skipped", why);
}

static void deliver(InputQueue *queue, Job *job)
{
    Batch *batch = queue->batch;
    const Report *report = job->report;
    if (!report || job->not_understood.count || report->incomplete.count)
        progress_hide(&queue->progress);
    if (!report) {
        if (batch->skip)
            batch->skip(batch->context, &job->origin, &job->error);
        batch_skip(queue->arena, batch->gaps,
                   error_describe(queue->arena, job->origin.file, &job->error));
        return;
    }
    print_import_notes(job->origin.file, report, &job->not_understood, false);

    if (!batch->take(batch->context, &job->scratch, report, &job->origin))
        queue->stopped = true;
    batch->taken++;
    progress_update(&queue->progress, job->number + 1);
}

static void *run_worker(void *shared)
{
    InputQueue *queue = shared;
    Job job = {0};
    JsonCache cache = {0};
    while (next_job(queue, &job)) {
        if (!job.has_failed && (!job.path || file_read(job.path, &job.bytes, &job.error)))
            job.report =
                input_parse_next(&cache, &job.scratch, &job.bytes, &job.not_understood, &job.error);

        mutex_lock(&queue->output_lock);
        while (queue->jobs_finished != job.number)
            condition_wait(&queue->job_finished, &queue->output_lock);
        if (!queue->stopped)
            deliver(queue, &job);
        queue->jobs_finished++;
        condition_wake_all(&queue->job_finished);
        mutex_unlock(&queue->output_lock);

        arena_reset(&job.scratch);
        text_truncate(&job.bytes, 0);
        job = (Job){.scratch = job.scratch, .bytes = job.bytes};
    }
    json_cache_free(&cache);
    arena_free(&job.scratch);
    text_free(&job.bytes);
    return NULL;
}

static void remove_empty_folders(InputQueue *queue)
{
    size_t kept = 0;
    FOR_EACH (const InputFile, file, queue->files) {
        if (file->is_empty_folder)
            gaps_add(queue->arena, queue->batch->gaps, GAP_INPUT_EMPTY, file->origin.file);
        else
            queue->files.items[kept++] = *file;
    }
    queue->files.count = kept;
}

bool has_many_inputs(const Options *options)
{
    const Strings *inputs = &options->operands;
    return inputs->count > 1 || (inputs->count && file_kind(inputs->items[0]) == FILE_FOLDER);
}

void batch_read(Arena *arena, Batch *batch, const Strings *inputs)
{
    Arena listing = {0};
    InputQueue queue = {.arena = arena,
                        .batch = batch,
                        .files = list_input_files(&listing, inputs, NULL),
                        .stream = {.descriptor = STANDARD_INPUT},
                        .input_lock = MUTEX_INIT,
                        .output_lock = MUTEX_INIT,
                        .job_finished = CONDITION_INIT};
    bool has_stream = str_index("-", inputs->items, inputs->count) >= 0;
    remove_empty_folders(&queue);
    queue.progress = progress_start(has_stream ? 0 : queue.files.count, batch->writes_to_terminal);
    run_in_threads(MIN(system_usable_cpus(), MAX_THREADS), run_worker, &queue);
    progress_hide(&queue.progress);
    if (queue.jobs_started == 0 || (has_stream && queue.streamed == 0)) {
        const char *why = arena_printf(arena, "%s: no report in it",
                                       report_title(arena, has_stream ? "-" : inputs->items[0]));
        gaps_add(arena, batch->gaps, GAP_INPUT_UNREADABLE, why);
        print_message("%s", why);
    }
    text_free(&queue.stream.buffer);
    arena_free(&listing);
}

static bool add_to_store(void *store, Arena *scratch, const Report *report, const Origin *origin)
{
    (void)scratch;
    store_add(store, host_name_of(report, origin), report, origin);
    return true;
}

bool read_latest(ReportStore *store, const Strings *inputs, Gaps *gaps)
{
    Batch batch = {.take = add_to_store, .context = store, .gaps = gaps};
    store->purpose = FIND_LATEST;
    batch_read(store->pool.arena, &batch, inputs);
    store_finish(store);
    return batch.taken > 0;
}

static bool add_to_series(void *input, Arena *scratch, const Report *report, const Origin *origin)
{
    (void)scratch;
    history_input_add(input, report, origin);
    return true;
}

bool read_series(ReportStore *store, const Options *options, Gaps *gaps)
{
    HistoryInput input = {.store = store};
    Batch batch = {.take = add_to_series, .context = &input, .gaps = gaps};
    Strings inputs = inputs_in_natural_order(store->pool.arena, &options->operands);
    store->purpose = ORDER_AS_SERIES;
    batch_read(store->pool.arena, &batch, &inputs);
    history_input_finish(&input, options->host, gaps);
    return batch.taken > 0;
}
