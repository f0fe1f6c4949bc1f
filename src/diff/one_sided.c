#include "diff/one_sided.h"

#include "base/str.h"
#include "diff/compare_builds.h"
#include "model/describe.h"

static bool has_one_driver(const Answers *before, const Answers *after)
{
    const char *version = answers_text(before, DEVICE_driver_version);
    return version && str_equal(version, answers_text(after, DEVICE_driver_version));
}

/* clinfo prints no limit on images or on local memory for a device that has none. */
static bool is_in_every_source(const Property *property, const Answers *answers)
{
    bool is_moot =
        property->topic == TOPIC_IMAGES && !answers_number(answers, DEVICE_image_support, true);
    bool has_none = property_id(property) == DEVICE_local_mem_size &&
                    str_equal(answers_text(answers, DEVICE_local_mem_type), "CL_NONE");
    return !property->since && !property->extensions[0] && !is_moot && !has_none;
}

static bool is_known_only_to(const Answers *side, const Answers *other, const Property *property)
{
    return side->of[property_id(property)] && !other->of[property_id(property)] &&
           property_is_comparable(property) && !answers_is_volatile(side, property) &&
           answers_state(other, property) == STATE_UNKNOWN;
}

void note_lacking(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                  bool is_same_reader)
{
    bool expects_all = is_same_reader && has_one_driver(before, after);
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

Strings note_one_sided(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                       bool is_same_reader)
{
    Strings keys = {0};
    note_lacking(arena, gaps, before, after, is_same_reader);
    FOR_EACH_PROPERTY (property) {
        bool is_new = is_known_only_to(after, before, property);
        if (is_new)
            gaps_add(arena, gaps, GAP_PROPERTIES_UNKNOWN, property->key);
        if (is_new || is_known_only_to(before, after, property))
            strings_add(arena, &keys, property->key);
    }
    return keys;
}

static void note_not_run(Arena *arena, Findings *findings, const Listing *listing,
                         const Strings *names, const char *option)
{
    enum { MAX_NAMED = 8 };
    if (names->count == 0)
        return;
    Finding *finding =
        findings_add(arena, findings, RULE_NOT_COMPARED, "%s did not run here; collect with %s",
                     strings_join(arena, names, MAX_NAMED), option);
    finding_set_device(arena, finding, listing);
}

void note_probes_not_run(Arena *arena, Findings *findings, const Answers *before,
                         const Listing *after)
{
    const Answers *answers = &after->device->answers;
    Strings keys = {0}, files = builds_not_repeated(arena, before, answers);
    const char *option = NULL; /* that of the last, which implies the others */
    FOR_EACH_PROPERTY (property) {
        if (property->type == TYPE_PROBE && !answers->of[property_id(property)] &&
            answers_number(before, property_id(property), PROBE_SKIPPED) == PROBE_PASSED) {
            strings_add(arena, &keys, property->key);
            option = probing_option(property);
        }
    }
    note_not_run(arena, findings, after, &keys, option);
    note_not_run(arena, findings, after, &files, property_table[DEEP_user_kernels].option);
}
