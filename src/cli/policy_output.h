/* The format `policy` of diff, which adds acceptances to the text of a policy. Each function says
 * on standard error why it failed. */
#ifndef CLREPORT_CLI_POLICY_OUTPUT_H
#define CLREPORT_CLI_POLICY_OUTPUT_H

#include "cli/options.h"
#include "diff/diff.h"

/* As load_policy, and `bytes` gets the file of --policy, which the arena owns. It fails early for
 * an output that exists and is no policy. */
Policy *policy_output_prepare(Arena *arena, const Options *options, Text *bytes);

/* A diff, with what it was made of. */
typedef struct {
    const Options *options;
    const Diff *diff;
    const Policy *policy;
    const Text *policy_bytes;
} PolicyOutput;

/* Returns `code`, or EXIT_ERROR. A file that exists keeps its text, and gains an acceptance for
 * whatever fails under the policy in it. Any other output starts as a copy of --policy. */
int policy_output_write(Arena *arena, const PolicyOutput *output, const Destination *destination,
                        int code);

#endif
