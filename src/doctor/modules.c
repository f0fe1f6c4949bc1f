/* Why the kernel module that a card's OpenCL driver needs is not bound to it. */
#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

#define GUEST_MODULES "*vfio?pci pci?stub *pciback"

Cause is_passed_through(const DoctorInput *input)
{
    const char *bound = str_or(bound_module(input), "");
    const Observation *reserved = find_observation(input, EVIDENCE_RESERVED);
    if (any_pattern_matches(GUEST_MODULES, bound))
        return CAUSE(FORMAT("it is bound to %s, and so kept for a virtual machine", bound),
                     "To use it here, bind it to its own kernel driver.");
    if (!reserved || !any_pattern_matches(GUEST_MODULES, reserved->text))
        return NO_CAUSE;
    return CAUSE(FORMAT("it is reserved for %s, and so kept for a virtual machine", reserved->text),
                 FORMAT("To use it here, take that out of %s, and restart.", reserved->source));
}

Cause is_reserved(const DoctorInput *input)
{
    const Observation *reserved = find_observation(input, EVIDENCE_RESERVED);
    if (!reserved)
        return NO_CAUSE;
    return CAUSE(FORMAT("it is reserved for the kernel driver '%s'", reserved->text),
                 FORMAT("Unless that is meant, empty %s, and load %s again.", reserved->source,
                        needed_module(input)));
}

Cause is_switched_off(const DoctorInput *input)
{
    const Observation *seen = find_observation(input, EVIDENCE_SWITCHED_OFF);
    if (!seen)
        return NO_CAUSE;
    return CAUSE(
        FORMAT("it was switched off on purpose, with %s", seen->text),
        FORMAT("To use it, choose the hybrid or on-demand mode with %s, and restart.", seen->text));
}

static const char *remedy_to_remove(const DoctorInput *input, const Observation *setting)
{
    return str_equal(setting->source, "/proc/cmdline")
               ? FORMAT("Take %s off the kernel's command line, and restart.", setting->text)
               : FORMAT("Take that out of %s, renew the initramfs, and restart.", setting->source);
}

Cause has_no_modeset(const DoctorInput *input)
{
    const Observation *setting = find_observation(input, EVIDENCE_MODESET_OFF);
    if (!setting)
        return NO_CAUSE;
    return CAUSE(FORMAT("%s in %s keeps %s from starting", setting->text, setting->source,
                        needed_module(input)),
                 remedy_to_remove(input, setting));
}

Cause module_is_blocked(const DoctorInput *input)
{
    const Observation *setting = find_observation(input, EVIDENCE_MODULE_BLOCKED);
    if (!setting)
        return NO_CAUSE;
    return CAUSE(FORMAT("the module %s is blacklisted, by '%s' in %s", needed_module(input),
                        setting->text, setting->source),
                 remedy_to_remove(input, setting));
}

/* These come with no kernel, so they are built for each one. */
static bool needs_external_module(const DoctorInput *input)
{
    return any_pattern_matches("nvidia xocl", needed_module(input)) ||
           find_observation(input, EVIDENCE_DKMS_INSTALLED);
}

Cause module_is_absent(const DoctorInput *input)
{
    if (!find_observation(input, EVIDENCE_MODULE_ABSENT))
        return NO_CAUSE;
    const Observation *dkms = find_observation(input, EVIDENCE_DKMS_FAILED);
    const char *module = needed_module(input),
               *kernel = str_or(node_string(node_get(input->report->host, "kernel")), "that runs");
    if (!dkms && !needs_external_module(input))
        return CAUSE(FORMAT("the kernel %s has no module %s that knows this card", kernel, module),
                     "Install the package with this kernel's extra modules, or a newer kernel.");
    return CAUSE(
        FORMAT("the module %s is not built for the kernel %s", module, kernel),
        dkms ? FORMAT("Install this kernel's headers, and run dkms autoinstall. If the build "
                      "fails, see %s, and update the driver or start an earlier kernel.",
                      str_ends(dkms->source, ".log") ? dkms->source : "its make.log")
             : FORMAT("Install the module %s for this kernel, and restart.", module));
}

/* The kernel's line does not name the module that it rejects, and the rule alone proves nothing of
 * a module that may not be installed. A module that has logged a line was let in. */
Cause module_is_unsigned(const DoctorInput *input)
{
    const Observation *rule = find_observation(input, EVIDENCE_SIGNATURE_REQUIRED);
    bool has_rejected = find_matching(input, EVIDENCE_KERNEL_LOG, "*module*is rejected*") ||
                        find_matching(input, EVIDENCE_KERNEL_LOG, "*unsigned module loading*");
    bool is_installed = find_observation(input, EVIDENCE_MODULE_PRESENT) ||
                        find_observation(input, EVIDENCE_DKMS_INSTALLED);
    if (!(has_rejected ? is_installed || installation_exists(&input->installation)
                       : rule && is_installed && !bound_module(input)) ||
        !needs_external_module(input) || host_fact(input, "modules", needed_module(input)) ||
        find_matching(input, EVIDENCE_KERNEL_LOG, "NVRM: *"))
        return NO_CAUSE;
    return CAUSE(FORMAT("under %s the kernel takes only signed modules, and has likely rejected %s",
                        rule ? rule->text : "Secure Boot", needed_module(input)),
                 "Enrol the key that signed the module, with mokutil --import, and restart. Or "
                 "install a signed module, or turn Secure Boot off.");
}

/* Without radeon, a card that amdgpu does not support would have no display driver. */
static const char *remedy_for_other_module(const DoctorInput *input, const char *bound)
{
    const char *needed = needed_module(input),
               *settings = card_generation(input->card)->module_settings;
    if (str_equal(bound, "nouveau"))
        return FORMAT("Once the module %s is installed, blacklist nouveau, and restart.", needed);
    if (str_equal(bound, "radeon") && settings)
        return FORMAT("Add %s to the kernel's command line, and restart.", settings);
    return FORMAT("Start a kernel that binds %s to it, or use an OpenCL driver that works with %s, "
                  "as Mesa's may.",
                  needed, bound);
}

Cause lacks_its_module(const DoctorInput *input)
{
    const char *bound = bound_module(input), *needed = needed_module(input);
    if (bound)
        return CAUSE(FORMAT("its kernel driver is %s, and %s needs %s", bound,
                            input->installation.runtime->name, needed),
                     remedy_for_other_module(input, bound));
    if (host_fact(input, "modules", needed))
        return CAUSE(FORMAT("no kernel driver is bound to it, although %s is loaded", needed),
                     "See what the kernel's log says of the card, and restart the machine.");
    return CAUSE(
        "no kernel driver is bound to it",
        FORMAT("Load the module %s. If it does not bind, the kernel's log says why.", needed));
}

Cause has_no_module(const DoctorInput *input)
{
    return bound_module(input) ? NO_CAUSE
                               : CAUSE("no kernel driver is bound to it",
                                       "Install and load the module that comes with the board.");
}
