/* A line on a terminal that shows how far a long run has come. Elsewhere it shows nothing. */
#ifndef CLREPORT_CLI_PROGRESS_H
#define CLREPORT_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t total; /* 0 if not known */
    int64_t due_ms;
    bool is_enabled, is_shown;
} Progress;

/* Off as well when the data itself is going to the terminal. */
Progress progress_start(size_t total, bool data_goes_to_terminal);
void progress_update(Progress *progress, size_t done);

/* Call it before any other message, and at the end. */
void progress_hide(Progress *progress);

/* A line of its own, for work that is not counted. NULL takes it away. */
void progress_show_activity(const char *activity);

#endif
