/* Folds each finding that another one explains into that one. */
#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"
#include "model/extension.h"

#define WANT_OF_MEMORY "want of memory" /* the name of the first probe that failed for it */

typedef struct {
    Map by_name;
    const Policy *policy;
} Suspects;

/* Suspects are filed by direction, and by each name under which others may blame them. */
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

/* A change that is only info must not swallow one that matters, nor may any swallow one that the
 * policy ranks above it. */
static Finding *blame(const Suspects *suspects, const Finding *finding, const char *name,
                      const char *item)
{
    Finding *suspect =
        name ? map_get(&suspects->by_name, name_key(finding->direction, name, item)) : NULL;
    bool explains = suspect && suspect != finding &&
                    (suspect->severity != SEVERITY_INFO || finding->severity == SEVERITY_INFO) &&
                    !is_ranked_above(suspects->policy, finding, suspect);
    return explains ? suspect : NULL;
}

static Finding *blame_gate(const Suspects *suspects, const Finding *finding)
{
    const Property *property = finding->property;
    Finding *cause = NULL;
    for (size_t i = 0; !cause && i < MAX_GATE_EXTENSIONS; i++)
        cause = blame(suspects, finding, property->extensions[i], NULL);
    return cause || !property->since ? cause : blame(suspects, finding, "version", NULL);
}

static bool is_starved(const Finding *finding)
{
    return finding->rule == RULE_PROBE_FAILED && failed_for_memory(finding->after);
}

static Finding *direct_cause(const Suspects *suspects, const Finding *finding)
{
    const Property *property = finding->property;
    if (is_starved(finding))
        return blame(suspects, finding, WANT_OF_MEMORY, NULL);
    Finding *cause = blame(suspects, finding, property->twin, finding->item);
    const char *name;
    for (size_t i = 0;
         !cause && is_named_feature(finding) && (name = extension_cause(finding->item, i)); i++)
        cause = blame(suspects, finding, name, NULL);
    if (!cause)
        cause = blame(suspects, finding, property->cause, NULL);
    bool support_changed = !finding->before != !finding->after;
    return cause || !support_changed ? cause : blame_gate(suspects, finding);
}

/* Causes form short chains: twin, feature macro, extension, image support. */
static Finding *root_cause(const Suspects *suspects, Finding *finding)
{
    enum { MAX_CHAIN_LENGTH = 8 };
    Finding *cause;
    for (int links = 0; links < MAX_CHAIN_LENGTH && (cause = direct_cause(suspects, finding));
         links++)
        finding = cause;
    return finding;
}

void fold_by_cause(Arena *arena, Findings *findings, const Policy *policy)
{
    Suspects suspects = {.policy = policy};
    FOR_EACH (Finding, finding, *findings) {
        map_put(arena, &suspects.by_name,
                name_key(finding->direction, finding->property->key, finding->item), finding);
        if (is_starved(finding) &&
            !map_get(&suspects.by_name, name_key(finding->direction, WANT_OF_MEMORY, NULL)))
            map_put(arena, &suspects.by_name, name_key(finding->direction, WANT_OF_MEMORY, NULL),
                    finding);
        if (finding->item && !finding->property->twin)
            map_put(arena, &suspects.by_name, name_key(finding->direction, finding->item, NULL),
                    finding);
    }
    bool *is_root = ARENA_ARRAY(arena, bool, findings->count);
    FOR_EACH (Finding, finding, *findings) {
        Finding *root = root_cause(&suspects, finding);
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

/* The part of one allocation that the limit lets a program use. */
static double share_of(Derivation derivation, const Value *limit, const Value *allocation)
{
    enum { MAX_PIXEL_BYTES = 16 };
    double number = (double)limit->number;
    double bytes = derivation == DERIVED_AS_BYTES    ? number
                   : derivation == DERIVED_AS_PIXELS ? number * MAX_PIXEL_BYTES
                                                     : number * number * MAX_PIXEL_BYTES;
    return bytes >= (double)allocation->number ? 1 : bytes / (double)allocation->number;
}

/* A limit that is far below the allocation limit, or that fell further, has a cause of its own.
 * Rounding a side to a power of two can leave a quarter of the area. */
static bool follows(const Finding *finding, const Finding *cause)
{
    Derivation derivation = finding->property->derivation;
    if (!derivation || !is_changed_limit(finding) || finding->rule != cause->rule)
        return false;
    double before = share_of(derivation, finding->before, cause->before),
           after = share_of(derivation, finding->after, cause->after);
    double low = cause->rule == RULE_LIMIT_REDUCED ? after : before,
           high = cause->rule == RULE_LIMIT_REDUCED ? before : after;
    return derivation == DERIVED_AS_SIDE ? low >= 0.25 : low >= 0.5 && low >= 0.98 * high;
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
        if (follows(finding, &cause))
            *VECTOR_PUSH(arena, cause.derived) = *finding;
        else
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
    FOR_EACH (Finding, finding, *findings)
        if (finding->property == cause.property)
            *finding = cause;
}

static bool is_gate_of_a_count(const char *extension)
{
    FOR_EACH_PROPERTY (property)
        if (property->counts_other_cards && str_equal(property->extensions[0], extension))
            return true;
    return false;
}

static bool is_side_effect(const Finding *finding, size_t cards_before, size_t cards_after)
{
    /* A card that is left alone has no use for the extension, and its driver drops it. */
    if (finding->rule == RULE_EXTENSION_LOST)
        return cards_after == 1 && cards_before > 1 && is_gate_of_a_count(finding->item);
    if (!finding->property->counts_other_cards)
        return false;
    if (finding->rule == RULE_LIMIT_RAISED)
        return finding->after->number + cards_before <= finding->before->number + cards_after;
    if (finding->rule != RULE_LIMIT_REDUCED)
        return false;
    bool reaches_all = finding->after->number + 1 == cards_after;
    return reaches_all ||
           finding->before->number + cards_after <= finding->after->number + cards_before;
}

void drop_side_effects(Findings *findings, size_t cards_before, size_t cards_after)
{
    size_t kept = 0;
    FOR_EACH (const Finding, finding, *findings)
        if (!is_side_effect(finding, cards_before, cards_after))
            findings->items[kept++] = *finding;
    findings->count = kept;
}

void note_side_effects(Arena *arena, Finding *loss, const Listing *listing)
{
    FOR_EACH_PROPERTY (property)
        if (property->counts_other_cards &&
            answers_number(&listing->device->answers, property_id(property), 0))
            strings_add(arena, &loss->related, property->key);
}
