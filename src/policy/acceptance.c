/* Reads the entries under `accept`, and matches findings against them. */
#include <string.h>

#include "base/str.h"
#include "format/format.h"
#include "os/clock.h"
#include "policy/internal.h"

static bool is_named_exactly(const Node *names, const Property *property)
{
    if (names->kind != NODE_LIST)
        return property_by_name(names->text) == property;
    FOR_EACH_CHILD (name, names)
        if (property_by_name(name->text) == property)
            return true;
    return false;
}

/* A pattern such as "image*" may match properties of other types, which are then not accepted. */
static bool read_bounds(Arena *arena, const Node *entry, Acceptance *acceptance, Error *error)
{
    const Node *down_to = node_get(entry, "down_to"), *names = node_get(entry, "property");
    if (!down_to)
        return true;
    if (!names)
        return FAIL_AT(error, down_to->place, "down_to needs the property that it bounds");
    FOR_EACH (const Property *, property, acceptance->selector.properties) {
        Bound bound;
        if (bound_read(arena, *property, down_to, &bound, error))
            *VECTOR_PUSH(arena, acceptance->bounds) = bound;
        else if (is_named_exactly(names, *property))
            return false;
    }
    return acceptance->bounds.count;
}

static bool read_with(Arena *arena, const Node *with, Acceptance *acceptance, Error *error)
{
    acceptance->has_with = with;
    if (node_is(with, NODE_LIST))
        return node_count(with) <= MAX_PATTERNS
                   ? shape_strings(arena, with, &acceptance->related_names, error)
                   : FAIL_AT(error, with->place, "with takes at most %d names", MAX_PATTERNS);
    if (with && with->kind != NODE_MAP)
        return shape_refuse(with, "a list of names, or a map from limits to amounts", error);
    FOR_EACH_CHILD (member, with) {
        const Property *property = property_named_at(member, member->key, error);
        if (property && !property->derivation)
            return FAIL_AT(error, member->place,
                           "%s does not follow the allocation limit; give it an entry of its own",
                           property->key);
        if (!property ||
            !bound_read(arena, property, member, VECTOR_PUSH(arena, acceptance->derived), error))
            return false;
        strings_add(arena, &acceptance->related_names, property->key);
    }
    return true;
}

bool acceptance_read(Arena *arena, const Node *entry, const char *today, Acceptance *acceptance,
                     Error *error)
{
    const Node *reason, *expires = node_get(entry, "expires"), *count = node_get(entry, "count");
    uint64_t devices = 0;
    if (!shape_only_members(
            entry, KEYS(SELECTOR_KEYS, "down_to", "with", "count", "reason", "expires"), error) ||
        !shape_require(entry, "reason", &reason, error) ||
        !read_nonblank_text(reason, &acceptance->reason, error))
        return false;
    if (expires && !timestamp_is_date(str_or(node_string(expires), "")))
        return shape_refuse(expires, "a date such as 2027-03-31", error);
    if (count && (!node_to_uint(count, &devices) || devices < 1 || devices > MAX_DEVICES))
        return shape_refuse(count, "a number of devices, from 1 up", error);
    acceptance->count = (size_t)devices;
    acceptance->line = entry->place.line;
    acceptance->expires = node_string(expires);
    acceptance->has_expired = expires && strcmp(acceptance->expires, today) < 0;
    return selector_read(arena, entry, &acceptance->selector, error) &&
           read_bounds(arena, entry, acceptance, error) &&
           read_with(arena, node_get(entry, "with"), acceptance, error);
}

static const Bound *find_bound(const Bounds *bounds, const Finding *finding)
{
    FOR_EACH (const Bound, bound, *bounds)
        if (property_matches(bound->property, finding->property) &&
            bound->property->type == finding->property->type)
            return bound;
    return NULL;
}

static bool refuse(Finding *finding, Refusal refusal)
{
    finding->refusal = refusal;
    return false;
}

static bool check_bound(const Acceptance *acceptance, const Bound *bound, Finding *finding)
{
    return bound_holds(*bound, finding) || refuse(finding, (Refusal){acceptance, .bound = bound});
}

static bool allows_related(const Acceptance *acceptance, const char *name)
{
    return !acceptance->has_with ||
           str_index(name, acceptance->related_names.items, acceptance->related_names.count) >= 0;
}

static bool related_findings_accepted(Arena *arena, const Acceptance *acceptance, Finding *finding)
{
    Strings names = finding_related_names(arena, finding);
    FOR_EACH (const char *, name, names)
        if (!allows_related(acceptance, *name))
            return refuse(finding, (Refusal){acceptance, .related = *name});
    return true;
}

static bool take_from_count(AcceptanceMatch *match, const Acceptance *acceptance, Finding *finding)
{
    Key key = {{(uintptr_t)acceptance, (uintptr_t)finding->property}, {finding->item}};
    if (finding->listings > acceptance->count - tally_of(&match->used_counts, key))
        return refuse(finding, (Refusal){.acceptance = acceptance});
    tally_add(match->arena, &match->used_counts, key, finding->listings);
    return true;
}

static bool try_acceptance(AcceptanceMatch *match, Acceptance *acceptance, Finding *finding)
{
    const Bound *bound = find_bound(&acceptance->bounds, finding);
    if (acceptance->bounds.count && !bound)
        return false;
    if (acceptance->has_expired)
        return refuse(finding, (Refusal){.acceptance = acceptance});

    bool holds = (!bound || check_bound(acceptance, bound, finding)) &&
                 related_findings_accepted(match->arena, acceptance, finding) &&
                 (!acceptance->count || take_from_count(match, acceptance, finding));
    acceptance->was_used |= holds;
    if (!holds)
        match->last_refused = acceptance;
    return holds;
}

/* The last accepting entry without a count is chosen. An entry with a count is tried only if there
 * is no such entry. */
const Acceptance *acceptance_match(AcceptanceMatch *match, Finding *finding)
{
    const Acceptance *chosen = NULL;
    Acceptance *entries = match->acceptances->items;
    Arena scratch = {0};
    EntryPositions matching = selector_index_find(&scratch, match->index, match->host, finding);
    match->last_refused = NULL;
    FOR_EACH (const size_t, at, matching)
        if (!entries[*at].count && try_acceptance(match, &entries[*at], finding))
            chosen = &entries[*at];
    FOR_EACH (const size_t, at, matching)
        if (!chosen && entries[*at].count && try_acceptance(match, &entries[*at], finding))
            chosen = &entries[*at];
    arena_free(&scratch);
    if (chosen) {
        finding->accepted_by = chosen;
        finding->refusal = (Refusal){0};
    } else if (match->last_refused) {
        /* The finding names this entry, so it is not reported as unused. */
        match->last_refused->was_used = true;
    }
    return chosen;
}

bool acceptance_covers_derived(const Acceptance *acceptance, Finding *limit)
{
    const Bound *bound = find_bound(&acceptance->derived, limit);
    if (bound)
        return check_bound(acceptance, bound, limit);
    return allows_related(acceptance, limit->property->key) && !limit->refusal.acceptance;
}
