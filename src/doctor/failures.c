/* Findings about drivers that failed, alone or together, each with its cause and its remedy. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

/* Packages register their 32-bit driver beside the 64-bit one, and each program skips one of them.
 */
bool driver_has_other_word_size(const Driver *driver)
{
    return driver->status == DRIVER_LOAD_FAILED &&
           (strstr(str_or(driver->detail, ""), "wrong ELF class") ||
            pattern_matches("libamdocl*32.so*", str_basename(driver->library)));
}

static const char *last_message(const Driver *driver)
{
    for (size_t i = driver ? driver->messages.count : 0; i-- > 0;)
        if (!str_equal(driver->messages.items[i], LEFT_OUT))
            return driver->messages.items[i];
    return NULL;
}

Cause unknown_cause(Arena *arena, const Driver *driver, const char *remedy)
{
    const char *said = last_message(driver);
    return (Cause){said ? arena_printf(arena, "not known; the driver says \"%s\"", said)
                        : "not known",
                   remedy, .is_unknown = true};
}

/* What to remove to unregister the driver. A variable may name other drivers too. */
static const char *registration_of(const DoctorInput *input)
{
    const Driver *driver = input->installation.driver;
    if (str_equal(driver->origin, ORIGIN_NO_ICD))
        return driver->library;
    return str_equal(driver->origin, "OCL_ICD_FILENAMES")
               ? FORMAT("its entry in %s", driver->origin)
               : str_or(driver->origin, "its registration");
}

static Cause is_for_other_word_size(const DoctorInput *input)
{
    if (!driver_has_other_word_size(input->installation.driver))
        return NO_CAUSE;
    return CAUSE("it is built for programs of another word size",
                 FORMAT("None is needed. If there are no such programs, remove %s.",
                        registration_of(input)));
}

static Cause lacks_own_library(const DoctorInput *input)
{
    if (!driver_is_left_over(input->arena, input->installation.driver))
        return NO_CAUSE;
    const char *origin = registration_of(input);
    return CAUSE(FORMAT("%s names a library that is not there", origin),
                 FORMAT("Install the driver again, or remove %s if it is left over.", origin));
}

static Cause lacks_dependency(const DoctorInput *input)
{
    const char *missing = library_not_found(input->arena, input->installation.driver);
    if (!missing)
        return NO_CAUSE;
    return CAUSE(FORMAT("it needs %s, which the dynamic linker does not find", missing),
                 remedy_to_get_library(input, missing));
}

/* Any limit explains a failed allocation, and only a small one explains a crash. */
static Cause exceeds_memory_limit(const DoctorInput *input)
{
    const Driver *driver = input->installation.driver;
    const char *detail = str_or(driver->detail, "");
    if (strstr(detail, "failed to map segment") || strstr(detail, "annot allocate"))
        return cause_in_memory_limit(input->arena, input->report, UINT64_MAX);
    return driver->status == DRIVER_CRASHED
               ? cause_in_memory_limit(input->arena, input->report, SMALL_MEMORY_LIMIT)
               : NO_CAUSE;
}

static bool has_card_for(const Report *report, const Runtime *runtime)
{
    FOR_EACH (const Card, card, report->cards)
        if (runtime && runtime_supports_card(runtime, card))
            return true;
    return false;
}

/* A driver that has no card here cannot be waiting for one. */
static Cause has_timed_out(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    const Driver *driver = input->installation.driver;
    if (driver->status != DRIVER_TIMED_OUT)
        return NO_CAUSE;
    bool has_no_card = runtime_is_for_processor(runtime) ||
                       (input->report->knows_cards && report_lists_gpu(input->report) &&
                        !has_card_for(input->report, runtime));
    return unknown_cause(
        input->arena, driver,
        has_no_card && !driver_is_combined(driver)
            ? FORMAT(
                  "Unless it is needed, remove %s: the driver has no card here, and holds up every "
                  "OpenCL program. If the machine is only slow, raise --timeout.",
                  registration_of(input))
            : "See whether the kernel's log tells of a hung card. If the machine is only slow, "
              "raise --timeout.");
}

static Cause has_crashed(const DoctorInput *input)
{
    const Driver *driver = input->installation.driver;
    if (driver->status != DRIVER_CRASHED)
        return NO_CAUSE;
    const char *origin = registration_of(input);
    const char *remedy =
        driver_is_combined(driver)
            ? "Update the drivers: one of them fails in every OpenCL program."
            : FORMAT("Update the driver, or remove %s: it takes every OpenCL program down with it.",
                     origin);
    Cause usual = cause_of_signal(input->arena, driver->detail,
                                  runtime_is_for_processor(input->installation.runtime));
    const char *said = last_message(driver);
    if (!usual.text)
        return unknown_cause(input->arena, driver, remedy);
    /* A driver may call into a library that it failed to open. */
    if (misses_library(input).text)
        usual.remedy =
            FORMAT("%s If it needs the library that it did not find, install that.", usual.remedy);
    if (said)
        usual.text = FORMAT("%s; the driver says \"%s\"", usual.text, said);
    if (!driver_is_combined(driver))
        remedy = FORMAT("%s Meanwhile it takes every OpenCL program down, unless you remove %s.",
                        usual.remedy, origin);
    usual.remedy = remedy;
    return usual;
}

static Cause is_ignored_when_elevated(const DoctorInput *input)
{
    const Driver *driver = input->installation.driver;
    const Report *report = input->report;
    if (driver->status != DRIVER_IGNORED || !report->drivers.count ||
        !str_equal(report->drivers.items[0].origin, ORIGIN_SYSTEM))
        return NO_CAUSE;
    return CAUSE(str_or(driver->detail, ""), "Run the program without an administrator's rights.");
}

static Cause has_other_failure(const DoctorInput *input)
{
    const char *detail = input->installation.driver->detail,
               *remedy = FORMAT("Correct or remove %s, or install the driver again.",
                                registration_of(input));
    return detail ? CAUSE(detail, remedy) : unknown_cause(input->arena, NULL, remedy);
}

/* The first row that applies is the cause, and the last one always applies. A remedy that was tried
 * and worked comes before all that is inferred. */
/* clang-format off */
static Cause (*const failure_causes[])(const DoctorInput *input) = {
    variable_is_at_fault,
    is_for_other_word_size,
    lacks_own_library,
    lacks_dependency,
    exceeds_memory_limit,
    has_timed_out,
    has_crashed,
    is_ignored_when_elevated,
    has_other_failure,
};
/* clang-format on */

Cause cause_of_failed_driver(Arena *arena, const Report *report, const Driver *driver)
{
    DoctorInput input = {arena, report, NULL, installation_for_driver(driver)};
    Cause cause = NO_CAUSE;
    for (size_t i = 0; i < COUNT_OF(failure_causes) && !cause.text; i++)
        cause = failure_causes[i](&input);
    cause.evidence = describe_evidence(&input, &cause);
    return cause;
}

bool cause_is_driver(const Cause *cause, const Driver *driver)
{
    const Driver *own = cause->driver;
    return own && own->status == driver->status && str_equal(own->library, driver->library) &&
           str_equal(own->detail, driver->detail);
}

Finding *add_failed_driver(Arena *arena, Findings *findings, const Report *report,
                           const Driver *driver)
{
    Finding *finding =
        findings_add_driver(arena, findings, RULE_DRIVER_FAILED, MESSAGE_DRIVER_STATUS, driver);
    finding->cause = cause_of_failed_driver(arena, report, driver);
    return finding;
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
    Cause limit = cause_in_memory_limit(arena, report, SMALL_MEMORY_LIMIT);
    if (error)
        finding->cause = CAUSE(
            arena_printf(arena, "two of them are built on LLVM, which says \"%s\"", error), remedy);
    else
        finding->cause = limit.text ? limit : unknown_cause(arena, NULL, remedy);
    return finding;
}
