/* Gets a command's output to its destinations. Each function says on standard error why it failed,
 * and each `int` is an ExitCode. */
#ifndef CLREPORT_CLI_DELIVER_H
#define CLREPORT_CLI_DELIVER_H

#include "cli/command.h"
#include "os/sink.h"

/* What a command has to say, in each of the shapes that its formats need; the rest are NULL. */
typedef struct {
    const Node *document;
    const Summary *summary;
    const Page *page;
    const Gauges *gauges;
} CommandOutput;

/* Writes to every destination. Returns `code`, or EXIT_ERROR if any write failed. */
int write_outputs(const Options *options, CommandOutput output, int code);
int write_output(const Destination *destination, CommandOutput output, int code);

/* Writes the text to one place and frees it, with the same result. */
int write_text(const char *path, Text *text, int code);

bool open_output(Sink *sink, const char *path);
int close_output(Sink *sink, const char *path, int code);

/* The terminal has colour only if the path is a terminal and NO_COLOR is not set. */
Terminal terminal_for(const char *path, Text *out);

const char *main_output(const Options *options);
/* Whether the policy left nothing to compare. Such an outcome is not worth writing. */
bool refuse_unmatched_filter(const Options *options, const Gaps *gaps);

/* A command that only shows or writes a report gives 3 if a driver broke off as it collected. */
int exit_code_of_collecting(const Report *report, bool was_collected);

#endif
