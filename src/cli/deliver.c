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

bool refuse_idle_policy(const Options *options, const Gaps *gaps)
{
    bool is_idle = gaps->of[GAP_FILTER_FITS_NOTHING].is_there;
    if (is_idle)
        say("%s: %s", input_name(options->policy), gap_table[GAP_FILTER_FITS_NOTHING].words);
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

static bool say_write_error(const char *path, const Error *error)
{
    say_error(str_equal(path, "-") ? "standard output" : path, error);
    return false;
}

bool deliver_open(Sink *sink, const char *path)
{
    Error error;
    return sink_open(sink, path, &error) || say_write_error(path, &error);
}

int deliver_close(Sink *sink, const char *path, int code)
{
    Error error;
    if (sink_close(sink, &error))
        return code;
    /* Like other Unix tools, the program ends without a message when its reader has gone. */
    if (sink->write_error != EPIPE || !process_has_broken_pipe())
        say_write_error(path, &error);
    return EXIT_TROUBLE;
}

int deliver_text(const char *path, Text *text, int code)
{
    Sink sink;
    bool is_open = deliver_open(&sink, path);
    if (is_open)
        sink_write(&sink, text);
    text_free(text);
    return is_open ? deliver_close(&sink, path, code) : EXIT_TROUBLE;
}

/* Options refuse a format that takes none of the product's shapes. */
static void render(Text *out, const Destination *destination, Product product)
{
    const Renderer *renderer = destination->format->renderer;
    Terminal terminal = terminal_for(destination->path, out);
    if (product.summary && renderer->summary)
        renderer->summary(&terminal, product.summary);
    else if (product.page && renderer->page)
        renderer->page(&terminal, product.page);
    else if (product.gauges && renderer->gauges)
        renderer->gauges(out, product.gauges);
    else
        renderer->document(out, product.document);
}

int deliver_to(const Destination *destination, Product product, int code)
{
    Text out = {0};
    render(&out, destination, product);
    return deliver_text(destination->path, &out, code);
}

int deliver(const Options *options, Product product, int code)
{
    FOR_EACH (const Destination, destination, options->destinations)
        code = deliver_to(destination, product, code);
    return code;
}
