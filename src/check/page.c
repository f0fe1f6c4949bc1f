/* The result of `check` in words. */
#include "base/str.h"
#include "check/check.h"

const Tone requirement_tones[] = {
    [ANSWER_NO] = TONE_BAD, [ANSWER_YES] = TONE_GOOD, [ANSWER_UNKNOWN] = TONE_WARNING};

static const char *describe_listing(Arena *arena, const Listing *listing)
{
    const char *address = listing->address;
    return arena_printf(arena, "%s [%s]%s%s", device_name(listing->device),
                        platform_name(listing->platform), address ? " at " : "",
                        str_or(address, ""));
}

static void add_results(Arena *arena, Section *section, const Check *check,
                        const DeviceResult *device, const char *role)
{
    const char *subject =
        arena_printf(arena, "%s%s", role, describe_listing(arena, &device->listing));
    FOR_EACH (const RequirementResult, result, device->results)
        *VECTOR_PUSH(arena, section->entries) = (Entry){
            .label = requirement_status_names[result->met],
            .tone = requirement_tones[result->met],
            .fails = result->met != ANSWER_YES && check->verdict == VERDICT_FAILED,
            .subject = subject,
            .name = result->requirement->text,
            .message =
                arena_printf(arena, "%s: wanted %s, found %s", result->requirement->text,
                             result->requirement->wanted,
                             requirement_found(arena, result->requirement, device->candidate)),
        };
}

static void add_failing_devices(Arena *arena, Section *section, const Check *check)
{
    FOR_EACH (const DeviceResult, device, check->devices)
        if (device->fails_on_every_platform)
            add_results(arena, section, check, device, "");
}

static void add_requirements(Arena *arena, Page *page, Section *section, const Check *check,
                             const Policy *policy)
{
    const DeviceResult *example = NULL;
    Strings matching = {0};
    FOR_EACH (const DeviceResult, device, check->devices) {
        if (device->unmet)
            continue;
        example = example ? example : device;
        strings_add(arena, &matching, describe_listing(arena, &device->listing));
    }
    if (policy->groups.count)
        strings_add(arena, &page->preamble,
                    check->required.group
                        ? arena_printf(arena, "Group: %s", check->required.group->title)
                        : "None of the policy's groups fits this host.");
    if (matching.count > 1 || (example && check->matched < check->wanted && check->closest))
        strings_add(arena, &page->preamble,
                    arena_printf(arena, "Matching: %s", strings_join(arena, &matching, 8)));
    if (check->matched < check->wanted && check->required.count == COUNT_ALL)
        add_failing_devices(arena, section, check);
    else if (check->matched < check->wanted && check->closest)
        add_results(arena, section, check, check->closest, "Closest device: ");
    else if (example)
        add_results(arena, section, check, example, "");
    if (check->devices.count == 0 && !check->gaps.of[GAP_DUMP_CUT].is_present)
        strings_add(arena, &page->preamble,
                    policy->device_filter.count
                        ? "None of the devices is one that the policy covers."
                        : "There is no OpenCL device.");
}

Section section_of_problems(Arena *arena, const Check *check, const Policy *policy)
{
    Section section = {0};
    FOR_EACH (const Finding, problem, check->problems)
        section_add_finding(arena, &section, problem,
                            entry_of_finding(arena, problem, policy, false));
    return section;
}

Page check_page(Arena *arena, const Check *check, const Policy *policy, const char *title)
{
    Section requirements = {0};
    Page page = {.command = "check",
                 .title = title,
                 .has_verdict = true,
                 .verdict = check->verdict,
                 .conclusion = check_conclusion(arena, check),
                 .notes = check->hints};
    add_requirements(arena, &page, &requirements, check, policy);
    page_add_section(arena, &page, requirements);
    page_add_section(arena, &page, section_of_problems(arena, check, policy));
    note_gaps(arena, &page.notes, "Not compared", &check->gaps, 8);
    return page;
}

void check_add_to_page(Arena *arena, Page *page, const Check *check, const Policy *policy)
{
    Section requirements = {0};
    Page own = {0};
    add_requirements(arena, page, &requirements, check, policy);
    /* Too few devices fail without any result that does, and must not get lost among many findings.
     */
    if (check->matched < check->wanted && !check->closest && check->verdict == VERDICT_FAILED)
        *VECTOR_PUSH(arena, page->cases) =
            (Entry){"unmet", TONE_BAD, .fails = true, .name = "count",
                    .message = check_conclusion(arena, check)};
    page_add_section(arena, &own, requirements);
    FOR_EACH (const Section, section, page->sections)
        page_add_section(arena, &own, *section);
    page->sections = own.sections;
    strings_append(arena, &page->notes, &check->hints);
    page->conclusion =
        arena_printf(arena, "%s; %s", page->conclusion, check_conclusion(arena, check));
}
