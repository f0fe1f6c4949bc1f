/* Folds each finding that another one explains into that one. */
#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"
#include "model/extension.h"

#define OUT_OF_MEMORY_KEY "out of memory" /* indexes the first probe that failed so */

typedef struct {
    Map by_name;
    const Policy *policy;
} CauseIndex;

/* Findings are indexed by direction, and by each name under which they can be another's cause. */
static Key name_key(Direction direction, const char *name, const char *item)
{
    return (Key){{direction}, {name, item}};
}

static bool is_named_feature(const Finding *finding)
{
    return finding->item && !finding->property->twin && property_lists_features(finding->property);
}

static bool is_ranked_above(const Policy *policy, const Finding *finding, const Finding *cause)
{
    const Override *own = policy_override(policy, finding), *other = policy_override(policy, cause);
    return own && severity_exceeds(own->severity, other ? other->severity : cause->severity);
}

/* A finding is not folded into an info finding unless it is info too, nor into one that the policy
 * ranks below it. */
static Finding *find_cause(const CauseIndex *index, const Finding *finding, const char *name,
                           const char *item)
{
    Finding *cause =
        name ? map_get(&index->by_name, name_key(finding->direction, name, item)) : NULL;
    bool explains = cause && cause != finding &&
                    (cause->severity != SEVERITY_INFO || finding->severity == SEVERITY_INFO) &&
                    !is_ranked_above(index->policy, finding, cause);
    return explains ? cause : NULL;
}

static Finding *find_prerequisite_cause(const CauseIndex *index, const Finding *finding)
{
    const Property *property = finding->property;
    Finding *cause = NULL;
    for (size_t i = 0; !cause && i < MAX_GATE_EXTENSIONS; i++)
        cause = find_cause(index, finding, property->extensions[i], NULL);
    return cause || !property->since ? cause : find_cause(index, finding, "version", NULL);
}

static bool is_out_of_memory(const Finding *finding)
{
    return finding->rule == RULE_PROBE_FAILED && failed_out_of_memory(finding->after);
}

static Finding *direct_cause(const CauseIndex *index, const Finding *finding)
{
    const Property *property = finding->property;
    if (is_out_of_memory(finding))
        return find_cause(index, finding, OUT_OF_MEMORY_KEY, NULL);
    Finding *cause = find_cause(index, finding, property->twin, finding->item);
    const char *name;
    for (size_t i = 0;
         !cause && is_named_feature(finding) && (name = extension_cause(finding->item, i)); i++)
        cause = find_cause(index, finding, name, NULL);
    if (!cause)
        cause = find_cause(index, finding, property->cause, NULL);
    bool support_changed = !finding->before != !finding->after;
    return cause || !support_changed ? cause : find_prerequisite_cause(index, finding);
}

/* Causes form short chains: twin, feature macro, extension, image support. */
static Finding *root_cause(const CauseIndex *index, Finding *finding)
{
    enum { MAX_CHAIN_LENGTH = 8 };
    Finding *cause;
    for (int links = 0; links < MAX_CHAIN_LENGTH && (cause = direct_cause(index, finding)); links++)
        finding = cause;
    return finding;
}

void fold_by_cause(Arena *arena, Findings *findings, const Policy *policy)
{
    CauseIndex index = {.policy = policy};
    FOR_EACH (Finding, finding, *findings) {
        map_put(arena, &index.by_name,
                name_key(finding->direction, finding->property->key, finding->item), finding);
        if (is_out_of_memory(finding) &&
            !map_get(&index.by_name, name_key(finding->direction, OUT_OF_MEMORY_KEY, NULL)))
            map_put(arena, &index.by_name, name_key(finding->direction, OUT_OF_MEMORY_KEY, NULL),
                    finding);
        if (finding->item && !finding->property->twin)
            map_put(arena, &index.by_name, name_key(finding->direction, finding->item, NULL),
                    finding);
    }
    bool *is_root = ARENA_ARRAY(arena, bool, findings->count);
    FOR_EACH (Finding, finding, *findings) {
        Finding *root = root_cause(&index, finding);
        is_root[root - findings->items] = true;
        if (root != finding)
            strings_add(arena, &root->related,
                        is_named_feature(finding) ? finding->item : finding->property->key);
    }
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        strings_sort_unique(&findings->items[i].related);
        if (is_root[i])
            findings->items[kept++] = findings->items[i];
    }
    findings->count = kept;
}

static bool is_changed_limit(const Finding *finding)
{
    return (finding->rule == RULE_LIMIT_REDUCED || finding->rule == RULE_LIMIT_RAISED) &&
           finding->property->type == TYPE_NUMBER;
}

static bool is_derived_from(const Finding *finding, const Finding *cause)
{
    return is_changed_limit(finding) && finding->rule == cause->rule &&
           moved_with_allocation(finding->part, finding->property);
}

void fold_derived_limits(Arena *arena, Findings *findings)
{
    Finding cause = {0};
    FOR_EACH (const Finding, finding, *findings)
        if (finding->property == &property_table[DEVICE_max_mem_alloc_size] &&
            is_changed_limit(finding))
            cause = *finding;
    if (!cause.property)
        return;
    size_t kept = 0;
    FOR_EACH (const Finding, finding, *findings) {
        if (is_derived_from(finding, &cause))
            *VECTOR_PUSH(arena, cause.derived) = *finding;
        else
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
    FOR_EACH (Finding, finding, *findings)
        if (finding->property == cause.property)
            *finding = cause;
}

static bool provides_peer_count(const char *extension)
{
    FOR_EACH_PROPERTY (property)
        if (property->counts_other_devices && str_equal(property->extensions[0], extension))
            return true;
    return false;
}

static bool is_side_effect(const Finding *finding, size_t devices_before, size_t devices_after)
{
    /* AMD's driver drops the extension when only one device is left. */
    if (finding->rule == RULE_EXTENSION_LOST)
        return devices_after == 1 && devices_before > 1 && provides_peer_count(finding->item);
    if (!finding->property->counts_other_devices)
        return false;
    if (finding->rule == RULE_LIMIT_RAISED)
        return finding->after->number + devices_before <= finding->before->number + devices_after;
    if (finding->rule != RULE_LIMIT_REDUCED)
        return false;
    bool counts_all_others = finding->after->number + 1 == devices_after;
    return counts_all_others ||
           finding->before->number + devices_after <= finding->after->number + devices_before;
}

void drop_side_effects(Findings *findings, size_t devices_before, size_t devices_after)
{
    VECTOR_FILTER(const Finding, finding, *findings,
                  !finding->property || !is_side_effect(finding, devices_before, devices_after));
}

void note_side_effects(Arena *arena, Finding *loss)
{
    FOR_EACH_PROPERTY (property)
        if (property->counts_other_devices &&
            answers_number(loss->part->before, property_id(property), 0))
            strings_add(arena, &loss->related, property->key);
}
