/* Reads many inputs in several threads. */
#include <string.h>

#include "base/str.h"
#include "cli/cli.h"
#include "os/thread.h"

enum { MAX_THREADS = 4 };

typedef struct {
    Arena *arena;
    Batch *batch;

    Mutex drawing; /* guards the next four */
    InputFiles files;
    size_t next_file, tickets_drawn;
    Stream stream;
    size_t streamed;

    Mutex serving; /* guards the rest, and all that `take` touches */
    Condition turn_passed;
    size_t ticket_served;
    Progress progress;
    _Atomic bool stopped;
} Queue;

/* One input on its way through one thread. */
typedef struct {
    Arena scratch;
    Text bytes;
    size_t ticket;
    const char *path; /* NULL if the bytes came from the stream */
    Origin origin;
    bool has_failed;
    Error error;
    Lines not_understood;
    const Report *report;
} Work;

static bool draw_from_stream(Queue *queue, Work *work)
{
    StreamStatus status = stream_next(&queue->stream, &work->bytes, &work->error);
    if (status == STREAM_END)
        return false;
    work->has_failed = status == STREAM_FAILED;
    work->origin.file =
        arena_printf(&work->scratch, "standard input (report %zu)", ++queue->streamed);
    work->origin.host = arena_printf(&work->scratch, "stdin-%zu", queue->streamed);
    return true;
}

static void draw_file(const InputFile *file, Work *work)
{
    work->path = file->path;
    work->origin = file->origin;
    work->has_failed = file->listing_error != 0;
    if (work->has_failed)
        error_set(&work->error, (Place){0}, "cannot list the folder: %s",
                  strerror(file->listing_error));
}

static bool draw(Queue *queue, Work *work)
{
    bool has_work = false;
    mutex_lock(&queue->drawing);
    while (!has_work && !queue->stopped && queue->next_file < queue->files.count) {
        const InputFile *file = &queue->files.items[queue->next_file];
        bool is_stream = str_equal(file->path, "-");
        has_work = !is_stream || draw_from_stream(queue, work);
        if (!is_stream)
            draw_file(file, work);
        queue->next_file += !is_stream || !has_work;
    }
    work->ticket = queue->tickets_drawn;
    queue->tickets_drawn += has_work;
    mutex_unlock(&queue->drawing);
    return has_work;
}

void batch_skip(Arena *arena, Gaps *gaps, const char *why)
{
    gaps_add(arena, gaps, GAP_INPUT_UNREADABLE, why);
    print_message("%s; skipped", why);
}

static void hand_over(Queue *queue, Work *work)
{
    Batch *batch = queue->batch;
    const Report *report = work->report;
    if (!report || work->not_understood.count || report->incomplete.count)
        progress_hide(&queue->progress);
    if (!report) {
        batch_skip(queue->arena, batch->gaps,
                   error_describe(queue->arena, work->origin.file, &work->error));
        return;
    }
    print_import_notes(work->origin.file, report, &work->not_understood, false);

    if (!batch->take(batch->context, &work->scratch, report, &work->origin))
        queue->stopped = true;
    batch->taken++;
    progress_update(&queue->progress, work->ticket + 1);
}

static void *work_through(void *shared)
{
    Queue *queue = shared;
    Work work = {0};
    JsonMemo memo = {0};
    while (draw(queue, &work)) {
        if (!work.has_failed && (!work.path || file_read(work.path, &work.bytes, &work.error)))
            work.report = input_parse_next(&memo, &work.scratch, &work.bytes, &work.not_understood,
                                           &work.error);

        mutex_lock(&queue->serving);
        while (queue->ticket_served != work.ticket)
            condition_wait(&queue->turn_passed, &queue->serving);
        if (!queue->stopped)
            hand_over(queue, &work);
        queue->ticket_served++;
        condition_wake_all(&queue->turn_passed);
        mutex_unlock(&queue->serving);

        arena_reset(&work.scratch);
        text_truncate(&work.bytes, 0);
        work = (Work){.scratch = work.scratch, .bytes = work.bytes};
    }
    json_memo_free(&memo);
    arena_free(&work.scratch);
    text_free(&work.bytes);
    return NULL;
}

static void set_aside_empty_folders(Queue *queue)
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

void batch_read(Arena *arena, Batch *batch, const Strings *inputs)
{
    Arena listing = {0};
    Queue queue = {.arena = arena,
                   .batch = batch,
                   .files = list_input_files(&listing, inputs, NULL),
                   .stream = {.descriptor = STANDARD_INPUT},
                   .drawing = MUTEX_INIT,
                   .serving = MUTEX_INIT,
                   .turn_passed = CONDITION_INIT};
    bool has_stream = str_index("-", inputs->items, inputs->count) >= 0;
    set_aside_empty_folders(&queue);
    queue.progress = progress_start(has_stream ? 0 : queue.files.count, batch->writes_to_terminal);
    run_in_threads(MIN(system_usable_cpus(), MAX_THREADS), work_through, &queue);
    progress_hide(&queue.progress);
    if (queue.tickets_drawn == 0 || (has_stream && queue.streamed == 0)) {
        const char *why = arena_printf(arena, "%s: no report in it",
                                       report_title(arena, has_stream ? "-" : inputs->items[0]));
        gaps_add(arena, batch->gaps, GAP_INPUT_UNREADABLE, why);
        print_message("%s", why);
    }
    text_free(&queue.stream.buffer);
    arena_free(&listing);
}
