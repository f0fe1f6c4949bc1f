/* Output formats, destinations, and messages on standard error. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "cli/cli.h"
#include "os/clock.h"
#include "os/process.h"

#define RENDERER(name, writer, ...) extern const Renderer writer;
#define EXPORTER(name, writer, ...) extern const Exporter writer;
#define BOTH(name, one, other, ...) RENDERER(name, one, NULL) EXPORTER(name, other, NULL)
#include "cli/formats.def"
#undef BOTH
#undef RENDERER
#undef EXPORTER

static const Format formats[] = {
#define RENDERER(name, writer, ...) {name, {__VA_ARGS__}, .renderer = &(writer)},
#define EXPORTER(name, writer, ...) {name, {__VA_ARGS__}, .exporter = &(writer)},
#define BOTH(name, one, other, ...) {name, {__VA_ARGS__}, &(one), &(other)},
#include "cli/formats.def"
};

const Format *format_by_name(const char *name)
{
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (str_equal_nocase(name, format->name))
            return format;
    return NULL;
}

const Format *format_by_ending(const char *path)
{
    const char *ending = strrchr(str_basename(path), '.');
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (str_index(ending, format->endings, COUNT_OF(format->endings)) >= 0)
            return format;
    return NULL;
}

bool format_is_offered(const Format *format, const OutputKinds *outputs)
{
    if (!format || str_equal(format->name, outputs->except))
        return false;
    const Renderer *renderer = format->renderer;
    if (outputs->snapshots || !renderer)
        return outputs->snapshots && format->exporter;
    return (outputs->document && renderer->document) || (outputs->summary && renderer->summary) ||
           (outputs->page && renderer->page) || (outputs->gauges && renderer->gauges) ||
           (outputs->policy && renderer->policy);
}

Strings format_names(Arena *arena, const OutputKinds *outputs)
{
    Strings names = {0};
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (format_is_offered(format, outputs))
            strings_add(arena, &names, format->name);
    return names;
}

bool has_formats(const OutputKinds *outputs)
{
    return outputs->document || outputs->summary || outputs->page || outputs->snapshots;
}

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

const char *main_output(const Options *options)
{
    return options->destinations.items[0].path;
}

bool refuse_unmatched_filter(const Options *options, const Gaps *gaps)
{
    bool is_idle = gaps->of[GAP_FILTER_FITS_NOTHING].is_present;
    if (is_idle)
        print_message("%s: %s", input_name(options->policy),
                      gap_table[GAP_FILTER_FITS_NOTHING].words);
    return is_idle;
}

int exit_code_of_collecting(const Report *report, bool was_collected)
{
    return was_collected && report_is_incomplete(report) ? EXIT_INCOMPLETE : EXIT_PASSED;
}

Terminal terminal_for(const char *path, Text *out)
{
    return (Terminal){out, str_equal(path, "-") && file_is_terminal(STANDARD_OUTPUT) &&
                               !*str_or(getenv("NO_COLOR"), "") &&
                               !str_equal(getenv("TERM"), "dumb")};
}

static bool print_write_error(const char *path, const Error *error)
{
    print_error(str_equal(path, "-") ? "standard output" : path, error);
    return false;
}

bool open_output(Sink *sink, const char *path)
{
    Error error;
    return sink_open(sink, path, &error) || print_write_error(path, &error);
}

int close_output(Sink *sink, const char *path, int code)
{
    Error error;
    if (sink_close(sink, &error))
        return code;
    /* Like other Unix tools, the program ends without a message when its reader has gone. */
    if (sink->write_error != EPIPE || !process_has_broken_pipe())
        print_write_error(path, &error);
    return EXIT_ERROR;
}

int write_text(const char *path, Text *text, int code)
{
    Sink sink;
    bool is_open = open_output(&sink, path);
    if (is_open)
        sink_write(&sink, text);
    text_free(text);
    return is_open ? close_output(&sink, path, code) : EXIT_ERROR;
}

/* Options refuse a format that takes none of the product's shapes. */
static void render(Text *out, const Destination *destination, CommandOutput output)
{
    const Renderer *renderer = destination->format->renderer;
    Terminal terminal = terminal_for(destination->path, out);
    if (output.summary && renderer->summary)
        renderer->summary(&terminal, output.summary);
    else if (output.page && renderer->page)
        renderer->page(&terminal, output.page);
    else if (output.gauges && renderer->gauges)
        renderer->gauges(out, output.gauges);
    else
        renderer->document(out, output.document);
}

int write_output(const Destination *destination, CommandOutput output, int code)
{
    Text out = {0};
    render(&out, destination, output);
    return write_text(destination->path, &out, code);
}

int write_outputs(const Options *options, CommandOutput output, int code)
{
    FOR_EACH (const Destination, destination, options->destinations)
        code = write_output(destination, output, code);
    return code;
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
