/* Findings about drivers and probes that failed, each with its cause and its remedy. */
#include <string.h>

#include "base/str.h"
#include "doctor/doctor.h"
#include "doctor/internal.h"
#include "model/display.h"
#include "os/text.h"

#define OUT_OF_MEMORY                                                                              \
    "likely a lack of memory: the driver says that it is out of memory or resources"

/* The library that the system could not find, which may be one that the driver needs, or NULL. */
static const char *missing_library(Arena *arena, const Driver *driver)
{
    static const struct {
        const char *before, *after;
    } wordings[] = {
        {"", ": cannot open shared object file: No such file"}, /* glibc */
        {"Error loading shared library ", ": No such file"},    /* musl */
    };
    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        const char *name = str_or(driver->detail, "");
        const char *end =
            scan_literal(&name, wordings[i].before) ? strstr(name, wordings[i].after) : NULL;
        if (end)
            return arena_substring(arena, name, (size_t)(end - name));
    }
    return NULL;
}

/* Packages register their 32-bit driver beside the 64-bit one, and each program skips one of them.
 */
static bool is_for_other_programs(const Driver *driver)
{
    return driver->status == DRIVER_LOAD_FAILED &&
           (strstr(str_or(driver->detail, ""), "wrong ELF class") ||
            pattern_fits("libamdocl*32.so*", str_basename(driver->library)));
}

const char *unknown_cause(Arena *arena, const Driver *driver)
{
    for (size_t i = driver ? driver->messages.count : 0; i-- > 0;)
        if (!str_equal(driver->messages.items[i], LEFT_OUT))
            return arena_printf(arena, "not known; the driver says \"%s\"",
                                driver->messages.items[i]);
    return "not known";
}

/* A variable may name other drivers too. */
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

void explain_failed_driver(Arena *arena, Finding *finding, const Driver *driver)
{
    const char *origin = registration_of(arena, driver), *missing = missing_library(arena, driver);
    if (is_for_other_programs(driver)) {
        finding->cause = "it is built for programs of another word size";
        finding->remedy = arena_printf(
            arena, "None is needed. If there are no such programs, remove %s.", origin);
    } else if (missing && str_equal(str_basename(missing), str_basename(driver->library))) {
        finding->cause = arena_printf(arena, "%s names a library that is not there", origin);
        finding->remedy = arena_printf(
            arena, "Install the driver again, or remove %s if it is left over.", origin);
    } else if (missing) {
        finding->cause = arena_printf(arena, "it needs %s, which is not there", missing);
        finding->remedy = arena_printf(
            arena, "Install the package that has %s, or put its folder on the search path.",
            missing);
    } else if (driver_aborted(driver)) {
        finding->cause = unknown_cause(arena, driver);
        finding->remedy = remedy_for_abort(arena, driver);
    } else {
        finding->cause = str_or(driver->detail, "not known");
        finding->remedy =
            arena_printf(arena, "Correct or remove %s, or install the driver again.", origin);
    }
}

void find_failed_drivers(Arena *arena, Findings *findings, const Report *report)
{
    FOR_EACH (const Driver, driver, report->drivers) {
        if ((!driver_failed(driver) && driver->status != DRIVER_IGNORED) ||
            driver_aborted_in_probe(driver))
            continue;
        Finding *finding =
            findings_add(arena, findings, RULE_DRIVER_FAILED, "%s", driver_describe(arena, driver));
        finding->item = driver->library;
        explain_failed_driver(arena, finding, driver);
        if (driver->status == DRIVER_IGNORED || is_for_other_programs(driver))
            finding->severity = SEVERITY_WARNING;
    }
}

bool failed_for_memory(const Value *outcome)
{
    enum { ALLOCATION_FAILURE = -4, OUT_OF_HOST_MEMORY = -6 };
    return outcome->code >= OUT_OF_HOST_MEMORY && outcome->code <= ALLOCATION_FAILURE;
}

bool is_over_launch_limit(const Build *build)
{
    return str_equal(build->step, STEP_LAUNCH_LIMITS);
}

void explain_failed_build(Arena *arena, Finding *finding, const Build *build)
{
    if (is_over_launch_limit(build)) {
        finding->cause = build->message;
        finding->remedy =
            "Make the kernel fit, or leave the device out, with 'devices' in a policy.";
        return;
    }
    const char *first_error = build_log_first_error(arena, build->log),
               *message = str_or(build->message, "no cause is recorded");
    Value outcome = build_outcome(build);
    if (failed_for_memory(&outcome))
        finding->cause = OUT_OF_MEMORY;
    else if (build->code && first_error)
        finding->cause = first_error;
    else
        finding->cause =
            arena_printf(arena, "%s%s%s%s%s", message, build->step ? " in " : "",
                         str_or(build->step, ""), first_error ? ": " : "", str_or(first_error, ""));
    finding->remedy =
        build->status == PROBE_SKIPPED ? "Leave the device out, with 'devices' in a policy."
        : build->log ? "The report has the start of the build log; clreport show --all prints it."
                     : "The report has no build log. Either the compiler gave none, or "
                       "--reproducible dropped it.";
}

void explain_failed_probe(Arena *arena, Finding *finding, const Value *outcome)
{
    enum { DEVICE_NOT_AVAILABLE = -2 };
    const char *first_error = build_log_first_error(arena, outcome->log);
    if (first_error) {
        finding->cause = arena_printf(arena, "the compiler says \"%s\"", first_error);
        finding->remedy =
            "Install what the compiler misses, or a driver whose compiler supports this device.";
    } else if (str_equal(outcome->step, "clBuildProgram")) {
        finding->cause = "not known: the compiler left no log";
        finding->remedy = "Install the driver and its compiler again, or try another release.";
    } else if (failed_for_memory(outcome)) {
        finding->cause = OUT_OF_MEMORY;
        finding->remedy = "See whether other processes have filled the device's memory.";
    } else if (outcome->code == DEVICE_NOT_AVAILABLE) {
        finding->cause = "the driver says that the device is not available";
        finding->remedy = "See whether another process has the card in an exclusive compute mode.";
    } else {
        finding->cause = "not known";
        finding->remedy = "See what dmesg says, and try another release of the driver.";
    }
}

Finding *add_failed_build(Arena *arena, Findings *findings, const Listing *listing,
                          const Build *build)
{
    Finding *finding = findings_add(
        arena, findings, RULE_KERNEL_FAILED, "%s %s on %s [%s]", build->file,
        is_over_launch_limit(build) ? "builds, but cannot be launched" : "does not build",
        device_name(listing->device), platform_name(listing->platform));
    finding->property = &property_table[DEEP_user_kernels];
    finding->item = build->file;
    finding_set_device(arena, finding, listing);
    explain_failed_build(arena, finding, build);
    return finding;
}

/* A report of format 1.1 has a build as passed whose kernel needs too much local memory. */
static void check_build(Arena *arena, Findings *findings, const Listing *listing, Build build)
{
    FOR_EACH (const BuiltKernel, kernel, build.kernels) {
        const char *excess =
            launch_limit_exceeded(arena, platform_name(listing->platform),
                                  &listing->device->answers, kernel, (size_t[WORK_DIMENSIONS]){0});
        if (excess && build.status == PROBE_PASSED)
            build_set_outcome(
                &build,
                &(Value){.number = PROBE_FAILED, .text = excess, .step = STEP_LAUNCH_LIMITS});
    }
    if (build.status != PROBE_PASSED)
        add_failed_build(arena, findings, listing, &build);
}

void find_failed_probes(Arena *arena, Findings *findings, const Listing *listing)
{
    const Answers *answers = &listing->device->answers;
    size_t starved = SIZE_MAX; /* the position of the finding for want of memory */
    FOR_EACH_PROPERTY (property) {
        const Value *outcome = answers_value(answers, property_id(property));
        if (property->type != TYPE_PROBE || !outcome || outcome->number != PROBE_FAILED)
            continue;
        if (failed_for_memory(outcome) && starved < findings->count) {
            strings_add(arena, &findings->items[starved].related, property->key);
            continue;
        }
        if (failed_for_memory(outcome))
            starved = findings->count;
        Finding *finding =
            findings_add(arena, findings, RULE_PROBE_FAILED, "%s on %s %s", property->key,
                         device_name(listing->device), display_value(arena, property, outcome, 1));
        finding->property = property;
        finding_set_device(arena, finding, listing);
        explain_failed_probe(arena, finding, outcome);
    }
    const Builds *builds = answers_builds(answers);
    /* A failed first probe is itself the finding for the files that it made be skipped. */
    if (answers_number(answers, DEEP_probe_kernel, PROBE_PASSED) != PROBE_FAILED)
        FOR_EACH (const Build, build, *builds)
            check_build(arena, findings, listing, *build);
}

/* What LLVM says when two copies of it meet in one process, or NULL. */
static const char *find_llvm_complaint(const Strings *messages)
{
    for (size_t i = 0; i < messages->count; i++)
        if (strstr(messages->items[i], "registered more than once") ||
            strstr(messages->items[i], "inconsistency in registered CommandLine"))
            return messages->items[i];
    return NULL;
}

bool find_clash(Arena *arena, Findings *findings, const Report *report)
{
    const Together *together = &report->together;
    const char *complaint =
        find_llvm_complaint(together->was_tried ? &together->messages : &report->messages);
    if (together->was_tried ? together->status == DRIVER_OK && !together->detail : !complaint)
        return false;
    Strings libraries = {0};
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->status == DRIVER_OK)
            strings_add(arena, &libraries, driver->library);
    Finding *finding =
        together->was_tried
            ? findings_add(arena, findings, RULE_DRIVERS_CLASH,
                           "%s each work alone, and fail in one process: %s",
                           strings_join(arena, &libraries, SIZE_MAX),
                           str_or(together->detail, driver_status_names[together->status]))
            : findings_add(arena, findings, RULE_DRIVERS_CLASH, "the drivers fail in one process");
    /* Short of a crash, the devices may only have run out of something that they share. */
    if (together->was_tried && together->status == DRIVER_OK)
        finding->severity = SEVERITY_WARNING;
    finding->cause =
        complaint
            ? arena_printf(arena, "two of them are built on LLVM, which says \"%s\"", complaint)
            : "not known";
    finding->remedy = "Remove the .icd file of a driver that is not needed, or give each program "
                      "only its own with OCL_ICD_VENDORS.";
    return true;
}
