#include "policy/policy.h"

#include "base/bounds.h"
#include "base/str.h"
#include "format/document.h"
#include "format/shape.h"

/* A key whose entries have all been commented out is as good as absent. */
static const Node *section(const Node *document, const char *key)
{
    const Node *node = node_get(document, key);
    return node_is(node, NODE_NULL) ? NULL : node;
}

static bool read_override(Arena *arena, const Node *entry, Override *override, Error *error)
{
    const Node *severity;
    int index = 0;
    if (!shape_only_members(entry, KEYS(SELECTOR_KEYS, "severity"), error) ||
        !shape_require(entry, "severity", &severity, error) ||
        !shape_choice(severity, severity_names, SEVERITY_COUNT, &index, error))
        return false;
    override->severity = (Severity)index;
    return selector_read(arena, entry, &override->selector, error);
}

static bool read_count(const Node *node, size_t *count, Error *error)
{
    uint64_t number = 0;
    if (str_equal_nocase(str_or(node_string(node), ""), "all"))
        number = COUNT_ALL;
    else if (node && (!node_to_uint(node, &number) || number < 1 || number > MAX_DEVICES))
        return shape_refuse(node, "a number of devices from 1 up, or \"all\"", error);
    *count = (size_t)number;
    return true;
}

static bool read_group(Arena *arena, const Node *entry, HostGroup *group, Error *error)
{
    const Node *hosts;
    Strings conditions = {0};
    if (!shape_only_members(entry, KEYS("hosts", "require", "count"), error) ||
        !shape_require(entry, "hosts", &hosts, error) ||
        !requirements_read(arena, hosts, ABOUT_HOST, &group->hosts, error) ||
        !requirements_read(arena, section(entry, "require"), ABOUT_ANYTHING, &group->requirements,
                           error) ||
        !read_count(node_get(entry, "count"), &group->count, error))
        return false;
    FOR_EACH (const Requirement, condition, group->hosts)
        strings_add(arena, &conditions, condition->text);
    group->title = strings_join_with(arena, &conditions, " and ");
    return conditions.count ||
           FAIL_AT(error, hosts->place, "this would fit every host; use the top level for that");
}

static bool read_groups(Arena *arena, const Node *list, Policy *policy, Error *error)
{
    enum { MAX_GROUPS = 1000 };
    if (!shape_expect(list, NODE_LIST, error))
        return false;
    if (node_count(list) > MAX_GROUPS)
        return FAIL_AT(error, list->place, "more than %d groups", MAX_GROUPS);
    FOR_EACH_CHILD (entry, list)
        if (!read_group(arena, entry, VECTOR_PUSH(arena, policy->groups), error))
            return false;
    return true;
}

static bool read_settings(const Node *document, Policy *policy, Error *error)
{
    const Node *schema = node_get(document, "schema"),
               *version = node_get(document, "schema_version");

    int fail_on = FAIL_ON_REGRESSION;
    if (document->kind != NODE_MAP)
        return FAIL_AT(error, document->place,
                       "not a policy: expected keys such as 'require' and 'accept'");
    if (schema && !str_equal(node_string(schema), POLICY_SCHEMA_NAME))
        return shape_refuse(schema, "\"" POLICY_SCHEMA_NAME "\"", error);
    if ((version && !document_check_version(version, error)) ||
        !shape_only_members(document, KEYS("$schema", "schema", "schema_version", POLICY_KEYS),
                            error) ||
        !shape_choice(node_get(document, "fail_on"), fail_on_names, FAIL_ON_COUNT, &fail_on, error))
        return false;
    policy->fail_on = (FailOn)fail_on;
    return read_count(node_get(document, "count"), &policy->count, error);
}

bool policy_read(Arena *arena, const Node *document, const char *today, Policy *policy,
                 Error *error)
{
    policy->document = document;
    const Node *severities = section(document, "severities"), *accept = section(document, "accept");
    if (!read_settings(document, policy, error) ||
        !requirements_read(arena, section(document, "require"), ABOUT_ANYTHING,
                           &policy->requirements, error) ||
        !read_groups(arena, section(document, "groups"), policy, error) ||
        !requirements_read(arena, section(document, "devices"), ABOUT_LISTING,
                           &policy->device_filter, error) ||
        !tolerances_read(arena, section(document, "tolerances"), &policy->tolerances, error) ||
        !shape_expect(severities, NODE_LIST, error) || !shape_expect(accept, NODE_LIST, error))
        return false;

    FOR_EACH_CHILD (entry, severities)
        if (!read_override(arena, entry, VECTOR_PUSH(arena, policy->overrides), error))
            return false;
    FOR_EACH_CHILD (entry, accept)
        if (!acceptance_read(arena, entry, today, VECTOR_PUSH(arena, policy->acceptances), error))
            return false;
    FOR_EACH (const Override, override, policy->overrides)
        selector_index_add(arena, &policy->override_index, &override->selector);
    FOR_EACH (const Acceptance, acceptance, policy->acceptances)
        selector_index_add(arena, &policy->acceptance_index, &acceptance->selector);
    return true;
}
