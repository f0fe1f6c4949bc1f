#include "cli/deliver.h"

#include <errno.h>
#include <stdlib.h>

#include "base/str.h"
#include "cli/messages.h"
#include "os/file.h"
#include "os/process.h"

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
