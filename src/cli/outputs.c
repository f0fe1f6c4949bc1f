/* Output formats, and writing to files and standard output. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "cli/cli.h"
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
    if (!format)
        return false;
    const Renderer *renderer = format->renderer;
    if (outputs->snapshots || !renderer)
        return outputs->snapshots && format->exporter;
    if (renderer->needs_verdict && !outputs->has_verdict)
        return false;
    return (outputs->document && renderer->document) || (outputs->page && renderer->page) ||
           (outputs->table && renderer->table) || (outputs->gauges && renderer->gauges) ||
           (outputs->rows && renderer->rows) || (outputs->events && renderer->events) ||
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
    return outputs->document || outputs->page || outputs->snapshots;
}

const char *main_output(const Options *options)
{
    return options->destinations.items[0].path;
}

bool writes_any(const Options *options, OutputKinds outputs)
{
    FOR_EACH (const Destination, destination, options->destinations)
        if (format_is_offered(destination->format, &outputs))
            return true;
    return false;
}

bool writes_document(const Options *options)
{
    return writes_any(options, (OutputKinds){.document = true});
}

bool has_recipient(const Options *options)
{
    FOR_EACH (const Destination, destination, options->destinations)
        if (destination->format->renderer->is_for_recipient)
            return true;
    return false;
}

void print_notes_beside_rows(const Options *options, const Strings *notes)
{
    const Renderer *renderer = options->destinations.items[0].format->renderer;
    for (size_t i = 0; i < notes->count && (renderer->rows || renderer->events); i++)
        print_message("%s", notes->items[i]);
}

bool refuse_unmatched_filter(const Options *options, const Gaps *gaps)
{
    bool matches_nothing = gaps->of[GAP_FILTER_FITS_NOTHING].is_present;
    if (matches_nothing)
        print_message("%s: %s", input_name(options->policy),
                      gap_table[GAP_FILTER_FITS_NOTHING].words);
    return matches_nothing;
}

int exit_code_of_collecting(const Report *report, bool was_collected)
{
    bool has_failed = report_is_incomplete(report) ||
                      (report_only_driver(report) && report->platforms.count == 0);
    return was_collected && has_failed ? EXIT_INCOMPLETE : EXIT_PASSED;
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

/* options_parse has refused any format that can write nothing of this output. */
static void render(Text *out, const Destination *destination, CommandOutput output)
{
    const Renderer *renderer = destination->format->renderer;
    Terminal terminal = terminal_for(destination->path, out);
    if (output.page && renderer->page)
        renderer->page(&terminal, renderer->is_for_recipient ? output.recipient_page : output.page);
    else if (output.table && renderer->table)
        renderer->table(out, output.table);
    else if (output.rows && renderer->rows)
        renderer->rows(out, output.rows);
    else if (output.events && renderer->events)
        renderer->events(out, output.events);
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
