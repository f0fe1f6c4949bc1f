#include "policy/policy.h"

#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/str.h"
#include "format/document.h"
#include "format/shape.h"
#include "os/clock.h"

/* Gives an error from a parser of plain text the place of the node that the text came from. */
static bool failed_at(const Node *node, Error *error)
{
    error->place = node->place;
    return false;
}

/* A key whose entries have all been commented out is as good as absent. */
static const Node *section(const Node *document, const char *key)
{
    const Node *node = node_get(document, key);
    return node_is(node, NODE_NULL) ? NULL : node;
}

typedef enum { ABOUT_DEVICES, ABOUT_HOSTS, ABOUT_EITHER } Subject;

static bool read_requirement(Arena *arena, const Node *node, Subject subject,
                             Requirements *requirements, Error *error)
{
    const char *text = node_string(node);
    if (!text)
        return shape_refuse(node, "a requirement", error);
    Requirement *requirement = VECTOR_PUSH(arena, *requirements);
    if (!requirement_parse(arena, text, requirement, error))
        return failed_at(node, error);
    if (subject == (requirement->host_key ? ABOUT_DEVICES : ABOUT_HOSTS))
        return shape_refuse(node,
                            subject == ABOUT_HOSTS ? "a requirement on label.KEY or host.KEY"
                                                   : "a requirement on a device, not on its host",
                            error);
    return true;
}

static bool read_requirements(Arena *arena, const Node *node, Subject subject,
                              Requirements *requirements, Error *error)
{
    if (node && node->kind != NODE_LIST)
        return read_requirement(arena, node, subject, requirements, error);
    FOR_EACH_CHILD (element, node)
        if (!read_requirement(arena, element, subject, requirements, error))
            return false;
    return true;
}

static bool read_property(const Node *node, const char *name, const Property **property,
                          Error *error)
{
    *property = property_by_name(name);
    return *property || FAIL_AT(error, node->place, "unknown property '%.100s'; did you mean '%s'?",
                                name, property_nearest_name(node->arena, name));
}

static bool read_tolerance(const Node *node, Policy *policy, Error *error)
{
    const Property *property;
    if (!read_property(node, node->key, &property, error))
        return false;
    if (property->type != TYPE_NUMBER && property->type != TYPE_NUMBERS)
        return FAIL_AT(error, node->place, "%s is not a number, so it can have no tolerance",
                       property->key);
    if (node->kind != NODE_STRING && node->kind != NODE_NUMBER)
        return shape_refuse(node, "a share such as 5% or an amount such as 64MiB", error);
    Tolerance *tolerance = &policy->tolerances[property_id(property)];
    if (tolerance->is_set)
        return FAIL_AT(error, node->place, "%s has a tolerance already", property->key);
    tolerance->is_set = true;
    if (str_ends(node->text, "%")) {
        char *end;
        tolerance->fraction = strtod(node->text, &end) / 100;
        return (is_digit(*node->text) && str_equal(str_skip_blanks(end), "%") &&
                tolerance->fraction <= 1) ||
               shape_refuse(node, "a share from 0% to 100%", error);
    }
    Amount amount;
    if (!amount_parse(property, node->text, &amount, error))
        return failed_at(node, error);
    tolerance->amount = amount.whole;
    return amount.whole || !amount.has_fraction ||
           shape_refuse(node, "a share with its sign, such as 5%", error);
}

static bool read_words(const Node *node, const char **text, Error *error)
{
    return shape_string(node, text, error) &&
           (!node || *str_skip_blanks(*text) || shape_refuse(node, "some text", error));
}

static bool read_selector(const Node *entry, Selector *selector, Error *error)
{
    const Node *property = node_get(entry, "property");
    const char *name = NULL;
    int rule = -1;
    if (!shape_choice(node_get(entry, "rule"), rule_names, RULE_COUNT, &rule, error) ||
        !shape_string(property, &name, error) ||
        (name && !read_property(property, name, &selector->property, error)) ||
        !read_words(node_get(entry, "item"), &selector->item, error) ||
        !read_words(node_get(entry, "device"), &selector->device, error))
        return false;
    selector->rule = rule < 0 ? NULL : rule_names[rule];
    return selector->rule || selector->property || selector->item || selector->device ||
           FAIL_AT(error, entry->place,
                   "this would match every finding; give a rule, property, item or device");
}

static bool read_override(const Node *entry, Override *override, Error *error)
{
    const Node *severity;
    int index = 0;
    if (!shape_only_members(entry, KEYS("rule", "property", "item", "device", "severity"), error) ||
        !shape_require(entry, "severity", &severity, error) ||
        !shape_choice(severity, severity_names, SEVERITY_COUNT, &index, error))
        return false;
    override->severity = (Severity)index;
    return read_selector(entry, &override->selector, error);
}

static bool read_acceptance(const Node *entry, const char *today, Acceptance *acceptance,
                            Error *error)
{
    const Node *reason, *expires = node_get(entry, "expires");
    if (!shape_only_members(entry, KEYS("rule", "property", "item", "device", "reason", "expires"),
                            error) ||
        !shape_require(entry, "reason", &reason, error) ||
        !read_words(reason, &acceptance->reason, error))
        return false;
    if (expires && !timestamp_is_date(str_or(node_string(expires), "")))
        return shape_refuse(expires, "a date such as 2027-03-31", error);
    acceptance->line = entry->place.line;
    acceptance->expires = node_string(expires);
    acceptance->has_expired = expires && strcmp(acceptance->expires, today) < 0;
    return read_selector(entry, &acceptance->selector, error);
}

static bool read_count(const Node *node, size_t *count, Error *error)
{
    uint64_t number = 0;
    if (node && (!node_to_uint(node, &number) || number < 1 || number > MAX_DEVICES))
        return shape_refuse(node, "a number of devices, from 1 up", error);
    *count = (size_t)number;
    return true;
}

static bool read_group(Arena *arena, const Node *entry, HostGroup *group, Error *error)
{
    const Node *hosts;
    Strings conditions = {0};
    if (!shape_only_members(entry, KEYS("hosts", "require", "count"), error) ||
        !shape_require(entry, "hosts", &hosts, error) ||
        !read_requirements(arena, hosts, ABOUT_HOSTS, &group->hosts, error) ||
        !read_requirements(arena, section(entry, "require"), ABOUT_EITHER, &group->requirements,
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
    enum { MOST_GROUPS = 1000 };
    if (!shape_expect(list, NODE_LIST, error))
        return false;
    if (node_count(list) > MOST_GROUPS)
        return FAIL_AT(error, list->place, "more than %d groups", MOST_GROUPS);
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
        !shape_only_members(document,
                            KEYS("$schema", "schema", "schema_version", "require", "count",
                                 "groups", "devices", "fail_on", "tolerances", "severities",
                                 "accept"),
                            error) ||
        !shape_choice(node_get(document, "fail_on"), fail_on_names, FAIL_ON_COUNT, &fail_on, error))
        return false;
    policy->fail_on = (FailOn)fail_on;
    return read_count(node_get(document, "count"), &policy->count, error);
}

bool policy_read(Arena *arena, const Node *document, const char *today, Policy *policy,
                 Error *error)
{
    const Node *tolerances = section(document, "tolerances"),
               *severities = section(document, "severities"), *accept = section(document, "accept");
    if (!read_settings(document, policy, error) ||
        !read_requirements(arena, section(document, "require"), ABOUT_EITHER, &policy->requirements,
                           error) ||
        !read_groups(arena, section(document, "groups"), policy, error) ||
        !read_requirements(arena, section(document, "devices"), ABOUT_DEVICES,
                           &policy->device_filter, error) ||
        !shape_expect(tolerances, NODE_MAP, error) || !shape_expect(severities, NODE_LIST, error) ||
        !shape_expect(accept, NODE_LIST, error))
        return false;
    FOR_EACH_CHILD (entry, tolerances)
        if (!read_tolerance(entry, policy, error))
            return false;
    FOR_EACH_CHILD (entry, severities)
        if (!read_override(entry, VECTOR_PUSH(arena, policy->overrides), error))
            return false;
    FOR_EACH_CHILD (entry, accept)
        if (!read_acceptance(entry, today, VECTOR_PUSH(arena, policy->acceptances), error))
            return false;
    return true;
}
