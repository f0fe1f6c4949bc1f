#include "cli/progress.h"

#include <stdio.h>

#include "os/clock.h"
#include "os/file.h"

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
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
