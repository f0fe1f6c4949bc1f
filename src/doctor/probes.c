/* Findings about probes and builds that failed, each with its cause and its remedy. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

#define OUT_OF_MEMORY                                                                              \
    "likely a lack of memory: the driver says that it is out of memory or resources"

bool failed_out_of_memory(const Value *outcome)
{
    enum { ALLOCATION_FAILURE = -4, OUT_OF_HOST_MEMORY = -6 };
    return outcome->code >= OUT_OF_HOST_MEMORY && outcome->code <= ALLOCATION_FAILURE;
}

bool is_over_launch_limit(const Build *build)
{
    return str_equal(build->step, STEP_LAUNCH_LIMITS);
}

Cause cause_of_failed_build(Arena *arena, const Build *build)
{
    if (is_over_launch_limit(build))
        return CAUSE(build->message,
                     "Make the kernel fit, or leave the device out, with 'devices' in a policy.");
    const char *first_error = build_log_first_error(arena, build->log);
    const char *remedy =
        build->status == PROBE_SKIPPED ? "Leave the device out, with 'devices' in a policy."
        : build->log ? "clreport show --all prints the start of the build log, unless the report "
                       "was saved as reproducible."
                     : "The report has no build log. Either the compiler gave none, or "
                       "--reproducible dropped it.";
    Value outcome = build_outcome(build);
    if (failed_out_of_memory(&outcome))
        return CAUSE(OUT_OF_MEMORY, remedy);
    const char *text =
        build->code && first_error
            ? first_error
            : arena_printf(arena, "%s%s%s%s%s", str_or(build->message, "no cause is recorded"),
                           build->step ? " in " : "", str_or(build->step, ""),
                           first_error ? ": " : "", str_or(first_error, ""));
    return (Cause){text, remedy, .quotes_log = first_error != NULL};
}

Cause cause_of_failed_probe(Arena *arena, const Answers *device, const Value *outcome)
{
    const char *first_error = build_log_first_error(arena, outcome->log);
    if (first_error)
        return (Cause){
            arena_printf(arena, "the compiler says \"%s\"", first_error),
            "Install what the compiler misses, or a driver whose compiler supports this device.",
            .quotes_log = true};
    bool is_processor = answers_are_of_host_processor(device);
    Cause usual = outcome->code ? cause_of_error_code(arena, error_code_name(arena, outcome->code),
                                                      is_processor)
                                : cause_of_signal(arena, outcome->text, is_processor);
    if (usual.text)
        return usual;
    return unknown_cause(
        arena, NULL,
        arena_printf(arena, "%s another release of the driver.%s",
                     is_processor ? "Try" : "See what the kernel's log says, and try",
                     str_starts(str_or(outcome->text, ""), "timed out")
                         ? " If the machine is only slow, raise --timeout."
                         : ""));
}

Finding *add_failed_build(Arena *arena, Findings *findings, const Part *part, const Build *build)
{
    Finding *finding = findings_add(
        arena, findings, RULE_KERNEL_FAILED,
        is_over_launch_limit(build) ? MESSAGE_CANNOT_LAUNCH : MESSAGE_DOES_NOT_BUILD, part);
    finding->property = &property_table[DEEP_user_kernels];
    finding->item = build->file;
    finding->details[0] = part->device;
    finding->cause = cause_of_failed_build(arena, build);
    return finding;
}

Finding *add_failed_probe(Arena *arena, Findings *findings, const Part *part, const Property *probe)
{
    Finding *finding =
        findings_add(arena, findings, RULE_PROBE_FAILED, MESSAGE_PROBE_FAILED_ON, part);
    finding->property = probe;
    finding->now = part->after->of[property_id(probe)];
    finding->cause = cause_of_failed_probe(arena, part->after, finding->now);
    return finding;
}

/* Format 1.1 records a build as passed even if one of its kernels needs too much local memory. */
static void check_build(Arena *arena, Findings *findings, const Part *part, Build build)
{
    FOR_EACH (const BuiltKernel, kernel, build.kernels) {
        const char *excess = launch_limit_exceeded(arena, part->platform, part->after, kernel,
                                                   (size_t[WORK_DIMENSIONS]){0});
        if (excess && build.status == PROBE_PASSED)
            build_set_outcome(
                &build,
                &(Value){.number = PROBE_FAILED, .text = excess, .step = STEP_LAUNCH_LIMITS});
    }
    if (build.status != PROBE_PASSED)
        add_failed_build(arena, findings, part, &build);
}

void find_failed_probes(Arena *arena, Findings *findings, const Listing *listing)
{
    const Part *part = part_of_device(arena, listing);
    size_t out_of_memory = SIZE_MAX; /* the position of the first such finding */
    FOR_EACH_PROPERTY (property) {
        const Value *outcome = answers_value(part->after, property_id(property));
        if (property->type != TYPE_PROBE || !outcome || outcome->number != PROBE_FAILED)
            continue;
        if (failed_out_of_memory(outcome) && out_of_memory < findings->count) {
            strings_add(arena, &findings->items[out_of_memory].related, property->key);
            continue;
        }
        if (failed_out_of_memory(outcome))
            out_of_memory = findings->count;
        add_failed_probe(arena, findings, part, property);
    }
    /* If the first probe failed, the files were skipped for that, and it is the only finding. */
    if (answers_number(part->after, DEEP_probe_kernel, PROBE_PASSED) != PROBE_FAILED)
        FOR_EACH (const Build, build, *answers_builds(part->after))
            check_build(arena, findings, part, *build);
}

static Cause cause_in_machine(const DoctorInput *input, const Card *card, const Finding *finding)
{
    Cause cause = is_in_other_mode(&(DoctorInput){.card = card});
    /* A compiler's log without an error says no more than that the build failed. */
    bool is_vague = finding->rule == RULE_PROBE_FAILED &&
                    !search_nocase(str_or(finding->now->log, ""), "error");
    if (!cause.text && is_vague)
        cause = misses_library(input);
    if (!cause.text && is_vague)
        cause = cause_in_memory_limit(input->arena, input->report, SMALL_MEMORY_LIMIT);
    return cause;
}

void explain_failed_probes(Arena *arena, Findings *findings, size_t first, const Report *report,
                           const Listing *listing)
{
    const Driver *driver = report_find_driver(report, listing->platform->driver);
    DoctorInput input = {arena, report,
                         .installation =
                             driver ? installation_for_driver(driver) : (Installation){0}};
    for (Finding *finding = findings->items + first; finding < findings->items + findings->count;
         finding++) {
        Cause cause = cause_in_machine(&input, listing->device->card, finding);
        if (cause.text)
            finding->cause = cause;
        if (finding->property == &property_table[DEEP_probe_kernel])
            finding->cause.evidence = describe_evidence(&input, &finding->cause);
    }
}

static const char *name_of_context_error(Arena *arena, const char *message)
{
    static const char *const mark = " : error -";
    const char *number = str_or(strstr(message, mark), "");
    uint64_t code;
    return scan_literal(&number, mark) && scan_digits(&number, 10, &code) && code <= INT32_MAX
               ? error_code_name(arena, -(int32_t)code)
               : "CL_DEVICE_NOT_AVAILABLE";
}

/* clinfo makes these contexts at its end, without naming a device. */
void find_failed_contexts(Arena *arena, Findings *findings, const Report *report)
{
    FOR_EACH (const char *, message, report->messages) {
        if (!str_starts(*message, "clCreateContext") ||
            findings_find(findings, RULE_PROBE_FAILED, NULL))
            continue;
        const char *name = name_of_context_error(arena, *message);
        Finding *finding =
            findings_add(arena, findings, RULE_PROBE_FAILED, MESSAGE_NO_CONTEXT, &whole_host);
        Cause usual = cause_of_error_code(arena, name, !report_lists_gpu(report));
        finding->severity = SEVERITY_WARNING;
        finding->details[0] = name;
        finding->cause =
            usual.text ? usual : unknown_cause(arena, NULL, "Run clreport doctor on that machine.");
    }
}
