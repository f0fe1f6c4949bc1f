/* The causes for which a card is not available to OpenCL. */
#include <string.h>

#include "base/str.h"
#include "doctor/doctor.h"
#include "doctor/internal.h"
#include "model/privacy.h"
#include "os/text.h"

#define FORMAT(...) arena_printf(input->arena, __VA_ARGS__)

/* A test returns true, and sets the cause and the remedy, if it explains the missing card. */
typedef bool (*DiagnosisTest)(const DoctorInput *input, Diagnosis *diagnosis);

static bool set_cause(Diagnosis *diagnosis, const char *cause, const char *remedy)
{
    diagnosis->cause = (Cause){.text = cause, .remedy = remedy};
    return true;
}

static const char *host_fact(const DoctorInput *input, const char *map, const char *name)
{
    return node_string(node_get(node_get(input->report->host, map), name));
}

static const char *kernel_driver(const DoctorInput *input)
{
    return answers_text(&input->card->answers, CARD_kernel_driver);
}

static bool is_card_node(const DeviceNode *node)
{
    const char *rest = node->path;
    return (scan_literal(&rest, "/dev/nvidia") && is_digit(*rest)) ||
           str_starts(node->path, "/dev/dri/");
}

typedef enum { OWN_NODE, ANY_NODE } NodeChoice;

/* The paths of the required device nodes that have this access, as one string, or NULL. */
static const char *nodes_in_state(const DoctorInput *input, Access access, NodeChoice choice)
{
    const char *shared = choice == ANY_NODE ? input->installation.runtime->shared_nodes : NULL;
    Strings paths = {0};
    FOR_EACH (const DeviceNode, node, input->card->nodes)
        if (node->access == access &&
            (is_card_node(node) || (shared && pattern_matches(shared, node->path))))
            strings_add(input->arena, &paths, node->path);
    return paths.count ? strings_join(input->arena, &paths, SIZE_MAX) : NULL;
}

static bool is_passed_through(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *module = str_or(kernel_driver(input), "");
    return (pattern_matches("*vfio?pci", module) || str_equal(module, "pci-stub") ||
            str_equal(module, "pciback")) &&
           set_cause(diagnosis,
                     FORMAT("it is bound to %s, and so kept for a virtual machine", module),
                     "To use it here, bind it to its own kernel driver.");
}

static bool is_of_other_driver(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *chosen = report_only_driver(input->report);
    return chosen && !input->installation.driver &&
           set_cause(diagnosis, FORMAT("only %s was asked", chosen),
                     "To examine this card, leave out --driver.");
}

static bool is_excluded(const DoctorInput *input, Diagnosis *diagnosis)
{
    return answers_number(&input->card->answers, CARD_excluded, false) &&
           set_cause(diagnosis, "the kernel module was told to exclude it",
                     "To use it, take it out of NVreg_ExcludedGpus.");
}

static size_t count_cards_of_vendor(const DoctorInput *input)
{
    size_t count = 0;
    FOR_EACH (const Card, card, input->report->cards)
        count += card_vendor(card) == input->installation.runtime->vendor;
    return count;
}

/* Drivers stop reading a list of visible devices at the first entry that names no card. */
static bool may_select_a_card(const DoctorInput *input, const char *list)
{
    uint64_t index, cards = count_cards_of_vendor(input);
    if (scan_digits(&list, 10, &index))
        return index < cards || cards == 0;
    return str_starts(list, "GPU-") || str_starts(list, "MIG-") || str_starts(list, REMOVED) ||
           is_digest(list);
}

static bool set_variable_cause(const DoctorInput *input, Diagnosis *diagnosis, const char *name,
                               const char *effect)
{
    const char *value = host_fact(input, "environment", name);
    return set_cause(diagnosis,
                     *value ? FORMAT("%s is '%s', which %s", name, value, effect)
                            : FORMAT("%s is empty, which %s", name, effect),
                     FORMAT("Unless that is meant, unset %s.", name));
}

static bool variable_hides_all(const DoctorInput *input, Diagnosis *diagnosis)
{
    const Runtime *runtime = input->installation.runtime;
    for (size_t i = 0;
         i < MAX_RUNTIME_NAMES && runtime->variables[i] && !input->installation.has_devices; i++) {
        const char *value = host_fact(input, "environment", runtime->variables[i]);
        if (value &&
            (*value ? !may_select_a_card(input, value) : i == 0 && runtime->empty_variable_hides))
            return set_variable_cause(input, diagnosis, runtime->variables[i], "hides every card");
    }
    return false;
}

/* NVIDIA accepts a prefix of a UUID. */
static Tristate lists_card_id(const Strings *entries, const Card *card)
{
    const char *id = !card ? NULL
                           : str_or(answers_text(&card->answers, CARD_uuid),
                                    answers_text(&card->answers, CARD_unique_id));
    Tristate is_named = ANSWER_NO;
    for (size_t i = 0; i < entries->count; i++) {
        const char *entry = entries->items[i];
        if (!id || !scan_literal(&entry, "GPU-"))
            is_named = ANSWER_UNKNOWN;
        else if (str_starts_nocase(id, entry))
            return ANSWER_YES;
    }
    return is_named;
}

/* What the list does to the card, or NULL if it explains nothing. Drivers number cards in their own
 * order, so a list of numbers can explain only why some cards are missing, not which. */
static const char *effect_of_list(const DoctorInput *input, const char *list)
{
    Strings entries = str_split(input->arena, list, ",");
    Tristate is_named = lists_card_id(&entries, input->card);
    bool has_devices = input->installation.has_devices;
    if (entries.count == 0 || is_named == ANSWER_YES)
        return NULL;
    if (is_named == ANSWER_NO ||
        (has_devices && (!input->card || entries.count < count_cards_of_vendor(input))))
        return "hides the cards that it does not name";
    return has_devices || is_digit(*list)
               ? NULL
               : "may hide it; this report cannot tell which cards it names";
}

static bool variable_selects_others(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *const *names = input->installation.runtime->variables;
    for (size_t i = 0; i < MAX_RUNTIME_NAMES && names[i]; i++) {
        const char *effect =
            effect_of_list(input, str_or(host_fact(input, "environment", names[i]), ""));
        if (effect)
            return set_variable_cause(input, diagnosis, names[i], effect);
    }
    return false;
}

static bool is_blocked_by_cgroup(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *nodes = nodes_in_state(input, ACCESS_FORBIDDEN, OWN_NODE);
    return nodes &&
           set_cause(
               diagnosis, FORMAT("a control group keeps this process from %s", nodes),
               "Unless that is meant, ask the scheduler or the container's runtime for the card.");
}

static bool is_missing_in_container(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *nodes = nodes_in_state(input, ACCESS_MISSING, OWN_NODE);
    const char *chosen = input->installation.runtime->vendor == VENDOR_NVIDIA
                             ? host_fact(input, "environment", "NVIDIA_VISIBLE_DEVICES")
                             : NULL;
    return nodes &&
           set_cause(diagnosis,
                     FORMAT("%s is missing, as in a container that was not given this card%s",
                            nodes,
                            chosen ? FORMAT(" (NVIDIA_VISIBLE_DEVICES is '%s')", chosen) : ""),
                     FORMAT("Unless that is meant, pass %s to the container. On a host, reload %s.",
                            str_or(nodes_in_state(input, ACCESS_MISSING, ANY_NODE), nodes),
                            str_or(kernel_driver(input), "its module")));
}

static bool lacks_its_module(const DoctorInput *input, Diagnosis *diagnosis)
{
    const Runtime *runtime = input->installation.runtime;
    const char *bound = kernel_driver(input);
    const char *needed = runtime->modules[1]
                             ? FORMAT("%s or %s", runtime->modules[0], runtime->modules[1])
                             : runtime->modules[0];
    if (!bound)
        return set_cause(
            diagnosis, "no kernel driver is bound to it",
            FORMAT("Load the module %s. If it does not bind, dmesg says why.", needed));
    return !runtime_supports_module(runtime, bound) &&
           set_cause(
               diagnosis,
               FORMAT("its kernel driver is %s, and %s needs %s", bound, runtime->name, needed),
               FORMAT("Install the module %s, blacklist %s, and restart.", needed, bound));
}

static bool module_and_library_differ(const DoctorInput *input, Diagnosis *diagnosis)
{
    const Installation *installation = &input->installation;
    const char *name = installation->runtime->modules[0],
               *module = host_fact(input, "modules", name);
    const char *file =
        str_basename(str_or(installation->driver ? installation->driver->path : NULL, ""));
    const char *suffix = strstr(file, ".so."), *library = suffix ? suffix + strlen(".so.") : "";
    return installation->runtime->is_tied_to_module && !installation->has_devices && module &&
           is_digit(*module) && strchr(library, '.') && !str_equal(module, library) &&
           set_cause(diagnosis,
                     FORMAT("the kernel module %s is %s, and the library %s is %s", name, module,
                            file, library),
                     "Restart the machine, so that the updated module is loaded. In a container, "
                     "use the host's library.");
}

static bool is_unregistered(const DoctorInput *input, Diagnosis *diagnosis)
{
    const Node *library = input->installation.unregistered;
    if (!library)
        return false;
    const char *chosen = host_fact(input, "environment", "OCL_ICD_VENDORS");
    const char *folder = node_string(node_get(input->report->loader, "vendors"));
    /* The name of the real file would change with the next release of the module. */
    const char *line =
        input->installation.runtime->is_tied_to_module ? library->key : library->text;
    return set_cause(diagnosis,
                     FORMAT("%s is installed, but nothing registers it with the loader%s",
                            library->key,
                            chosen ? FORMAT(", and OCL_ICD_VENDORS is '%s'", chosen) : ""),
                     chosen ? FORMAT("Unset OCL_ICD_VENDORS, or point it at a folder with an .icd "
                                     "file that has the line %s.",
                                     line)
                            : FORMAT("Write the line %s into an .icd file in %s.", line,
                                     str_or(folder, "/etc/OpenCL/vendors")));
}

static bool container_lacks_compute(const DoctorInput *input, Diagnosis *diagnosis)
{
    const Installation *installation = &input->installation;
    const char *given = host_fact(input, "environment", "NVIDIA_DRIVER_CAPABILITIES");
    bool has_library = installation->driver ? installation->driver->status != DRIVER_LOAD_FAILED
                                            : installation_exists(installation);
    return installation->runtime->vendor == VENDOR_NVIDIA && !has_library && given && *given &&
           !strstr(given, "compute") && !strstr(given, "all") &&
           set_cause(
               diagnosis,
               FORMAT("NVIDIA_DRIVER_CAPABILITIES is '%s', so the container got no OpenCL library",
                      given),
               "Add compute to NVIDIA_DRIVER_CAPABILITIES.");
}

static bool has_failed_driver(const DoctorInput *input, Diagnosis *diagnosis)
{
    const Driver *driver = input->installation.driver;
    if (!driver || driver_aborted_in_probe(driver) || !driver_is_unusable(driver))
        return false;
    diagnosis->cause =
        (Cause){driver_describe(input->arena, driver),
                cause_of_failed_driver(input->arena, driver).remedy, .driver = driver};
    return true;
}

static bool lacks_node_permission(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *nodes = nodes_in_state(input, ACCESS_DENIED, ANY_NODE);
    const char *group = input->installation.runtime->vendor == VENDOR_NVIDIA
                            ? "that owns it (often video)"
                            : "render";
    return nodes && set_cause(diagnosis, FORMAT("%s cannot be opened", nodes),
                              FORMAT("Add this user to the group %s, and log in again. If the user "
                                     "is in it, see whether SELinux denies the node.",
                                     group));
}

static bool lacks_shared_node(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *forbidden = nodes_in_state(input, ACCESS_FORBIDDEN, ANY_NODE);
    const char *nodes = nodes_in_state(input, ACCESS_MISSING, ANY_NODE);
    if (forbidden)
        return set_cause(diagnosis, FORMAT("a control group keeps this process from %s", forbidden),
                         FORMAT("Allow %s to the job or the container.", forbidden));
    if (!nodes)
        return false;
    const char *on_host = !strstr(nodes, "-uvm")
                              ? FORMAT("reload %s", input->installation.runtime->modules[0])
                              : "load the module nvidia_uvm: nvidia-modprobe -u -c 0";
    return set_cause(diagnosis, FORMAT("%s is missing", nodes),
                     FORMAT("In a container, pass it in with --device. On a host, %s.", on_host));
}

static bool has_small_bar(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *evidence = small_bar_evidence(input->arena, input->report, input->card);
    return evidence && input->installation.runtime->vendor == VENDOR_INTEL &&
           input->installation.runtime->package &&
           set_cause(diagnosis,
                     FORMAT("Intel's driver refuses a card with a small BAR, and %s", evidence),
                     SMALL_BAR_REMEDY);
}

static bool rusticl_is_off(const DoctorInput *input, Diagnosis *diagnosis)
{
    const char *needed = input->installation.runtime->gallium_driver;
    const char *enabled = host_fact(input, "environment", "RUSTICL_ENABLE");
    if (!needed ||
        (enabled && (!input->card || strstr(enabled, needed) || strstr(enabled, "zink"))))
        return false;
    const char *state = enabled ? FORMAT("it is '%s'", enabled)
                        : node_get(input->report->host, "environment")
                            ? "it is not set"
                            : "this report does not say whether it is set";
    return set_cause(
        diagnosis,
        FORMAT("rusticl lists only the drivers that RUSTICL_ENABLE or its build names, and %s",
               state),
        FORMAT("To use rusticl, set RUSTICL_ENABLE=%s.",
               input->card ? needed : "radeonsi, iris, nouveau or llvmpipe"));
}

Cause cause_in_card_mode(const Card *card)
{
    if (card && str_equal(answers_text(&card->answers, CARD_compute_mode), "prohibited"))
        return (Cause){"the card's compute mode is prohibited",
                       .remedy = "Unless that is meant, run nvidia-smi -c DEFAULT."};
    if (card && card->is_offered != ANSWER_YES &&
        str_equal(answers_text(&card->answers, CARD_mig_mode), "enabled"))
        return (Cause){"the card is in MIG mode, so a process gets only an instance of it that "
                       "exists and is given to it",
                       .remedy = "Unless that is meant, create an instance with nvidia-smi mig, or "
                                 "run nvidia-smi -mig 0."};
    return (Cause){0};
}

static bool is_in_other_mode(const DoctorInput *input, Diagnosis *diagnosis)
{
    Cause cause = cause_in_card_mode(input->card);
    return cause.text && set_cause(diagnosis, cause.text, cause.remedy);
}

static bool has_no_runtime(const DoctorInput *input, Diagnosis *diagnosis)
{
    const Runtime *runtime = input->installation.runtime;
    if (!runtime) {
        diagnosis->cause = (Cause){"not known: clreport knows no OpenCL driver for such a card",
                                   "If the card has an OpenCL driver, install and register it.",
                                   .is_unknown = true};
        return true;
    }
    return !installation_exists(&input->installation) &&
           set_cause(diagnosis,
                     FORMAT("%s is not registered, and its library was not found", runtime->name),
                     FORMAT("To use the card with OpenCL, install that driver (on Debian, %s).",
                            str_or(runtime->package, "mesa-opencl-icd")));
}

typedef enum { NEEDS_CARD = 1, NEEDS_RUNTIME = 2, NEEDS_INSTALLATION = 4 | NEEDS_RUNTIME } Needs;

/* The first row that applies is the diagnosis. Deliberate causes come first, since a card that is
 * hidden on purpose need not be reachable. */
static const struct {
    DiagnosisTest applies;
    Severity severity;
    uint32_t needs;
} diagnoses[] = {
    {is_passed_through, SEVERITY_INFO, NEEDS_CARD},
    {is_of_other_driver, SEVERITY_INFO, NEEDS_CARD},
    {is_excluded, SEVERITY_WARNING, NEEDS_CARD},
    {variable_hides_all, SEVERITY_WARNING, NEEDS_INSTALLATION},
    {is_blocked_by_cgroup, SEVERITY_WARNING, NEEDS_CARD | NEEDS_RUNTIME},
    {lacks_its_module, SEVERITY_REGRESSION, NEEDS_CARD | NEEDS_RUNTIME},
    {module_and_library_differ, SEVERITY_REGRESSION, NEEDS_INSTALLATION},
    {is_missing_in_container, SEVERITY_WARNING, NEEDS_CARD | NEEDS_RUNTIME},
    {is_unregistered, SEVERITY_REGRESSION, NEEDS_INSTALLATION},
    {container_lacks_compute, SEVERITY_REGRESSION, NEEDS_RUNTIME},
    {has_failed_driver, SEVERITY_REGRESSION, NEEDS_INSTALLATION},
    {lacks_node_permission, SEVERITY_REGRESSION, NEEDS_CARD | NEEDS_RUNTIME},
    {lacks_shared_node, SEVERITY_REGRESSION, NEEDS_CARD | NEEDS_INSTALLATION},
    {has_small_bar, SEVERITY_REGRESSION, NEEDS_INSTALLATION},
    {variable_selects_others, SEVERITY_WARNING, NEEDS_INSTALLATION},
    {rusticl_is_off, SEVERITY_WARNING, NEEDS_INSTALLATION},
    {is_in_other_mode, SEVERITY_REGRESSION, NEEDS_CARD | NEEDS_INSTALLATION},
    {has_no_runtime, SEVERITY_WARNING, NEEDS_CARD},
};

static Diagnosis unknown_diagnosis(const DoctorInput *input)
{
    bool may_be_unsupported = !input->card || is_integrated_intel(input->card);
    return (Diagnosis){
        unknown_cause(
            input->arena, input->installation.driver,
            "See whether this release of the driver supports the card, and what dmesg says of it."),
        .severity = may_be_unsupported ? SEVERITY_WARNING : SEVERITY_REGRESSION};
}

/* Whether the driver offers another card of this model, and this one is as reachable. Under MIG, a
 * process gets the slices of only one card. */
static bool lags_behind_equal_card(const DoctorInput *input)
{
    const Card *card = input->card;
    bool has_equal = false;
    if (!card || !input->installation.runtime || !nodes_in_state(input, ACCESS_OK, OWN_NODE) ||
        card_is_virtual_function(card))
        return false;
    FOR_EACH (const Platform, platform, input->report->platforms) {
        FOR_EACH (const Device, device, platform->devices) {
            if (device_is_mig_slice(device))
                return false;
            has_equal |= device->card && card_model_key(device->card) == card_model_key(card);
        }
    }
    return has_equal;
}

/* A missing card is a fault only if a driver was installed for such cards and offers none of them.
 * Mesa is installed with every desktop, and hosts with several cards often reserve some. */
static Severity max_severity(const DoctorInput *input)
{
    const Installation *installation = &input->installation;
    if (!installation_exists(installation))
        return !installation->runtime || (input->card && is_integrated_intel(input->card))
                   ? SEVERITY_INFO
                   : SEVERITY_WARNING;
    const char *gallium_driver = installation->runtime->gallium_driver;
    bool is_wanted =
        installation->runtime->package ||
        (gallium_driver &&
         strstr(str_or(host_fact(input, "environment", "RUSTICL_ENABLE"), ""), gallium_driver));
    return is_wanted && !installation->has_devices ? SEVERITY_REGRESSION : SEVERITY_WARNING;
}

Diagnosis diagnose(const DoctorInput *input)
{
    uint32_t has = (input->card ? NEEDS_CARD : 0U) |
                   (input->installation.runtime ? NEEDS_RUNTIME : 0U) |
                   (installation_exists(&input->installation) ? NEEDS_INSTALLATION : 0U);
    Diagnosis diagnosis = unknown_diagnosis(input);
    for (size_t i = 0; i < COUNT_OF(diagnoses) && !diagnosis.has_match; i++) {
        diagnosis.has_match =
            (diagnoses[i].needs & ~has) == 0 && diagnoses[i].applies(input, &diagnosis);
        if (!diagnosis.has_match)
            continue;
        diagnosis.severity = diagnoses[i].severity;
        if (diagnoses[i].needs == (NEEDS_CARD | NEEDS_RUNTIME) &&
            !installation_exists(&input->installation))
            diagnosis.cause.remedy = FORMAT("%s Install %s too.", diagnosis.cause.remedy,
                                            input->installation.runtime->name);
    }
    if (!diagnosis.has_match && lags_behind_equal_card(input)) {
        diagnosis.cause.remedy = "The driver offers another card of this model, and nothing hides "
                                 "this one. See what dmesg "
                                 "says of it, and reset it or restart the machine.";
        return diagnosis;
    }
    Severity limit = max_severity(input);
    if (severity_exceeds(diagnosis.severity, limit))
        diagnosis.severity = limit;
    return diagnosis;
}
