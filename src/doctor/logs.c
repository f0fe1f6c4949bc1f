/* Lines of the kernel's log and of drivers' logs whose meaning is known. A line that is not here is
 * still shown, as evidence. */
#include "base/str.h"
#include "doctor/internal.h"

typedef struct {
    const char *fragment, *meaning, *remedy;
    const char *also; /* a pattern for another line, if this one may be harmless by itself */
} KnownLine;

#define RESOURCES                                                                                  \
    "the firmware left no room for the card's memory windows",                                     \
        "Turn on Above 4G Decoding in the machine's firmware, or start the kernel with "           \
        "pci=realloc."
#define OTHER_KERNEL                                                                               \
    "the module was built for another kernel", "Build the module again, with this kernel's "       \
                                               "headers."
#define FAILED_PROBE "*probe*failed with error*"
#define RESET_CARD                                                                                 \
    "Power the machine off and on. If it happens again, see to the card's power, cooling and "     \
    "seat."

/* In each table, the first row that is in the log counts. */
/* clang-format off */

/* These explain only why a module is not bound. A working card may have them in its log too. */
static const KnownLine of_unbound_cards[] = {
    {"System Processor (GSP)", "NVIDIA's open module does not support the card",
     "Replace the open module.", NULL},
    {"is not supported by the NVIDIA", "this release of NVIDIA's driver does not know the card",
     "Install a release that supports it.", NULL},
    {"force_probe", "this kernel's support for the card is not finished",
     "Install a newer kernel, or use the force_probe parameter that the kernel's log names.", NULL},
    {"I/O region assigned", RESOURCES, NULL},
    {"can't assign", RESOURCES, FAILED_PROBE},
    {"failed to assign", RESOURCES, FAILED_PROBE},
    {"not assigned", RESOURCES, FAILED_PROBE},
    {"version magic", OTHER_KERNEL, NULL},
    {"disagrees about version", OTHER_KERNEL, NULL},
    {"Unknown symbol", OTHER_KERNEL, NULL},
    {"Direct firmware load", "a firmware file for the card is missing",
     "Install or update the package of firmware files, renew the initramfs, and restart.",
     FAILED_PROBE},
    {"Fatal error during GPU init", "the module could not start the card",
     "Update the kernel and the firmware files, and power the machine off and on.", NULL},
    {0},
};

/* This line names only the model, so it may be about another card. */
static const KnownLine of_old_cards[] = {
    {"Legacy drivers", "this branch of NVIDIA's driver no longer supports the card",
     "Install the branch that the kernel's log names.", NULL},
    {0},
};

/* This line may be from any program since the boot. */
static const KnownLine of_any_program[] = {
    {"API mismatch", "a program came with NVIDIA's libraries in another release than the module's",
     "Restart the machine, and remove libraries that are left over from another release.", NULL},
    {0},
};

static const KnownLine of_any_card[] = {
    {"PCI rejects atomics", "AMD's OpenCL driver needs PCIe atomics, which this slot lacks",
     "Move the card to a slot that is wired to the processor, or use Mesa's rusticl.", NULL},
    {"not supported in kfd", "this kernel has no compute support for the chip",
     "Install a newer kernel, or use Mesa's rusticl.", NULL},
    {"requires use of the NVIDIA open", "the card works only with NVIDIA's open module",
     "Install NVIDIA's open kernel module, and restart.", NULL},
    {"fallen off the bus", "the card has stopped answering", RESET_CARD, NULL},
    {"Direct firmware load", "a firmware file for the card is missing",
     "Install the firmware of the module's release, renew the initramfs, and restart.",
     "*RmInitAdapter failed*"},
    {"RmInitAdapter failed", "the module could not start the card", RESET_CARD, NULL},
    {"Direct firmware load", "a firmware file for the card is missing",
     "Install or update the package of firmware files, renew the initramfs, and restart.",
     "*declar* wedged*"},
    {"wedged", "the module has given up on the GPU",
     "Restart the machine. If it happens again, update the kernel and the firmware files.",
     "*declar* wedged*"},
    {0},
};

static const KnownLine of_drivers[] = {
    {"Could not create top directory", "PoCL cannot make its cache folder, by default ~/.cache/pocl",
     "Set POCL_CACHE_DIR to a folder that this user can write to.", NULL},
    {"version lookup error", "a library that it opens needs a newer version of another",
     "Take the older library off the search path, or install the driver for this distribution.",
     NULL},
    {"Unsupported HSA device", "this release of AMD's driver does not support the chip",
     "Install a release that does, or use Mesa's rusticl.", NULL},
    {0},
};
/* clang-format on */

static Cause find_known_line(const DoctorInput *input, EvidenceKind kind, const KnownLine *known)
{
    for (; known->fragment; known++)
        if (find_matching(input, kind, FORMAT("*%s*", known->fragment)) &&
            (!known->also || find_matching(input, kind, known->also)))
            return CAUSE(FORMAT("%s: the %s says \"%s\"", known->meaning,
                                kind == EVIDENCE_KERNEL_LOG ? "kernel" : "driver", known->fragment),
                         known->remedy);
    return NO_CAUSE;
}

Cause kernel_log_has_bind_error(const DoctorInput *input)
{
    Cause cause = find_known_line(input, EVIDENCE_KERNEL_LOG, of_unbound_cards);
    if (!cause.text && card_generation(input->card)->last_branch)
        cause = find_known_line(input, EVIDENCE_KERNEL_LOG, of_old_cards);
    if (!cause.text && !bound_module(input))
        cause = kernel_log_has_card_error(input);
    if (!cause.text && !bound_module(input) &&
        find_matching(input, EVIDENCE_KERNEL_LOG, FAILED_PROBE))
        cause = CAUSE("the kernel module tried to start the card, and failed",
                      "See what the kernel says, and power the machine off and on.");
    return cause;
}

Cause kernel_log_has_card_error(const DoctorInput *input)
{
    return find_known_line(input, EVIDENCE_KERNEL_LOG, of_any_card);
}

Cause kernel_log_has_api_error(const DoctorInput *input)
{
    return find_known_line(input, EVIDENCE_KERNEL_LOG, of_any_program);
}

Cause driver_log_has_error(const DoctorInput *input)
{
    return find_known_line(input, EVIDENCE_DRIVER_LOG, of_drivers);
}
