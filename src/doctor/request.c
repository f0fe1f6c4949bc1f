/* What to look at and to try, given what is missing from a report that was just collected. */
#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

static void add_trial(Arena *arena, EvidenceRequest *request, Trial trial)
{
    FOR_EACH (const Trial, known, request->trials)
        if (str_equal(known->library, trial.library) &&
            str_equal(known->setting.name, trial.setting.name) &&
            str_equal(known->setting.value, trial.setting.value) &&
            str_equal(known->also_unset, trial.also_unset))
            return;
    *VECTOR_PUSH(arena, request->trials) = trial;
}

static void try_without(const DoctorInput *input, EvidenceRequest *request, const char *name,
                        const char *other)
{
    Trial trial = {EVIDENCE_TRIED_UNSET, installation_library(&input->installation),
                   .setting = {name, NULL}, .also_unset = other};
    add_trial(input->arena, request, trial);
}

static void try_with(const DoctorInput *input, EvidenceRequest *request, const char *library,
                     EnvironmentVariable setting)
{
    if (!host_fact(input, "environment", setting.name) || str_equal(setting.name, "RUSTICL_ENABLE"))
        add_trial(input->arena, request, (Trial){EVIDENCE_TRIED_SET, library, .setting = setting});
}

/* The report does not record the dynamic linker's variables, so collection skips an unset one. */
static void try_variables(const DoctorInput *input, EvidenceRequest *request)
{
    const Runtime *runtime = input->installation.runtime;
    const char *library = installation_library(&input->installation);
    for (size_t i = 0; runtime && i < MAX_RUNTIME_NAMES && runtime->variables[i]; i++)
        try_without(input, request, runtime->variables[i], NULL);
    /* Slurm sets both of AMD's, and each hides the cards by itself. */
    if (runtime && runtime->variables[1])
        try_without(input, request, runtime->variables[0], runtime->variables[1]);
    if (input->card && gallium_driver(input) && !rusticl_is_asked_for(input))
        try_with(input, request, library,
                 (EnvironmentVariable){"RUSTICL_ENABLE", gallium_driver(input)});
    if (runtime && runtime->package == PACKAGE_ROCM &&
        card_generation(input->card)->support == SUPPORT_ENDED)
        try_with(input, request, library, (EnvironmentVariable){"ROC_ENABLE_PRE_VEGA", "1"});
    try_without(input, request, "LD_LIBRARY_PATH", NULL);
    try_without(input, request, "LD_PRELOAD", NULL);
    FOR_EACH_CHILD (variable, node_get(input->report->host, "environment"))
        if (str_equal(variable->key, "OPENCL_LAYERS") ||
            (runtime && any_pattern_matches(runtime->other_variables, variable->key)))
            try_without(input, request, variable->key, NULL);
}

/* A driver in /opt or /usr/local may need the libraries beside it. */
static void try_own_folder(const DoctorInput *input, EvidenceRequest *request)
{
    const Driver *driver = input->installation.driver;
    const char *path = str_or(driver->path, driver->library);
    if (*path == '/' && !any_pattern_matches("/usr/lib* /lib* /nix/*", path))
        try_with(input, request, driver->library,
                 (EnvironmentVariable){"LD_LIBRARY_PATH",
                                       FORMAT("%.*s", (int)(str_basename(path) - path - 1), path)});
}

/* The card's driver may be registered in the system's folder, which this loader does not read. */
static void try_system_folder(const DoctorInput *input, EvidenceRequest *request)
{
    const char *folder = report_vendors_folder(input->report);
    if (host_fact(input, "environment", "OCL_ICD_VENDORS"))
        add_trial(input->arena, request,
                  (Trial){EVIDENCE_TRIED_UNSET, .setting = {"OCL_ICD_VENDORS", NULL}});
    else if (folder && !str_starts(folder, SYSTEM_VENDORS))
        try_with(input, request, NULL,
                 (EnvironmentVariable){"OCL_ICD_VENDORS", SYSTEM_VENDORS "/"});
}

/* The switch for Intel's log also makes it read its other debug keys, so with one of those set the
 * trace would be no control. */
static const char *log_settings(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    if (!runtime || !runtime->log_settings)
        return "";
    FOR_EACH_CHILD (variable, node_get(input->report->host, "environment"))
        if (runtime->package == PACKAGE_INTEL &&
            any_pattern_matches("*Override* NEO_*", variable->key))
            return "";
    return runtime->log_settings;
}

static void add_trace(const DoctorInput *input, EvidenceRequest *request, bool builds_kernel)
{
    const char *library = installation_library(&input->installation);
    FOR_EACH (Trace, known, request->traces) {
        if (str_equal(known->library, library)) {
            known->builds_kernel |= builds_kernel;
            return;
        }
    }
    *VECTOR_PUSH(input->arena, request->traces) =
        (Trace){library, log_settings(input), builds_kernel};
}

/* A driver that hangs would only hang again. */
static bool can_run_again(const Driver *driver)
{
    return driver && *driver->library && !driver_is_combined(driver) &&
           driver->status != DRIVER_TIMED_OUT && driver->status != DRIVER_IGNORED;
}

static void ask_about_driver(const DoctorInput *input, EvidenceRequest *request)
{
    const Installation *installation = &input->installation;
    request->is_wanted = true;
    if (installation->unregistered) {
        add_trace(input, request, false);
        add_trial(input->arena, request,
                  (Trial){EVIDENCE_TRIED_REGISTER, .library = installation_library(installation)});
    } else if (can_run_again(installation->driver) &&
               !driver_is_left_over(input->arena, installation->driver)) {
        add_trace(input, request, false);
        try_variables(input, request);
        try_own_folder(input, request);
    }
}

static void ask_about_card(const DoctorInput *input, EvidenceRequest *request)
{
    const Card *card = input->card;
    const Value *device = answers_value(&card->answers, CARD_device_id);
    const char *bound = str_or(bound_module(input), ""),
               *needed = str_or(needed_module(input), bound);
    request->is_wanted = true;
    *VECTOR_PUSH(input->arena, request->cards) = (MissingCard){
        card_address(card),
        device ? FORMAT("%04" PRIx64 ":%04" PRIx64, card_vendor(card), device->number) : "", bound,
        needed};
    /* Without its module, no change in the process can bring the card. */
    if (!*bound || !str_equal(bound, needed))
        return;
    if (device && !input->installation.driver && !input->installation.platform)
        try_system_folder(input, request);
    ask_about_driver(input, request);
    DoctorInput with_mesa = {input->arena, input->report, card, installation_instead(input)};
    if (with_mesa.installation.driver)
        try_variables(&with_mesa, request);
}

static bool needs_evidence(const Report *report, const MissingDevice *each,
                           Thoroughness thoroughness)
{
    const Diagnosis *diagnosis = &each->diagnosis;
    if (diagnosis->severity == SEVERITY_INFO)
        return thoroughness == EXPLAIN_ALL && !diagnosis->is_deliberate;
    return thoroughness != EXPLAIN_UNEXPECTED || !diagnosis->is_deliberate ||
           !report_lists_gpu(report);
}

static void ask_about_probes(Arena *arena, EvidenceRequest *request, const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms) {
        const Driver *driver = report_find_driver(report, platform->driver);
        FOR_EACH (const Device, device, platform->devices) {
            if (!can_run_again(driver) ||
                answers_number(&device->answers, DEEP_probe_kernel, PROBE_PASSED) != PROBE_FAILED)
                continue;
            request->is_wanted = true;
            add_trace(&(DoctorInput){arena, report, NULL, installation_for_driver(driver)}, request,
                      true);
        }
    }
}

EvidenceRequest doctor_request_evidence(Arena *arena, const Report *report,
                                        Thoroughness thoroughness)
{
    EvidenceRequest request = {.is_wanted = report_device_count(report) == 0};
    MissingDevices missing = find_missing_devices(arena, report);
    /* With no device at all, every finding is part of the explanation. */
    thoroughness = request.is_wanted ? EXPLAIN_ALL : thoroughness;
    FOR_EACH (const MissingDevice, each, missing)
        if (needs_evidence(report, each, thoroughness))
            (each->is_of_card ? ask_about_card : ask_about_driver)(&each->input, &request);
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver_failed(driver) && !driver_aborted_in_probe(driver) &&
            severity_of_failed_driver(arena, report, &missing, driver) == SEVERITY_REGRESSION)
            ask_about_driver(&(DoctorInput){arena, report, NULL, installation_for_driver(driver)},
                             &request);
    ask_about_probes(arena, &request, report);
    return request;
}
