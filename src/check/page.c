/* The result of `check` in words. */
#include "base/str.h"
#include "check/check.h"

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
    static const Tone tones[] = {
        [ANSWER_NO] = TONE_BAD, [ANSWER_YES] = TONE_GOOD, [ANSWER_UNKNOWN] = TONE_WARNING};
    const char *subject =
        arena_printf(arena, "%s%s", role, describe_listing(arena, &device->listing));
    FOR_EACH (const RequirementResult, result, device->results)
        *VECTOR_PUSH(arena, section->entries) = (Entry){
            .label = requirement_status_names[result->met],
            .tone = tones[result->met],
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

Page check_page(Arena *arena, const Check *check, const Policy *policy, const char *title)
{
    Section section = {0};
    Page page = {.command = "check",
                 .title = title,
                 .has_verdict = true,
                 .verdict = check->verdict,
                 .conclusion = check_conclusion(arena, check),
                 .notes = check->hints};
    const DeviceResult *example = NULL;
    Strings matching = {0};
    FOR_EACH (const DeviceResult, device, check->devices) {
        if (device->unmet)
            continue;
        example = example ? example : device;
        strings_add(arena, &matching, describe_listing(arena, &device->listing));
    }
    if (policy->groups.count)
        strings_add(arena, &page.preamble,
                    check->required.group
                        ? arena_printf(arena, "Group: %s", check->required.group->title)
                        : "None of the policy's groups fits this host.");
    if (matching.count > 1 || (example && check->matched < check->wanted && check->closest))
        strings_add(arena, &page.preamble,
                    arena_printf(arena, "Matching: %s", strings_join(arena, &matching, 8)));
    FOR_EACH (const Finding, problem, check->problems) {
        Entry *entry = VECTOR_PUSH(arena, section.entries);
        *entry = entry_of_finding(arena, problem, policy, false);
        entry->label = entry->fails ? "unhealthy" : entry->label;
    }
    if (check->matched < check->wanted && check->required.count == COUNT_ALL)
        add_failing_devices(arena, &section, check);
    else if (check->matched < check->wanted && check->closest)
        add_results(arena, &section, check, check->closest, "Closest device: ");
    else if (example)
        add_results(arena, &section, check, example, "");
    note_gaps(arena, &page.notes, "Not compared", &check->gaps, 8);
    if (check->devices.count == 0 && !check->gaps.of[GAP_DUMP_CUT].is_present)
        strings_add(arena, &page.preamble,
                    policy->device_filter.count
                        ? "None of the devices is one that the policy covers."
                        : "There is no OpenCL device.");
    page_add_section(arena, &page, section);
    return page;
}
