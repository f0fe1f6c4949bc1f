/* Findings about drivers and probes that failed, each with its cause and its remedy. */
#include <string.h>

#include "base/str.h"
#include "doctor/doctor.h"
#include "doctor/internal.h"
#include "os/text.h"

#define OUT_OF_MEMORY                                                                              \
    "likely a lack of memory: the driver says that it is out of memory or resources"

bool driver_is_unusable(const Driver *driver)
{
    return driver_failed(driver) || driver->status == DRIVER_IGNORED;
}

/* The library that the system could not find, which may be one that the driver needs, or NULL. */
static const char *missing_library(Arena *arena, const Driver *driver)
{
    static const struct {
        const char *before, *after;
    } formats[] = {
        {"", ": cannot open shared object file: No such file"}, /* glibc */
        {"Error loading shared library ", ": No such file"},    /* musl */
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *name = str_or(driver->detail, "");
        const char *end =
            scan_literal(&name, formats[i].before) ? strstr(name, formats[i].after) : NULL;
        if (end)
            return arena_substring(arena, name, (size_t)(end - name));
    }
    return NULL;
}

/* Packages register their 32-bit driver beside the 64-bit one, and each program skips one of them.
 */
static bool has_other_word_size(const Driver *driver)
{
    return driver->status == DRIVER_LOAD_FAILED &&
           (strstr(str_or(driver->detail, ""), "wrong ELF class") ||
            pattern_matches("libamdocl*32.so*", str_basename(driver->library)));
}

Cause unknown_cause(Arena *arena, const Driver *driver, const char *remedy)
{
    Cause cause = {"not known", remedy, .is_unknown = true};
    for (size_t i = 0; driver && i < driver->messages.count; i++)
        if (!str_equal(driver->messages.items[i], LEFT_OUT))
            cause.text =
                arena_printf(arena, "not known; the driver says \"%s\"", driver->messages.items[i]);
    return cause;
}

/* What to remove to unregister the driver. A variable may name other drivers too. */
static const char *registration_of(Arena *arena, const Driver *driver)
{
    if (str_equal(driver->origin, ORIGIN_NO_ICD))
        return driver->library;
    return str_equal(driver->origin, "OCL_ICD_FILENAMES")
               ? arena_printf(arena, "its entry in %s", driver->origin)
               : str_or(driver->origin, "its registration");
}

static const char *remedy_for_abort(Arena *arena, const Driver *driver)
{
    if (driver->status == DRIVER_TIMED_OUT)
        return "See whether dmesg tells of a hung card. If the machine is only slow, raise "
               "--timeout.";
    if (driver_is_combined(driver))
        return "Update the drivers: one of them takes every OpenCL program down with it.";
    return arena_printf(
        arena, "Update the driver, or remove %s: it takes every OpenCL program down with it.",
        registration_of(arena, driver));
}

static Cause known_cause(const char *text, const char *remedy)
{
    return (Cause){.text = text, .remedy = remedy};
}

Cause cause_of_failed_driver(Arena *arena, const Driver *driver)
{
    const char *origin = registration_of(arena, driver), *missing = missing_library(arena, driver);
    if (has_other_word_size(driver))
        return known_cause("it is built for programs of another word size",
                           arena_printf(arena,
                                        "None is needed. If there are no such programs, remove %s.",
                                        origin));
    if (missing && str_equal(str_basename(missing), str_basename(driver->library)))
        return known_cause(
            arena_printf(arena, "%s names a library that is not there", origin),
            arena_printf(arena, "Install the driver again, or remove %s if it is left over.",
                         origin));
    if (missing)
        return known_cause(
            arena_printf(arena, "it needs %s, which is not there", missing),
            arena_printf(arena,
                         "Install the package that has %s, or put its folder on the search path.",
                         missing));
    if (driver_aborted(driver))
        return unknown_cause(arena, driver, remedy_for_abort(arena, driver));
    const char *remedy =
        arena_printf(arena, "Correct or remove %s, or install the driver again.", origin);
    return driver->detail ? known_cause(driver->detail, remedy)
                          : unknown_cause(arena, NULL, remedy);
}

bool cause_is_driver(const Cause *cause, const Driver *driver)
{
    const Driver *own = cause->driver;
    return own && own->status == driver->status && str_equal(own->library, driver->library) &&
           str_equal(own->detail, driver->detail);
}

Finding *add_failed_driver(Arena *arena, Findings *findings, const Driver *driver)
{
    Finding *finding =
        findings_add_driver(arena, findings, RULE_DRIVER_FAILED, MESSAGE_DRIVER_STATUS, driver);
    finding->cause = cause_of_failed_driver(arena, driver);
    return finding;
}

void find_failed_drivers(Arena *arena, Findings *findings, const Report *report)
{
    FOR_EACH (const Driver, driver, report->drivers) {
        if (!driver_is_unusable(driver) || driver_aborted_in_probe(driver))
            continue;
        Finding *finding = add_failed_driver(arena, findings, driver);
        if (driver->status == DRIVER_IGNORED || has_other_word_size(driver))
            finding->severity = SEVERITY_WARNING;
    }
}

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
        return known_cause(
            build->message,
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
        return known_cause(OUT_OF_MEMORY, remedy);
    const char *text =
        build->code && first_error
            ? first_error
            : arena_printf(arena, "%s%s%s%s%s", str_or(build->message, "no cause is recorded"),
                           build->step ? " in " : "", str_or(build->step, ""),
                           first_error ? ": " : "", str_or(first_error, ""));
    return (Cause){text, remedy, .quotes_log = first_error != NULL};
}

Cause cause_of_failed_probe(Arena *arena, const Value *outcome)
{
    enum { DEVICE_NOT_AVAILABLE = -2 };
    const char *first_error = build_log_first_error(arena, outcome->log);
    if (first_error)
        return (Cause){
            arena_printf(arena, "the compiler says \"%s\"", first_error),
            "Install what the compiler misses, or a driver whose compiler supports this device.",
            .quotes_log = true};
    if (str_equal(outcome->step, "clBuildProgram"))
        return (Cause){"not known: the compiler left no log",
                       "Install the driver and its compiler again, or try another release.",
                       .is_unknown = true};
    if (failed_out_of_memory(outcome))
        return known_cause(OUT_OF_MEMORY,
                           "See whether other processes have filled the device's memory.");
    if (outcome->code == DEVICE_NOT_AVAILABLE)
        return known_cause(
            "the driver says that the device is not available",
            "See whether another process has the card in an exclusive compute mode.");
    return unknown_cause(arena, NULL,
                         "See what dmesg says, and try another release of the driver.");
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
    finding->cause = cause_of_failed_probe(arena, finding->now);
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

/* What LLVM says when two copies of it meet in one process, or NULL. */
static const char *find_llvm_error(const Strings *messages)
{
    for (size_t i = 0; i < messages->count; i++)
        if (strstr(messages->items[i], "registered more than once") ||
            strstr(messages->items[i], "inconsistency in registered CommandLine"))
            return messages->items[i];
    return NULL;
}

bool drivers_clash(const Report *report)
{
    const Together *together = &report->together;
    return together->was_tried ? together->status != DRIVER_OK || together->detail
                               : find_llvm_error(&report->messages) != NULL;
}

Finding *add_clash(Arena *arena, Findings *findings, const Report *report)
{
    const Together *together = &report->together;
    Finding *finding =
        findings_add(arena, findings, RULE_DRIVERS_CLASH, MESSAGE_SOME_DRIVERS_CLASH, &whole_host);
    if (together->was_tried) {
        finding->message = MESSAGE_DRIVERS_CLASH;
        finding->details[0] = str_or(together->detail, driver_status_names[together->status]);
        FOR_EACH (const Driver, driver, report->drivers)
            if (driver->status == DRIVER_OK)
                strings_add(arena, &finding->names, driver->library);
        /* Without a crash, the devices may only have run out of something that they share. */
        if (together->status == DRIVER_OK)
            finding->severity = SEVERITY_WARNING;
    }
    const char *error =
                   find_llvm_error(together->was_tried ? &together->messages : &report->messages),
               *remedy =
                   "Remove the .icd file of a driver that is not needed, or give each program "
                   "only its own with OCL_ICD_VENDORS.";
    finding->cause =
        error ? known_cause(
                    arena_printf(arena, "two of them are built on LLVM, which says \"%s\"", error),
                    remedy)
              : unknown_cause(arena, NULL, remedy);
    return finding;
}
