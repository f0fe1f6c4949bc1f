/* Reads a policy, and applies it to devices and findings. */
#include "base/str.h"
#include "format/format.h"
#include "policy/internal.h"

const char *const fail_on_names[FAIL_ON_COUNT] = {
    [FAIL_ON_REGRESSION] = "regression",
    [FAIL_ON_WARNING] = "warning",
    [FAIL_ON_CHANGE] = "change",
    [FAIL_ON_NEVER] = "never",
};

bool policy_may_cover(const Policy *policy, const Platform *platform, const Device *device)
{
    return requirements_test(&policy->device_filter,
                             (Candidate){.platform = platform, .device = device}) != ANSWER_NO;
}

Listings policy_listings(Arena *arena, const Policy *policy, const Report *report, Gaps *gaps)
{
    Listings listings = report_listings(arena, report);
    FOR_EACH (const Listing, listing, listings)
        if (gaps && !policy_may_cover(policy, listing->platform, listing->device))
            gaps_add(arena, gaps, GAP_DEVICES_FILTERED, device_name(listing->device));
    VECTOR_FILTER(const Listing, listing, listings,
                  policy_may_cover(policy, listing->platform, listing->device));
    return listings;
}

Part *covered_card_part(Arena *arena, const Card *card, const Listings *own, const Policy *policy)
{
    FOR_EACH (const Listing, listing, *own)
        if (policy_may_cover(policy, listing->platform, listing->device))
            return part_of_card(arena, card, listing);
    return own->count ? NULL : part_of_card(arena, card, NULL);
}

bool policy_covers_a_device(const Policy *policy, const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (policy_may_cover(policy, platform, device))
                return true;
    return false;
}

bool policy_filter_matches(const Policy *policy, const Report *report)
{
    return policy->device_filter.count == 0 || policy_covers_a_device(policy, report);
}

const Override *policy_override(const Policy *policy, const Finding *finding)
{
    Arena scratch = {0};
    EntryPositions matching =
        selector_index_find(&scratch, &policy->override_index, policy->host, finding);
    const Override *last =
        matching.count ? &policy->overrides.items[matching.items[matching.count - 1]] : NULL;
    arena_free(&scratch);
    return last;
}

static const Acceptance *apply_to(const Policy *policy, AcceptanceMatch *match, Finding *finding)
{
    const Override *override = policy_override(policy, finding);
    if (override)
        finding->severity = override->severity;
    /* Improvements never fail, so acceptances do not apply to them. */
    if (severity_exceeds(SEVERITY_WARNING, finding->severity) && policy->fail_on != FAIL_ON_CHANGE)
        return NULL;
    return acceptance_match(match, finding);
}

/* The policy is applied to derived limits too, so that an entry that names one counts as used. */
static void apply_with_derived(const Policy *policy, AcceptanceMatch *match, Finding *cause,
                               Findings *separated)
{
    Arena *arena = match->arena;
    const Acceptance *acceptance = apply_to(policy, match, cause);
    Findings derived = cause->derived;
    cause->derived = (Findings){0};
    FOR_EACH (Finding, derived_limit, derived) {
        bool stays_folded = apply_to(policy, match, derived_limit) ||
                            (!severity_exceeds(derived_limit->severity, cause->severity) &&
                             (!acceptance || acceptance_covers_derived(acceptance, derived_limit)));
        Findings *destination = stays_folded ? &cause->derived : separated;
        *VECTOR_PUSH(arena, *destination) = *derived_limit;
        if (stays_folded)
            strings_add(arena, &cause->related, derived_limit->property->key);
    }
}

void policy_apply(Arena *arena, Policy *policy, Findings *findings, size_t first)
{
    AcceptanceMatch match = {arena, &policy->acceptances, &policy->acceptance_index,
                             .host = policy->host};
    Findings separated = {0};
    for (size_t i = first; i < findings->count; i++)
        apply_with_derived(policy, &match, &findings->items[i], &separated);
    findings_append(arena, findings, separated);
}

bool policy_retires(const Policy *policy, const char *host_name)
{
    return pattern_list_matches(&policy->retired, host_name);
}

bool host_is_retired(const Policy *policy, const Host *host)
{
    return host->is_replaced || policy_retires(policy, host_latest(host)->name);
}

Hosts hosts_in_service(Arena *arena, const Policy *policy, const Hosts *hosts)
{
    Hosts active = *hosts;
    VECTOR_CLONE(arena, active);
    VECTOR_FILTER(const Host *const, host, active, !host_is_retired(policy, *host));
    return active;
}

HostRequirements policy_host_requirements(Arena *arena, const Policy *policy, const Report *report)
{
    HostRequirements required = {.count = policy->count};
    FOR_EACH (const HostGroup, group, policy->groups) {
        Tristate fits = requirements_test(&group->hosts, (Candidate){.report = report});
        if (fits == ANSWER_UNKNOWN && !required.uncertain_group)
            required.uncertain_group = group;
        if (fits == ANSWER_YES) {
            required.group = group;
            break;
        }
    }
    FOR_EACH (const Requirement, requirement, policy->requirements)
        *VECTOR_PUSH(arena, required.requirements) = requirement;
    if (required.group) {
        FOR_EACH (const Requirement, requirement, required.group->requirements)
            *VECTOR_PUSH(arena, required.requirements) = requirement;
        required.count = required.group->count ? required.group->count : required.count;
    }
    return required;
}

void policy_note_unjudged(Arena *arena, const Policy *policy, Gaps *gaps)
{
    FOR_EACH (const Requirement, requirement, policy->requirements)
        gaps_add(arena, gaps, GAP_REQUIREMENTS_UNJUDGED, requirement->text);
    if (policy->count)
        gaps_add(arena, gaps, GAP_REQUIREMENTS_UNJUDGED, "the count");
    if (policy->groups.count)
        gaps_add(arena, gaps, GAP_REQUIREMENTS_UNJUDGED, "the groups");
}

uint32_t policy_needs(const Policy *policy)
{
    uint32_t needs =
        requirements_needs(&policy->requirements) | requirements_needs(&policy->device_filter);
    FOR_EACH (const HostGroup, group, policy->groups)
        needs |= requirements_needs(&group->requirements);
    return needs;
}

static bool tests_volatile_value(const Requirements *requirements)
{
    FOR_EACH (const Requirement, requirement, *requirements) {
        Requirements parts = requirement_alternatives(requirement);
        FOR_EACH (const Requirement, part, parts)
            if (part->property->judgement == JUDGE_VOLATILE || part->property->is_volatile_on_pocl)
                return true;
    }
    return false;
}

bool policy_tests_volatile_values(const Policy *policy)
{
    FOR_EACH (const HostGroup, group, policy->groups)
        if (tests_volatile_value(&group->requirements))
            return true;
    return tests_volatile_value(&policy->requirements) ||
           tests_volatile_value(&policy->device_filter);
}

Findings findings_finish(Arena *arena, Findings *raw, Policy *policy)
{
    policy_apply(arena, policy, raw, 0);
    return findings_in_reading_order(arena, raw);
}

/* A key whose entries are all commented out has a null value, and is treated as absent. */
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

/* The list is empty until the first host is retired. */
static bool read_retired(Arena *arena, const Node *node, Policy *policy, Error *error)
{
    return (node_is(node, NODE_LIST) && !node->first) ||
           read_pattern_list(arena, node, &policy->retired, error);
}

static bool read_kernel_pattern(Arena *arena, const Node *node, KernelSet *set, Error *error)
{
    const char *unused;
    *VECTOR_PUSH(arena, set->patterns) = node;
    return read_nonblank_text(node, &unused, error);
}

static bool read_kernel_set(Arena *arena, const Node *entry, KernelSet *set, Error *error)
{
    const Node *files;
    set->options = "";
    if (entry->kind != NODE_MAP)
        return read_kernel_pattern(arena, entry, set, error);
    if (!shape_only_members(entry, KEYS("files", "options", "name"), error) ||
        !shape_require(entry, "files", &files, error) ||
        !shape_string(node_get(entry, "options"), &set->options, error) ||
        !read_nonblank_text(node_get(entry, "name"), &set->name, error))
        return false;
    /* A block of YAML has line ends, which not every driver takes for blanks. */
    Strings lines = str_split(arena, str_or(set->options, ""), "\n");
    set->options = strings_join_with(arena, &lines, " ");
    if (files->kind != NODE_LIST)
        return read_kernel_pattern(arena, files, set, error);
    FOR_EACH_CHILD (pattern, files)
        if (!read_kernel_pattern(arena, pattern, set, error))
            return false;
    return files->first || FAIL_AT(error, files->place, "files names no file");
}

static bool read_kernel_sets(Arena *arena, const Node *node, KernelSets *sets, Error *error)
{
    if (node && node->kind != NODE_LIST)
        return read_kernel_set(arena, node, VECTOR_PUSH(arena, *sets), error);
    FOR_EACH_CHILD (entry, node)
        if (!read_kernel_set(arena, entry, VECTOR_PUSH(arena, *sets), error))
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
    const Node *any_machine = node_get(document, "any_machine");
    if (!shape_expect(any_machine, NODE_BOOL, error))
        return false;
    policy->any_machine = any_machine && str_equal(any_machine->text, "true");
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
        !read_kernel_sets(arena, section(document, "kernels"), &policy->kernel_sets, error) ||
        !read_retired(arena, section(document, "retired"), policy, error) ||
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
