/* The result of `check` in words. */
#include "base/str.h"
#include "check/check.h"

static const char *describe(Arena *arena, const Listing *listing)
{
    const char *address = listing->address;
    return arena_printf(arena, "%s [%s]%s%s", device_name(listing->device),
                        platform_name(listing->platform), address ? " at " : "",
                        str_or(address, ""));
}

static void add_results(Arena *arena, Summary *summary, const DeviceResult *device,
                        const char *role)
{
    static const char *const labels[] = {
        [ANSWER_NO] = "unmet", [ANSWER_YES] = "met", [ANSWER_UNKNOWN] = "unknown"};
    static const Tone tones[] = {
        [ANSWER_NO] = TONE_BAD, [ANSWER_YES] = TONE_GOOD, [ANSWER_UNKNOWN] = TONE_WARNING};
    const char *subject = arena_printf(arena, "%s%s", role, describe(arena, &device->listing));
    FOR_EACH (const RequirementResult, result, device->results)
        *VECTOR_PUSH(arena, summary->entries) = (Entry){
            .label = labels[result->met],
            .tone = tones[result->met],
            .fails = result->met != ANSWER_YES && summary->verdict == VERDICT_FAILED,
            .subject = subject,
            .name = result->requirement->text,
            .message = arena_printf(arena, "%s: wanted %s, found %s", result->requirement->text,
                                    result->requirement->wanted, result->found),
        };
}

static void add_all_that_fall_short(Arena *arena, Summary *summary, const Check *check)
{
    FOR_EACH (const DeviceResult, device, check->devices)
        if (device->card_falls_short)
            add_results(arena, summary, device, "");
}

Summary check_summary(Arena *arena, const Check *check, const Policy *policy, const char *title)
{
    Summary summary = {.command = "check",
                       .title = title,
                       .verdict = check->verdict,
                       .conclusion = check_conclusion(arena, check),
                       .notes = check->hints};
    const DeviceResult *example = NULL;
    Strings matching = {0};
    FOR_EACH (const DeviceResult, device, check->devices) {
        if (device->unmet)
            continue;
        example = example ? example : device;
        strings_add(arena, &matching, describe(arena, &device->listing));
    }
    if (policy->groups.count)
        strings_add(arena, &summary.preamble,
                    check->required.group
                        ? arena_printf(arena, "Group: %s", check->required.group->title)
                        : "None of the policy's groups fits this host.");
    if (matching.count > 1 || (example && check->matched < check->wanted && check->closest))
        strings_add(arena, &summary.preamble,
                    arena_printf(arena, "Matching: %s", strings_join(arena, &matching, 8)));
    FOR_EACH (const Finding, problem, check->problems) {
        Entry *entry = VECTOR_PUSH(arena, summary.entries);
        *entry = entry_of_finding(arena, problem, policy);
        entry->fails = policy_fails(policy, problem);
        entry->label = entry->fails ? "unhealthy" : entry->label;
    }
    if (check->matched < check->wanted && check->required.count == COUNT_ALL)
        add_all_that_fall_short(arena, &summary, check);
    else if (check->matched < check->wanted && check->closest)
        add_results(arena, &summary, check->closest, "Closest device: ");
    else if (example)
        add_results(arena, &summary, example, "");
    note_gaps(arena, &summary.notes, "Not compared", &check->gaps, 8);
    if (check->devices.count == 0 && !check->gaps.of[GAP_DUMP_CUT].is_present)
        strings_add(arena, &summary.preamble,
                    policy->device_filter.count
                        ? "None of the devices is one that the policy covers."
                        : "There is no OpenCL device.");
    return summary;
}
