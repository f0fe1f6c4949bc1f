/* What cannot be compared: answers that one side lacks, and noisy measurements. */
#include "base/str.h"
#include "diff/internal.h"
#include "model/display.h"

static bool has_same_driver_version(const Answers *before, const Answers *after)
{
    const char *version = answers_text(before, DEVICE_driver_version);
    return version && str_equal(version, answers_text(after, DEVICE_driver_version));
}

/* clinfo prints no limit on images or on local memory for a device that has none. */
static bool is_in_every_source(const Property *property, const Answers *answers)
{
    bool is_irrelevant =
        property->topic == TOPIC_IMAGES && !answers_number(answers, DEVICE_image_support, true);
    bool has_none = property_id(property) == DEVICE_local_mem_size &&
                    str_equal(answers_text(answers, DEVICE_local_mem_type), "CL_NONE");
    return !property->since && !property->extensions[0] && !is_irrelevant && !has_none;
}

static bool is_known_only_to(const Answers *side, const Answers *other, const Property *property)
{
    return side->of[property_id(property)] && !other->of[property_id(property)] &&
           property_is_comparable(property) && !answers_is_volatile(side, property) &&
           answers_state(other, property) == STATE_UNKNOWN;
}

void note_missing_properties(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                             bool is_same_collector)
{
    bool expects_all = is_same_collector && has_same_driver_version(before, after);
    FOR_EACH_PROPERTY (property) {
        if (!is_known_only_to(before, after, property))
            continue;
        bool is_missing = answers_value(before, property_id(property)) &&
                          property->scope == SCOPE_DEVICE && property_is_guarantee(property) &&
                          (expects_all || is_in_every_source(property, after));
        gaps_add(arena, gaps, is_missing ? GAP_PROPERTIES_MISSING : GAP_PROPERTIES_UNKNOWN,
                 property->key);
    }
}

static bool have_same_properties(const Answers *a, const Answers *b)
{
    for (size_t id = 0; id < PROPERTY_COUNT; id++)
        if (!a->of[id] != !b->of[id])
            return false;
    return true;
}

Strings note_one_sided_properties(Arena *arena, Gaps *gaps, const Answers *before,
                                  const Answers *after, bool is_same_collector)
{
    Strings keys = {0};
    if (have_same_properties(before, after))
        return keys;
    note_missing_properties(arena, gaps, before, after, is_same_collector);
    FOR_EACH_PROPERTY (property) {
        bool is_new = is_known_only_to(after, before, property);
        if (is_new)
            gaps_add(arena, gaps, GAP_PROPERTIES_UNKNOWN, property->key);
        if (is_new || is_known_only_to(before, after, property))
            strings_add(arena, &keys, property->key);
    }
    return keys;
}

Strings builds_not_repeated(Arena *arena, const Part *device)
{
    const Builds *earlier = answers_builds(device->before), *later = answers_builds(device->after);
    Strings files = {0};
    Map repeated = {0};
    FOR_EACH (const Build, build, *later)
        map_mark(arena, &repeated, pointer_key(builds_find(earlier, build->file, later)));
    FOR_EACH (const Build, build, *earlier)
        if (build->status == PROBE_PASSED && !map_get(&repeated, pointer_key(build)))
            strings_add(arena, &files, build->file);
    return files;
}

static void add_not_run(Arena *arena, Findings *findings, const Part *device, Strings names,
                        const char *option)
{
    if (names.count == 0)
        return;
    Finding *finding = findings_add(arena, findings, RULE_NOT_COMPARED, MESSAGE_NOT_RUN, device);
    finding->names = names;
    finding->details[0] = option;
}

void note_probes_not_run(Arena *arena, Findings *findings, const Part *device)
{
    Strings keys = {0};
    const char *option = NULL; /* the last probe's option implies the others */
    FOR_EACH_PROPERTY (property) {
        if (property->type == TYPE_PROBE && !device->after->of[property_id(property)] &&
            answers_number(device->before, property_id(property), PROBE_SKIPPED) == PROBE_PASSED) {
            strings_add(arena, &keys, property->key);
            option = probing_option(property);
        }
    }
    add_not_run(arena, findings, device, keys, option);
    add_not_run(arena, findings, device, builds_not_repeated(arena, device),
                "--kernel, or a policy that names the same files");
}

static double absolute_spread(const Value *figure)
{
    return (double)figure->number * figure->spread / WHOLE_SPREAD;
}

bool is_within_noise(const Value *before, const Value *after)
{
    uint64_t change = MAX(before->number, after->number) - MIN(before->number, after->number);
    return (double)change <= absolute_spread(before) + absolute_spread(after);
}

/* A device that runs kernels is skipped by --measure only if it is busy. */
static bool was_busy(const Answers *answers)
{
    return answers_number(answers, DEEP_probe_speed, PROBE_PASSED) == PROBE_SKIPPED &&
           answers_number(answers, DEEP_probe_kernel, PROBE_SKIPPED) == PROBE_PASSED &&
           !answers->of[DEEP_measured_fp32];
}

bool is_too_noisy(const Policy *policy, const Part *part, const Property *property)
{
    const Value *before = answers_value(part->before, property_id(property)),
                *after = answers_value(part->after, property_id(property));
    return property->judgement == JUDGE_MEASURED && before && after &&
           is_within_noise(before, after) &&
           absolute_spread(before) + absolute_spread(after) >
               (double)tolerated_change(&policy->tolerances, part, property, before->number);
}

void note_speed_gaps(Arena *arena, Gaps *gaps, const Policy *policy, const Part *device)
{
    const Answers *before = device->before, *now = device->after;
    if (!before->of[DEEP_probe_speed] || !now->of[DEEP_probe_speed])
        return;
    /* The peers' answers have no name, and are skipped: a busy peer gets a gap of its own. */
    bool was_busy_before = was_busy(before) && before->of[DEVICE_name];
    if (was_busy(now) || was_busy_before)
        gaps_add(arena, gaps, GAP_DEVICE_BUSY,
                 arena_printf(arena, "%s%s%s%s", device->device, device->address ? " at " : "",
                              str_or(device->address, ""),
                              was_busy(now) ? "" : ", in the old report"));
    FOR_EACH_PROPERTY (property)
        if (is_too_noisy(policy, device, property))
            gaps_add(arena, gaps, GAP_SPEED_NOISY, property->key);
}
