#include "diff/causes.h"

#include "base/hash.h"
#include "doctor/failures.h"
#include "model/extension.h"

#define WANT_OF_MEMORY "want of memory" /* the name of the first probe that failed for it */

typedef struct {
    Map by_name;
    const Policy *policy;
} Suspects;

/* Suspects are filed by direction, and by each name under which others may blame them. */
static uint64_t name_key(Direction direction, const char *name, const char *item)
{
    return hash_string(hash_string(direction, name), item);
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
