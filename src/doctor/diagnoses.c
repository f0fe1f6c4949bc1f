/* The table of the causes for which a card is not available to OpenCL, and their severities. */
#include "base/str.h"
#include "doctor/internal.h"

static Cause is_of_other_driver(const DoctorInput *input)
{
    const char *chosen = report_only_driver(input->report);
    return chosen && !input->installation.driver
               ? CAUSE(FORMAT("only %s was asked", chosen),
                       "To examine this card, leave out --driver.")
               : NO_CAUSE;
}

static Cause has_no_driver_for_wsl(const DoctorInput *input)
{
    return card_is_of_wsl(input->card) && input->installation.runtime->vendor == VENDOR_NVIDIA
               ? CAUSE("this is WSL, where NVIDIA's driver offers no OpenCL, and no other is "
                       "installed",
                       WSL_REMEDY)
               : NO_CAUSE;
}

static Cause is_under_wsl(const DoctorInput *input)
{
    return card_is_of_wsl(input->card)
               ? CAUSE(FORMAT("this is WSL, and %s finds no GPU through Windows",
                              input->installation.runtime->name),
                       "Update the graphics driver on Windows, and run wsl --update. A container "
                       "also needs /usr/lib/wsl mounted.")
               : NO_CAUSE;
}

static Cause appears_at_second_attempt(const DoctorInput *input)
{
    return find_successful_trial(input, EVIDENCE_TRIED_AGAIN, NULL)
               ? CAUSE("its driver lists it only at times: it did at a second attempt",
                       "If that happens only after a boot, have the machine start the card first. "
                       "Otherwise see what the kernel's log says of it.")
               : NO_CAUSE;
}

static Cause has_failed_driver(const DoctorInput *input)
{
    const Driver *driver = input->installation.driver;
    if (!driver || !driver_is_unusable_before_probes(driver))
        return NO_CAUSE;
    return (Cause){driver_describe(input->arena, driver),
                   driver_is_left_over(input->arena, driver)
                       ? remedy_to_install(input)
                       : cause_of_failed_driver(input->arena, input->report, driver).remedy,
                   .driver = driver};
}

/* The driver of a GPU reserves far more addresses than the card has memory. */
static Cause lacks_address_space(const DoctorInput *input)
{
    bool is_processor = runtime_is_for_processor(input->installation.runtime);
    return input->installation.has_devices
               ? NO_CAUSE
               : cause_in_memory_limit(input->arena, input->report,
                                       is_processor ? SMALL_MEMORY_LIMIT : UINT64_MAX);
}

typedef enum {
    /* What a row needs. */
    CARD = 1 << 0,
    RUNTIME = 1 << 1,
    INSTALLED = 1 << 2 | RUNTIME,
    UNBOUND = 1 << 3 | CARD | RUNTIME, /* the card lacks the kernel module that it needs */
    HARDWARE = 1 << 4,                 /* the driver may have something here to list */
    NEEDS = (1 << 5) - 1,

    DELIBERATE = 1 << 5,
    IN_KERNEL = 1 << 6,    /* the remedy is for the host, wherever the program runs */
    THEN_INSTALL = 1 << 7, /* the remedy also says how to get the driver, if that is missing */
} RowFlag;

#define FAULT SEVERITY_REGRESSION
#define WARNING SEVERITY_WARNING
#define INFO SEVERITY_INFO

/* The first row that applies is the diagnosis. A remedy that was tried and worked comes before all
 * that is inferred. Deliberate causes come next, since such a card need not be reachable. The rest
 * goes from the kernel up to the driver, and ends with what is only likely. */
/* clang-format off */
static const struct {
    Cause (*explain)(const DoctorInput *input);
    Severity severity;
    uint32_t flags;
} diagnoses[] = {
    {appears_at_second_attempt, FAULT,   INSTALLED},
    {variable_hides_in_trial,   WARNING, INSTALLED | DELIBERATE},
    {variable_is_at_fault,      FAULT,   RUNTIME},
    {needs_only_registration,   FAULT,   INSTALLED},

    {is_passed_through,         INFO,    CARD | DELIBERATE},
    {is_of_other_driver,        INFO,    CARD | DELIBERATE},
    {is_idle_function,          INFO,    CARD | DELIBERATE},
    {is_not_in_container,       INFO,    CARD | RUNTIME | DELIBERATE},
    {is_excluded,               WARNING, CARD | DELIBERATE},
    {is_switched_off,           WARNING, UNBOUND | DELIBERATE | IN_KERNEL},
    {is_reserved,               WARNING, UNBOUND | DELIBERATE | IN_KERNEL},
    {variable_hides_all,        WARNING, INSTALLED | DELIBERATE},
    {has_lost_all_nodes,        FAULT,   CARD | RUNTIME},
    {is_blocked_by_cgroup,      WARNING, CARD | RUNTIME | DELIBERATE | THEN_INSTALL},

    {has_no_driver_for_wsl,     WARNING, CARD | RUNTIME},
    {is_unsupported,            FAULT,   CARD | RUNTIME},
    {is_of_other_branch,        FAULT,   UNBOUND | IN_KERNEL},
    {has_no_modeset,            FAULT,   UNBOUND | IN_KERNEL | THEN_INSTALL},
    {module_is_absent,          FAULT,   UNBOUND | IN_KERNEL | THEN_INSTALL},
    {module_is_blocked,         FAULT,   UNBOUND | IN_KERNEL | THEN_INSTALL},
    {kernel_log_has_bind_error, FAULT,   UNBOUND | IN_KERNEL | THEN_INSTALL},
    {module_is_unsigned,        FAULT,   UNBOUND | IN_KERNEL | THEN_INSTALL},
    {lacks_its_module,          FAULT,   UNBOUND | IN_KERNEL | THEN_INSTALL},
    {has_no_module,             FAULT,   CARD | RUNTIME | IN_KERNEL | THEN_INSTALL},
    {module_and_library_differ, FAULT,   INSTALLED},

    {lacks_own_node,            WARNING, CARD | RUNTIME | THEN_INSTALL},
    {is_unregistered,           FAULT,   INSTALLED},
    {container_lacks_compute,   FAULT,   RUNTIME},
    {has_failed_driver,         FAULT,   INSTALLED},
    {lacks_node_permission,     FAULT,   CARD | RUNTIME | THEN_INSTALL},
    {kernel_log_has_card_error, FAULT,   CARD | INSTALLED | IN_KERNEL},
    {lacks_shared_node,         FAULT,   CARD | INSTALLED},
    {has_small_bar,             FAULT,   INSTALLED},
    {variable_selects_others,   WARNING, INSTALLED | DELIBERATE},
    {rusticl_is_off,            WARNING, INSTALLED},
    {is_in_other_mode,          FAULT,   CARD | INSTALLED},
    {driver_log_has_error,      FAULT,   INSTALLED | HARDWARE},
    {misses_library,            FAULT,   INSTALLED | HARDWARE},

    {kernel_log_has_api_error,  FAULT,   CARD | INSTALLED},
    {lacks_fabric_manager,      FAULT,   CARD | INSTALLED | IN_KERNEL},
    {may_be_unsupported,        FAULT,   CARD | INSTALLED},
    {mesa_is_not_enough,        WARNING, CARD | INSTALLED},
    {lacks_address_space,       FAULT,   INSTALLED | HARDWARE},
    {is_under_wsl,              WARNING, CARD | RUNTIME},
    {is_also_unregistered,      FAULT,   INSTALLED | HARDWARE},
    {has_no_runtime,            WARNING, CARD},
};
/* clang-format on */

static uint32_t needs_met(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    const char *bound = bound_module(input), *needed = needed_module(input);
    bool is_unbound = needed && !str_equal(bound, needed);
    bool may_have_hardware =
        input->card || !input->report->knows_cards || runtime_is_for_processor(runtime);
    return (input->card ? CARD : 0U) | (runtime ? RUNTIME : 0U) |
           (runtime && installation_exists(&input->installation) ? INSTALLED : 0U) |
           (is_unbound ? UNBOUND : 0U) | (may_have_hardware ? HARDWARE : 0U);
}

static const char *complete_remedy(const DoctorInput *input, const char *remedy, uint32_t flags)
{
    const char *advice = card_generation(input->card)->advice;
    if (flags & IN_KERNEL)
        remedy = remedy_for_kernel(input, remedy);
    if (!(flags & THEN_INSTALL))
        return remedy;
    if (!installation_exists(&input->installation)) {
        const char *install = remedy_to_install(input);
        return str_equal(remedy, install)
                   ? remedy
                   : FORMAT("%s Its OpenCL driver is missing too. %s", remedy, install);
    }
    return flags & IN_KERNEL && advice && input->installation.runtime->is_tied_to_module
               ? FORMAT("%s %s", remedy, advice)
               : remedy;
}

static const char *last_resort(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    const Generation *generation = card_generation(input->card);
    if (runtime_is_for_processor(runtime))
        return str_or(runtime->last_resort,
                      "See whether this release of the driver supports the processor.");
    const char *first = rusticl_is_asked_for(input) ? NULL : generation->advice;
    if (runtime && runtime->last_resort)
        first = remedy_for_kernel(input, runtime->last_resort);
    else if (generation->module_settings && str_equal(bound_module(input), "radeon"))
        first = remedy_for_kernel(
            input, FORMAT("Try it under amdgpu, with %s on the kernel's command line.",
                          generation->module_settings));
    return FORMAT("%s%sSee whether this release of the driver supports the card, and what the "
                  "kernel's log says of it.",
                  str_or(first, ""), first ? " " : "");
}

static Diagnosis unknown_diagnosis(const DoctorInput *input)
{
    const Driver *driver = input->installation.driver;
    const char *detail = driver ? driver->detail : NULL, *remedy = last_resort(input);
    Cause usual = cause_of_error_code(input->arena, detail,
                                      runtime_is_for_processor(input->installation.runtime));
    Cause cause = usual.text ? (Cause){FORMAT("%s; %s", detail, usual.text),
                                       FORMAT("%s %s", usual.remedy, remedy), .is_unknown = true}
                             : unknown_cause(input->arena, driver, remedy);
    bool may_be_unsupported = !input->card || card_is_integrated(input->card);
    return (Diagnosis){cause, .severity = may_be_unsupported ? WARNING : FAULT};
}

static Diagnosis find_row(const DoctorInput *input)
{
    uint32_t met = needs_met(input);
    for (size_t i = 0; i < COUNT_OF(diagnoses); i++) {
        uint32_t flags = diagnoses[i].flags;
        Cause cause = flags & NEEDS & ~met ? NO_CAUSE : diagnoses[i].explain(input);
        if (!cause.text)
            continue;
        cause.remedy = complete_remedy(input, cause.remedy, flags);
        return (Diagnosis){cause, diagnoses[i].severity, true, (flags & DELIBERATE) != 0};
    }
    return unknown_diagnosis(input);
}

/* A row gives the highest severity, and the rest of the machine may lower it. */

/* Whether the driver offers another card of this model. Under MIG, a process gets the slices of
 * only one card. Where devices give no address, it does if all the cards in doubt are alike. */
static bool has_equal_card_offered(const DoctorInput *input)
{
    const Card *card = input->card;
    bool has_equal = card->is_offered == ANSWER_UNKNOWN;
    FOR_EACH (const Card, other, input->report->cards)
        if (other->is_offered == ANSWER_UNKNOWN && card_vendor(other) == card_vendor(card) &&
            card_model_key(other) != card_model_key(card))
            has_equal = false;
    FOR_EACH (const Platform, platform, input->report->platforms) {
        FOR_EACH (const Device, device, platform->devices) {
            if (device_is_mig_slice(device))
                return false;
            has_equal |= card->is_offered == ANSWER_NO && device->card &&
                         card_model_key(device->card) == card_model_key(card);
        }
    }
    return has_equal;
}

static bool offers_discrete_gpu(const Report *report)
{
    FOR_EACH (const Card, card, report->cards)
        if (card->is_offered != ANSWER_NO && !card_is_integrated(card))
            return true;
    return false;
}

/* Whether the machine's module serves a newer card, and has dropped this one. */
static bool is_dropped_beside_newer_card(const DoctorInput *input)
{
    if (!card_generation(input->card)->last_branch || card_uses_nvidia_module(input->card))
        return false;
    FOR_EACH (const Card, other, input->report->cards)
        if (card_uses_nvidia_module(other) && !card_generation(other)->last_branch)
            return true;
    return false;
}

/* Whether a driver was installed so that such a card would compute. */
static bool is_wanted(const DoctorInput *input)
{
    const Installation *installation = &input->installation;
    return installation_exists(installation) &&
           (!runtime_is_mesa(installation->runtime) || rusticl_is_asked_for(input));
}

/* Whether the card is likely there for the display, beside a GPU that computes. An image may have
 * every vendor's driver, or only the registrations. NVIDIA's module is no accident, though. */
static bool is_spare(const DoctorInput *input, const Diagnosis *diagnosis)
{
    const Card *card = input->card;
    if (!card || card->is_offered != ANSWER_NO || has_equal_card_offered(input))
        return false;
    if (card_is_integrated(card) || card_generation(card)->support == SUPPORT_NONE)
        return !is_wanted(input) || report_lists_gpu(input->report);
    if (is_dropped_beside_newer_card(input))
        return true;
    bool is_too_old = card_generation(card)->support != SUPPORT_FULL ||
                      (card_generation(card)->last_branch && !card_uses_nvidia_module(card));
    bool has_other_module = input->installation.has_devices && bound_module(input) &&
                            !str_equal(bound_module(input), needed_module(input));
    bool is_left_over = driver_is_left_over(input->arena, input->installation.driver) &&
                        !card_uses_nvidia_module(card);
    return offers_discrete_gpu(input->report) &&
           (!is_wanted(input) || is_left_over || has_other_module ||
            (is_too_old && !diagnosis->cause.is_verified));
}

/* A missing card is a fault only if a driver was installed for such cards and offers none of them,
 * since hosts with several cards often reserve some. */
static Severity max_severity(const DoctorInput *input, const Diagnosis *diagnosis)
{
    const Installation *installation = &input->installation;
    const Card *card = input->card;
    if (!installation->runtime || is_spare(input, diagnosis))
        return SEVERITY_INFO;
    /* Another driver may have the card, and WSL has a GPU whether or not anyone wants it. */
    if (card && (card->is_offered != ANSWER_NO || card_is_of_wsl(card)))
        return SEVERITY_WARNING;
    return is_wanted(input) && !installation->has_devices &&
                   !runtime_is_for_processor(installation->runtime)
               ? SEVERITY_REGRESSION
               : SEVERITY_WARNING;
}

/* One of several equal cards that nothing hides is broken, whatever the others do. */
static bool fails_among_equal_cards(const DoctorInput *input, const Diagnosis *diagnosis)
{
    return input->card && input->installation.runtime && has_equal_card_offered(input) &&
           (diagnosis->has_match
                ? !diagnosis->is_deliberate && kernel_log_has_card_error(input).text
                : has_reachable_node(input));
}

static Severity severity_on_machine(const DoctorInput *input, const Diagnosis *diagnosis)
{
    Severity limit = fails_among_equal_cards(input, diagnosis) ? SEVERITY_REGRESSION
                                                               : max_severity(input, diagnosis);
    return severity_exceeds(diagnosis->severity, limit) ? limit : diagnosis->severity;
}

Diagnosis diagnose(const DoctorInput *input)
{
    Diagnosis diagnosis = find_row(input);
    if (!diagnosis.has_match && fails_among_equal_cards(input, &diagnosis))
        diagnosis.cause.remedy = "The driver offers another card of this model, and nothing hides "
                                 "this one. See what the kernel's log says of it, and reset it or "
                                 "restart the machine.";
    diagnosis.severity = severity_on_machine(input, &diagnosis);
    diagnosis.cause.evidence = describe_evidence(input, &diagnosis.cause);
    return diagnosis;
}
