#include "doctor/spec.h"

#include "base/str.h"
#include "doctor/spec_consistency.h"
#include "doctor/spec_forms.h"
#include "doctor/spec_impossible.h"
#include "doctor/spec_minimums.h"
#include "model/display.h"

/* Variables with which a user sets what a driver answers. */
static const struct {
    const char *name, *platform;
    PropertyId sways;
} variables[] = {
    {"POCL_MEMORY_LIMIT", "Portable Computing Language", DEVICE_max_mem_alloc_size},
    {"POCL_CPU_LOCAL_MEM_SIZE", "Portable Computing Language", DEVICE_local_mem_size},
    {"CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE", "Intel(R) OpenCL", DEVICE_max_mem_alloc_size},
    {"CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE", "Intel(R) OpenCL", DEVICE_max_mem_alloc_size},
    {"CL_CONFIG_CPU_FORCE_LOCAL_MEM_SIZE", "Intel(R) OpenCL", DEVICE_local_mem_size},
    {"GPU_MAX_ALLOC_PERCENT", "AMD Accelerated", DEVICE_max_mem_alloc_size},
    {"GPU_SINGLE_ALLOC_PERCENT", "AMD Accelerated", DEVICE_max_mem_alloc_size},
    {"OCLGRIND_GLOBAL_MEM_SIZE", "Oclgrind", DEVICE_max_mem_alloc_size},
    {"OCLGRIND_CONSTANT_MEM_SIZE", "Oclgrind", DEVICE_max_constant_buffer_size},
    {"OCLGRIND_LOCAL_MEM_SIZE", "Oclgrind", DEVICE_local_mem_size},
};

static void explain(Arena *arena, Finding *finding, const Report *report)
{
    finding->cause = "the driver's answers break a rule of OpenCL";
    finding->remedy = "None is needed unless a program relies on this. If one does, update the "
                      "driver or tell its makers.";
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *name = variables[i].name,
                   *value = node_string(node_get(node_get(report->host, "environment"), name));
        if (!value || variables[i].sways != property_id(finding->property) ||
            !str_starts(finding->platform, variables[i].platform))
            continue;
        finding->cause = arena_printf(arena, "the driver answers so while %s is '%s'", name, value);
        finding->remedy = arena_printf(arena, "Unless that is meant, unset %s.", name);
    }
}

static void check_possibility(Breaches *breaches)
{
    FOR_EACH_PROPERTY (property) {
        const char *flaw = spec_impossibility(breaches->arena, breaches->answers, property);
        if (flaw)
            breaches_add(breaches, property_id(property), "%s is %s, which is %s", property->key,
                         display_value(breaches->arena, property,
                                       breaches->answers->of[property_id(property)], SIZE_MAX),
                         flaw);
    }
}

/* Each check passes over the answers that an earlier one blamed, so the plainest comes first. */
static Breaches find_breaches(Arena *arena, const Answers *answers)
{
    Breaches breaches = {.arena = arena, .answers = answers};
    check_possibility(&breaches);
    spec_check_forms(&breaches);
    spec_check_minimums(&breaches);
    spec_check_consistency(&breaches);
    return breaches;
}

static void add_findings(Arena *arena, Findings *findings, const Report *report,
                         const Listing *listing, const Answers *answers)
{
    Breaches breaches = find_breaches(arena, answers);
    FOR_EACH (const Breach, breach, breaches.found) {
        Finding *finding = findings_add(arena, findings, RULE_SPEC_VIOLATED, "%s", breach->message);
        finding->property = breach->property;
        finding->platform = platform_name(listing->platform);
        if (breach->property->scope != SCOPE_PLATFORM)
            finding_set_device(arena, finding, listing);
        explain(arena, finding, report);
    }
}

void find_spec_violations(Arena *arena, Findings *findings, const Report *report,
                          const Listings *listings)
{
    if (report->incomplete.count)
        return;
    const Platform *examined = NULL;
    FOR_EACH (const Listing, listing, *listings) {
        if (listing->platform != examined)
            add_findings(arena, findings, report, listing, &listing->platform->answers);
        examined = listing->platform;
        add_findings(arena, findings, report, listing, &listing->device->answers);
    }
}
