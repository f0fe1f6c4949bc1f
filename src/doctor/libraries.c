/* A driver that is not installed or not registered, that lacks a library, or that is of the wrong
 * release for the card. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

const char *library_not_found(Arena *arena, const Driver *driver)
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

bool driver_is_left_over(Arena *arena, const Driver *driver)
{
    const char *missing = driver ? library_not_found(arena, driver) : NULL;
    return missing && str_equal(str_basename(missing), str_basename(driver->library));
}

static Cause not_registered(const DoctorInput *input)
{
    const char *chosen = host_fact(input, "environment", "OCL_ICD_VENDORS");
    return CAUSE(FORMAT("%s is installed, but nothing registers it with the loader%s",
                        input->installation.unregistered->key,
                        chosen ? FORMAT(", and OCL_ICD_VENDORS is '%s'", chosen) : ""),
                 remedy_to_register(input));
}

Cause needs_only_registration(const DoctorInput *input)
{
    if (!input->installation.unregistered ||
        !find_successful_trial(input, EVIDENCE_TRIED_REGISTER, NULL))
        return NO_CAUSE;
    Cause cause = not_registered(input);
    cause.is_verified = true;
    return cause;
}

static bool registration_was_not_enough(const DoctorInput *input)
{
    return input->installation.unregistered &&
           trial_has_failed(input, EVIDENCE_TRIED_REGISTER,
                            installation_library(&input->installation));
}

Cause is_unregistered(const DoctorInput *input)
{
    return input->installation.unregistered && !registration_was_not_enough(input)
               ? not_registered(input)
               : NO_CAUSE;
}

Cause is_also_unregistered(const DoctorInput *input)
{
    if (!registration_was_not_enough(input))
        return NO_CAUSE;
    Cause cause = not_registered(input);
    return CAUSE(FORMAT("%s; that is not all, since it lists nothing once registered", cause.text),
                 FORMAT("%s Then run doctor again.", cause.remedy));
}

/* NVIDIA's real file ends in its release, as in libnvidia-opencl.so.580.95.05. Returns "" if the
 * release is not known. */
static const char *nvidia_release(const Installation *installation)
{
    const char *path = installation->unregistered ? installation->unregistered->text
                       : installation->driver     ? installation->driver->path
                                                  : NULL;
    const char *release = str_or(strstr(str_basename(str_or(path, "")), ".so."), "");
    return installation->runtime->is_tied_to_module && scan_literal(&release, ".so.") &&
                   strchr(release, '.')
               ? release
               : "";
}

/* One module serves all of a machine's NVIDIA cards. */
static const char *remedy_for_dropped_card(const DoctorInput *input, const Generation *generation)
{
    FOR_EACH (const Card, other, input->report->cards) {
        const Generation *newer = card_generation(other);
        if (newer->first_branch > generation->last_branch || newer->needs_open_module)
            return FORMAT("Leave the driver as it is: none supports both this card and the %s card "
                          "at %s.",
                          newer->name, card_address(other));
    }
    return FORMAT("Replace the driver. %s", generation->advice);
}

/* A module that is bound to the card supports it. */
Cause is_of_other_branch(const DoctorInput *input)
{
    const Generation *generation = card_generation(input->card);
    const char *release = str_or(host_fact(input, "modules", "nvidia"),
                                 nvidia_release(&input->installation)),
               *rest = release;
    uint64_t branch;
    if (!input->installation.runtime->is_tied_to_module || !scan_digits(&rest, 10, &branch))
        return NO_CAUSE;
    if (generation->last_branch && branch > generation->last_branch)
        return CAUSE(FORMAT("NVIDIA's driver %s has dropped %s cards; the %" PRIu32
                            " branch is the last that has them",
                            release, generation->name, generation->last_branch),
                     remedy_for_dropped_card(input, generation));
    if (branch < generation->first_branch)
        return CAUSE(
            FORMAT("NVIDIA's driver %s is too old for %s cards, which came with the %" PRIu32
                   " branch",
                   release, generation->name, generation->first_branch),
            FORMAT("Update the driver.%s%s", generation->advice ? " " : "",
                   str_or(generation->advice, "")));
    return NO_CAUSE;
}

Cause is_unsupported(const DoctorInput *input)
{
    const Generation *generation = card_generation(input->card);
    bool lacks_mesa =
        generation->support == SUPPORT_MESA_ONLY && !installation_exists(&input->installation);
    if (generation->support != SUPPORT_NONE && !lacks_mesa)
        return NO_CAUSE;
    return CAUSE(FORMAT("%s's OpenCL driver does not support this card's generation, %s",
                        card_manufacturer(input->card), generation->name),
                 lacks_mesa ? remedy_to_install(input) : generation->advice);
}

/* Whether the distribution's usual package is old enough for Intel's legacy generations. */
static bool usual_package_is_legacy(const Report *report)
{
    const char *legacy = package_name(report, PACKAGE_INTEL_LEGACY);
    return legacy && str_equal(legacy, package_name(report, PACKAGE_INTEL));
}

/* Intel's own packages go to /usr/local. */
static bool has_legacy_intel(const DoctorInput *input)
{
    const Driver *own = input->installation.driver;
    FOR_EACH (const Driver, driver, input->report->drivers)
        if (any_pattern_matches("*libigdrcl_legacy* *compute-runtime-legacy*", driver->library))
            return true;
    return usual_package_is_legacy(input->report) && own &&
           str_starts(str_or(own->path, ""), "/usr/lib/");
}

/* A driver that lists no device does not tell its release. */
Cause may_be_unsupported(const DoctorInput *input)
{
    const Generation *generation = card_generation(input->card);
    const Runtime *runtime = input->installation.runtime;
    if (generation->support != SUPPORT_ENDED || runtime_is_mesa(runtime) ||
        (runtime->vendor == VENDOR_INTEL && has_legacy_intel(input)))
        return NO_CAUSE;
    return CAUSE(FORMAT("%s is likely too new: it has dropped this card's generation, %s, after %s",
                        runtime->name, generation->name, generation->last_release),
                 runtime->vendor == VENDOR_INTEL && usual_package_is_legacy(input->report)
                     ? FORMAT("%s Install that, or go back to the distribution's own release.",
                              generation->advice)
                     : remedy_to_install(input));
}

Cause module_and_library_differ(const DoctorInput *input)
{
    const Installation *installation = &input->installation;
    const char *module = host_fact(input, "modules", "nvidia"),
               *library = nvidia_release(installation);
    if (installation->has_devices || !module || !is_digit(*module) || !*library ||
        str_equal(module, library))
        return NO_CAUSE;
    return CAUSE(
        FORMAT("the kernel module nvidia is %s, and its OpenCL library is %s", module, library),
        runs_in_container(input->report)
            ? FORMAT("Take NVIDIA's libraries out of the image. %s", remedy_to_install(input))
        : runs_in(input->report, "flatpak")
            ? remedy_to_install(input)
            : "Restart the machine, so that the updated module is loaded. If they still "
              "differ, install both from one release.");
}

Cause container_lacks_compute(const DoctorInput *input)
{
    const Installation *installation = &input->installation;
    const char *given = host_fact(input, "environment", "NVIDIA_DRIVER_CAPABILITIES");
    bool has_library = installation->driver ? installation->driver->status != DRIVER_LOAD_FAILED
                                            : installation_exists(installation);
    if (installation->runtime->vendor != VENDOR_NVIDIA || has_library || !given || !*given ||
        strstr(given, "compute") || strstr(given, "all"))
        return NO_CAUSE;
    return CAUSE(
        FORMAT("NVIDIA_DRIVER_CAPABILITIES is '%s', so the container got no OpenCL library", given),
        "Add compute to NVIDIA_DRIVER_CAPABILITIES.");
}

/* A driver may try several names for one library, and the first stands for them. */
Cause misses_library(const DoctorInput *input)
{
    const Installation *installation = &input->installation;
    Strings names = {0};
    Map families = {0};
    FOR_EACH (const Observation, each, input->report->evidence)
        if (each->kind == EVIDENCE_MISSING_LIBRARY &&
            str_equal(each->subject, installation_library(installation)) &&
            !library_is_optional(input, each->text) &&
            map_mark(input->arena, &families, number_key(driver_family(each->text))))
            strings_add(input->arena, &names, each->text);
    if (!names.count || (installation->has_devices && input->card))
        return NO_CAUSE;
    const char *list = strings_join(input->arena, &names, SIZE_MAX);
    return CAUSE(FORMAT("the driver looks for %s, which the dynamic linker does not find", list),
                 remedy_to_get_library(input, list));
}

Cause mesa_is_not_enough(const DoctorInput *input)
{
    if (!gallium_driver(input) ||
        !trial_has_failed(input, EVIDENCE_TRIED_SET,
                          FORMAT("RUSTICL_ENABLE=%s", gallium_driver(input))))
        return NO_CAUSE;
    DoctorInput own = *input;
    own.installation = installation_of_vendor(input->report, input->card);
    const char *other = own.installation.runtime && own.installation.runtime->package
                            ? remedy_to_install(&own)
                            : card_generation(input->card)->advice;
    return CAUSE(
        "only Mesa's driver is installed for it, and does not list it even when asked to",
        FORMAT("%s%sA newer Mesa may also support it.", str_or(other, ""), other ? " " : ""));
}

Cause has_no_runtime(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    if (!runtime)
        return (Cause){"not known: clreport knows no OpenCL driver for such a card",
                       "If the card has an OpenCL driver, install and register it.",
                       .is_unknown = true};
    if (installation_exists(&input->installation))
        return NO_CAUSE;
    return CAUSE(FORMAT("%s is not registered, and its library was not found", runtime->name),
                 remedy_to_install(input));
}
