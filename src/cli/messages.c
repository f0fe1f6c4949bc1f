/* Messages and the progress line, on standard error. */
#include <stdio.h>
#include <string.h>

#include "base/str.h"
#include "cli/cli.h"
#include "os/clock.h"

void print_message(const char *pattern, ...)
{
    Text message = {0}, line = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_vprintf(&message, pattern, arguments);
    va_end(arguments);
    text_add(&line, "clreport: ");
    utf8_add_visible(&line, message.data);
    text_add_char(&line, '\n');
    file_write_all(STANDARD_ERROR, line.data, line.length);
    text_free(&message);
    text_free(&line);
}

const char *input_name(const char *path)
{
    return str_equal(path, "-") ? "standard input" : path;
}

const char *error_describe(Arena *arena, const char *path, const Error *error)
{
    Text words = {0};
    if (path) {
        text_add(&words, path);
        if (error->place.line)
            text_printf(&words, ":%u", error->place.line);
        if (error->place.column)
            text_printf(&words, ":%u", error->place.column);
        text_add(&words, ": ");
    }
    text_add(&words, error->cause);
    const char *described = utf8_repair_string(arena, words.data);
    text_free(&words);
    return described;
}

void print_error(const char *path, const Error *error)
{
    Arena scratch = {0};
    print_message("%s", error_describe(&scratch, path, error));
    arena_free(&scratch);
}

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

/* The text is cut short, since a line that wraps cannot be erased. */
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
