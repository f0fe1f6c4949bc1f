#include "doctor/diagnoses.h"

#include <string.h>

#include "base/str.h"
#include "doctor/failures.h"
#include "doctor/small_bar.h"
#include "model/redaction.h"
#include "os/search.h"

#define WORDS(...) arena_printf(patient->arena, __VA_ARGS__)

/* Each of these returns true after filling in cause and remedy, if its cause is the patient's. */
typedef bool (*Test)(const Patient *patient, Diagnosis *diagnosis);

static bool conclude(Diagnosis *diagnosis, const char *cause, const char *remedy)
{
    diagnosis->cause = cause;
    diagnosis->remedy = remedy;
    return true;
}

static const char *host_fact(const Patient *patient, const char *map, const char *name)
{
    return node_string(node_get(node_get(patient->report->host, map), name));
}

static const char *kernel_driver(const Patient *patient)
{
    return answers_text(&patient->card->answers, CARD_kernel_driver);
}

static bool is_own(const DeviceNode *node)
{
    return pattern_fits("/dev/nvidia[0-9]*", node->path) || str_starts(node->path, "/dev/dri/");
}

typedef enum { OWN_NODE, ANY_NODE } NodeChoice;

/* The nodes that the runtime needs and that are in this state, joined, or NULL. */
static const char *nodes_in_state(const Patient *patient, Access access, NodeChoice choice)
{
    const char *shared = choice == ANY_NODE ? patient->installation.runtime->shared_nodes : NULL;
    Strings paths = {0};
    FOR_EACH (const DeviceNode, node, patient->card->nodes)
        if (node->access == access &&
            (is_own(node) || (shared && pattern_fits(shared, node->path))))
            strings_add(patient->arena, &paths, node->path);
    return paths.count ? strings_join(patient->arena, &paths, SIZE_MAX) : NULL;
}

static bool belongs_to_guest(const Patient *patient, Diagnosis *diagnosis)
{
    const char *module = str_or(kernel_driver(patient), "");
    return (pattern_fits("*vfio?pci", module) || str_equal(module, "pci-stub") ||
            str_equal(module, "pciback")) &&
           conclude(diagnosis,
                    WORDS("it is bound to %s, and so kept for a virtual machine", module),
                    "To use it here, bind it to its own kernel driver.");
}

static bool is_excluded(const Patient *patient, Diagnosis *diagnosis)
{
    return answers_number(&patient->card->answers, CARD_excluded, false) &&
           conclude(diagnosis, "the kernel module was told to exclude it",
                    "To use it, take it out of NVreg_ExcludedGpus.");
}

static size_t count_vendors_cards(const Patient *patient)
{
    size_t count = 0;
    FOR_EACH (const BusCard, card, patient->report->cards)
        count += bus_card_vendor(card) == patient->installation.runtime->vendor;
    return count;
}

/* Drivers read such a list up to its first entry that names no card. */
static bool may_select_a_card(const Patient *patient, const char *list)
{
    uint64_t index, cards = count_vendors_cards(patient);
    if (scan_digits(&list, 10, &index))
        return index < cards || cards == 0;
    return str_starts(list, "GPU-") || str_starts(list, "MIG-") || str_starts(list, REMOVED) ||
           is_digest(list);
}

static bool blame_variable(const Patient *patient, Diagnosis *diagnosis, const char *name,
                           const char *effect)
{
    const char *value = host_fact(patient, "environment", name);
    return conclude(diagnosis,
                    *value ? WORDS("%s is '%s', which %s", name, value, effect)
                           : WORDS("%s is empty, which %s", name, effect),
                    WORDS("Unless that is meant, unset %s.", name));
}

static bool variable_hides_all(const Patient *patient, Diagnosis *diagnosis)
{
    const Runtime *runtime = patient->installation.runtime;
    for (size_t i = 0;
         i < MOST_NAMES && runtime->variables[i] && !patient->installation.has_devices; i++) {
        const char *value = host_fact(patient, "environment", runtime->variables[i]);
        if (value &&
            (*value ? !may_select_a_card(patient, value) : i == 0 && runtime->empty_variable_hides))
            return blame_variable(patient, diagnosis, runtime->variables[i], "hides every card");
    }
    return false;
}

/* NVIDIA takes the start of a UUID for the whole. */
static Tristate names_by_id(const Strings *entries, const BusCard *card)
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

/* What the list does to the card, or NULL if it explains nothing. Drivers number cards in an order
 * of their own, so numbers explain only why fewer are offered than there are. */
static const char *effect_of_list(const Patient *patient, const char *list)
{
    Strings entries = str_split(patient->arena, list, ",");
    Tristate is_named = names_by_id(&entries, patient->card);
    bool has_devices = patient->installation.has_devices;
    if (entries.count == 0 || is_named == ANSWER_YES)
        return NULL;
    if (is_named == ANSWER_NO ||
        (has_devices && (!patient->card || entries.count < count_vendors_cards(patient))))
        return "hides the cards that it does not name";
    return has_devices || is_digit(*list)
               ? NULL
               : "may hide it; this report cannot tell which cards it names";
}

static bool variable_selects_others(const Patient *patient, Diagnosis *diagnosis)
{
    const char *const *names = patient->installation.runtime->variables;
    for (size_t i = 0; i < MOST_NAMES && names[i]; i++) {
        const char *effect =
            effect_of_list(patient, str_or(host_fact(patient, "environment", names[i]), ""));
        if (effect)
            return blame_variable(patient, diagnosis, names[i], effect);
    }
    return false;
}

static bool is_kept_from_job(const Patient *patient, Diagnosis *diagnosis)
{
    const char *nodes = nodes_in_state(patient, ACCESS_FORBIDDEN, OWN_NODE);
    return nodes &&
           conclude(
               diagnosis, WORDS("a control group keeps this process from %s", nodes),
               "Unless that is meant, ask the scheduler or the container's runtime for the card.");
}

static bool is_kept_from_container(const Patient *patient, Diagnosis *diagnosis)
{
    const char *nodes = nodes_in_state(patient, ACCESS_MISSING, OWN_NODE);
    const char *chosen = patient->installation.runtime->vendor == VENDOR_NVIDIA
                             ? host_fact(patient, "environment", "NVIDIA_VISIBLE_DEVICES")
                             : NULL;
    return nodes &&
           conclude(diagnosis,
                    WORDS("%s is missing, as in a container that was not given this card%s", nodes,
                          chosen ? WORDS(" (NVIDIA_VISIBLE_DEVICES is '%s')", chosen) : ""),
                    WORDS("Unless that is meant, pass %s to the container. On a host, reload %s.",
                          str_or(nodes_in_state(patient, ACCESS_MISSING, ANY_NODE), nodes),
                          str_or(kernel_driver(patient), "its module")));
}

static bool lacks_its_module(const Patient *patient, Diagnosis *diagnosis)
{
    const Runtime *runtime = patient->installation.runtime;
    const char *bound = kernel_driver(patient);
    const char *needed = runtime->modules[1]
                             ? WORDS("%s or %s", runtime->modules[0], runtime->modules[1])
                             : runtime->modules[0];
    if (!bound)
        return conclude(diagnosis, "no kernel driver is bound to it",
                        WORDS("Load the module %s. If it does not bind, dmesg says why.", needed));
    return !runtime_takes_module(runtime, bound) &&
           conclude(diagnosis,
                    WORDS("its kernel driver is %s, and %s needs %s", bound, runtime->name, needed),
                    WORDS("Install the module %s, blacklist %s, and restart.", needed, bound));
}

static bool releases_differ(const Patient *patient, Diagnosis *diagnosis)
{
    const Installation *installation = &patient->installation;
    const char *name = installation->runtime->modules[0],
               *module = host_fact(patient, "modules", name);
    const char *file =
        str_basename(str_or(installation->driver ? installation->driver->path : NULL, ""));
    const char *suffix = strstr(file, ".so."), *library = suffix ? suffix + strlen(".so.") : "";
    return installation->runtime->is_tied_to_module && !installation->has_devices && module &&
           is_digit(*module) && strchr(library, '.') && !str_equal(module, library) &&
           conclude(diagnosis,
                    WORDS("the kernel module %s is %s, and the library %s is %s", name, module,
                          file, library),
                    "Restart the machine, so that the updated module is loaded. In a container, "
                    "use the host's library.");
}

static bool is_unregistered(const Patient *patient, Diagnosis *diagnosis)
{
    const Node *library = patient->installation.unregistered;
    if (!library)
        return false;
    const char *chosen = host_fact(patient, "environment", "OCL_ICD_VENDORS");
    const char *folder = node_string(node_get(patient->report->loader, "vendors"));
    /* A real file's name would go stale with the next release of the module. */
    const char *line =
        patient->installation.runtime->is_tied_to_module ? library->key : library->text;
    return conclude(diagnosis,
                    WORDS("%s is installed, but nothing registers it with the loader%s",
                          library->key,
                          chosen ? WORDS(", and OCL_ICD_VENDORS is '%s'", chosen) : ""),
                    chosen ? WORDS("Unset OCL_ICD_VENDORS, or point it at a folder with an .icd "
                                   "file that has the line %s.",
                                   line)
                           : WORDS("Write the line %s into an .icd file in %s.", line,
                                   str_or(folder, "/etc/OpenCL/vendors")));
}

static bool container_lacks_compute(const Patient *patient, Diagnosis *diagnosis)
{
    const Installation *installation = &patient->installation;
    const char *given = host_fact(patient, "environment", "NVIDIA_DRIVER_CAPABILITIES");
    bool has_library = installation->driver ? installation->driver->status != DRIVER_LOAD_FAILED
                                            : installation_exists(installation);
    return installation->runtime->vendor == VENDOR_NVIDIA && !has_library && given && *given &&
           !strstr(given, "compute") && !strstr(given, "all") &&
           conclude(
               diagnosis,
               WORDS("NVIDIA_DRIVER_CAPABILITIES is '%s', so the container got no OpenCL library",
                     given),
               "Add compute to NVIDIA_DRIVER_CAPABILITIES.");
}

static bool has_failed_driver(const Patient *patient, Diagnosis *diagnosis)
{
    const Driver *driver = patient->installation.driver;
    Finding failure = {0};
    if (!driver || driver_broke_off_in_probe(driver) ||
        !(driver_failed(driver) || driver->status == DRIVER_IGNORED))
        return false;
    explain_failed_driver(patient->arena, &failure, driver);
    return conclude(diagnosis, driver_describe(patient->arena, driver), failure.remedy);
}

static bool is_denied(const Patient *patient, Diagnosis *diagnosis)
{
    const char *nodes = nodes_in_state(patient, ACCESS_DENIED, ANY_NODE);
    const char *group = patient->installation.runtime->vendor == VENDOR_NVIDIA
                            ? "that owns it (often video)"
                            : "render";
    return nodes && conclude(diagnosis, WORDS("%s cannot be opened", nodes),
                             WORDS("Add this user to the group %s, and log in again. If the user "
                                   "is in it, see whether SELinux denies the node.",
                                   group));
}

static bool lacks_shared_node(const Patient *patient, Diagnosis *diagnosis)
{
    const char *forbidden = nodes_in_state(patient, ACCESS_FORBIDDEN, ANY_NODE);
    const char *nodes = nodes_in_state(patient, ACCESS_MISSING, ANY_NODE);
    if (forbidden)
        return conclude(diagnosis, WORDS("a control group keeps this process from %s", forbidden),
                        WORDS("Allow %s to the job or the container.", forbidden));
    if (!nodes)
        return false;
    const char *on_host = !strstr(nodes, "-uvm")
                              ? WORDS("reload %s", patient->installation.runtime->modules[0])
                              : "load the module nvidia_uvm: nvidia-modprobe -u -c 0";
    return conclude(diagnosis, WORDS("%s is missing", nodes),
                    WORDS("In a container, pass it in with --device. On a host, %s.", on_host));
}

static bool has_small_bar(const Patient *patient, Diagnosis *diagnosis)
{
    const char *evidence = small_bar_evidence(patient->arena, patient->report, patient->card);
    return evidence && patient->installation.runtime->vendor == VENDOR_INTEL &&
           patient->installation.runtime->package &&
           conclude(diagnosis,
                    WORDS("Intel's driver refuses a card with a small BAR, and %s", evidence),
                    SMALL_BAR_REMEDY);
}

static bool rusticl_is_off(const Patient *patient, Diagnosis *diagnosis)
{
    const char *needed = patient->installation.runtime->gallium_driver;
    const char *enabled = host_fact(patient, "environment", "RUSTICL_ENABLE");
    if (!needed ||
        (enabled && (!patient->card || strstr(enabled, needed) || strstr(enabled, "zink"))))
        return false;
    const char *state = enabled ? WORDS("it is '%s'", enabled)
                        : node_get(patient->report->host, "environment")
                            ? "it is not set"
                            : "this report does not say whether it is set";
    return conclude(
        diagnosis,
        WORDS("rusticl lists only the drivers that RUSTICL_ENABLE or its build names, and %s",
              state),
        WORDS("To use rusticl, set RUSTICL_ENABLE=%s.",
              patient->card ? needed : "radeonsi, iris, nouveau or llvmpipe"));
}

static bool has_no_runtime(const Patient *patient, Diagnosis *diagnosis)
{
    const Runtime *runtime = patient->installation.runtime;
    if (!runtime)
        return conclude(diagnosis, "not known: clreport knows no OpenCL driver for such a card",
                        "If the card has an OpenCL driver, install and register it.");
    return !installation_exists(&patient->installation) &&
           conclude(diagnosis,
                    WORDS("%s is not registered, and its library was not found", runtime->name),
                    WORDS("To use the card with OpenCL, install that driver (on Debian, %s).",
                          str_or(runtime->package, "mesa-opencl-icd")));
}

typedef enum { NEEDS_CARD = 1, NEEDS_RUNTIME = 2, NEEDS_INSTALLATION = 4 | NEEDS_RUNTIME } Needs;

/* The first that applies is the diagnosis. What is done on purpose comes first, since a card that
 * is hidden need not be reachable. */
static const struct {
    Test applies;
    Severity severity;
    uint32_t needs;
} diagnoses[] = {
    {belongs_to_guest, SEVERITY_INFO, NEEDS_CARD},
    {is_excluded, SEVERITY_WARNING, NEEDS_CARD},
    {variable_hides_all, SEVERITY_WARNING, NEEDS_INSTALLATION},
    {is_kept_from_job, SEVERITY_WARNING, NEEDS_CARD | NEEDS_RUNTIME},
    {lacks_its_module, SEVERITY_REGRESSION, NEEDS_CARD | NEEDS_RUNTIME},
    {releases_differ, SEVERITY_REGRESSION, NEEDS_INSTALLATION},
    {is_kept_from_container, SEVERITY_WARNING, NEEDS_CARD | NEEDS_RUNTIME},
    {is_unregistered, SEVERITY_REGRESSION, NEEDS_INSTALLATION},
    {container_lacks_compute, SEVERITY_REGRESSION, NEEDS_RUNTIME},
    {has_failed_driver, SEVERITY_REGRESSION, NEEDS_INSTALLATION},
    {is_denied, SEVERITY_REGRESSION, NEEDS_CARD | NEEDS_RUNTIME},
    {lacks_shared_node, SEVERITY_REGRESSION, NEEDS_CARD | NEEDS_INSTALLATION},
    {has_small_bar, SEVERITY_REGRESSION, NEEDS_INSTALLATION},
    {variable_selects_others, SEVERITY_WARNING, NEEDS_INSTALLATION},
    {rusticl_is_off, SEVERITY_WARNING, NEEDS_INSTALLATION},
    {has_no_runtime, SEVERITY_WARNING, NEEDS_CARD},
};

static Diagnosis admit_ignorance(const Patient *patient)
{
    bool may_be_unsupported = !patient->card || is_integrated_intel(patient->card);
    return (Diagnosis){
        .cause = unknown_cause(patient->arena, patient->installation.driver),
        .remedy =
            "See whether this release of the driver supports the card, and what dmesg says of it.",
        .severity = may_be_unsupported ? SEVERITY_WARNING : SEVERITY_REGRESSION};
}

/* A fault needs a driver that was installed for such cards and that reaches none of them. Mesa
 * comes with the desktop, and of several cards some are often kept back. */
static Severity gravest_for(const Patient *patient)
{
    const Installation *installation = &patient->installation;
    if (!installation_exists(installation))
        return !installation->runtime || (patient->card && is_integrated_intel(patient->card))
                   ? SEVERITY_INFO
                   : SEVERITY_WARNING;
    const char *gallium_driver = installation->runtime->gallium_driver;
    bool is_wanted =
        installation->runtime->package ||
        (gallium_driver &&
         strstr(str_or(host_fact(patient, "environment", "RUSTICL_ENABLE"), ""), gallium_driver));
    return is_wanted && !installation->has_devices ? SEVERITY_REGRESSION : SEVERITY_WARNING;
}

Diagnosis diagnose(const Patient *patient)
{
    uint32_t has = (patient->card ? NEEDS_CARD : 0U) |
                   (patient->installation.runtime ? NEEDS_RUNTIME : 0U) |
                   (installation_exists(&patient->installation) ? NEEDS_INSTALLATION : 0U);
    Diagnosis diagnosis = admit_ignorance(patient);
    for (size_t i = 0; i < COUNT_OF(diagnoses) && !diagnosis.is_known; i++) {
        diagnosis.is_known =
            (diagnoses[i].needs & ~has) == 0 && diagnoses[i].applies(patient, &diagnosis);
        if (!diagnosis.is_known)
            continue;
        diagnosis.severity = diagnoses[i].severity;
        if (diagnoses[i].needs == (NEEDS_CARD | NEEDS_RUNTIME) &&
            !installation_exists(&patient->installation))
            diagnosis.remedy =
                WORDS("%s Install %s too.", diagnosis.remedy, patient->installation.runtime->name);
    }
    Severity gravest = gravest_for(patient);
    if (severity_exceeds(diagnosis.severity, gravest))
        diagnosis.severity = gravest;
    return diagnosis;
}
