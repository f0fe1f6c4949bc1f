#include "cli/progress.h"

#include <stdio.h>
#include <string.h>

#include "base/utf8.h"
#include "os/clock.h"
#include "os/file.h"

#define ERASE_LINE "\r\033[K"

enum { QUIET_START_MS = 300, INTERVAL_MS = 100 };

Progress progress_start(size_t total, bool data_goes_to_terminal)
{
    return (Progress){total, monotonic_ms() + QUIET_START_MS,
                      file_is_terminal(STANDARD_ERROR) && !data_goes_to_terminal, false};
}

void progress_update(Progress *progress, size_t done)
{
    if (!progress->is_enabled || monotonic_ms() < progress->due_ms)
        return;
    if (progress->total)
        fprintf(stderr, "\rclreport: read %zu of %zu reports", done, progress->total);
    else
        fprintf(stderr, "\rclreport: read %zu reports", done);
    progress->due_ms = monotonic_ms() + INTERVAL_MS;
    progress->is_shown = true;
}

void progress_hide(Progress *progress)
{
    if (progress->is_shown)
        fputs(ERASE_LINE, stderr);
    progress->is_shown = false;
}

/* A line that wraps could not be taken away. */
void progress_show_activity(const char *activity)
{
    enum { MAX_BYTES = 66 };
    if (!file_is_terminal(STANDARD_ERROR))
        return;
    Arena scratch = {0};
    Text line = {0};
    text_add(&line, ERASE_LINE);
    if (activity) {
        text_add(&line, "clreport: ");
        utf8_add_visible(&line, utf8_repair(&scratch, activity, strnlen(activity, MAX_BYTES)));
    }
    fputs(text_finish(&line, &scratch), stderr);
    arena_free(&scratch);
}
