/* Which findings an entry of a policy is about. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "format/format.h"
#include "os/text.h"
#include "policy/internal.h"

const Property *property_named_at(const Node *node, const char *name, Error *error)
{
    const Property *property = property_by_name(name);
    if (!property)
        error_set(error, node->place, "unknown property '%.100s'; did you mean '%s'?", name,
                  property_nearest_name(node->arena, name));
    return property;
}

bool read_nonblank_text(const Node *node, const char **text, Error *error)
{
    return shape_string(node, text, error) &&
           (!node || *str_skip_blanks(*text) || shape_refuse(node, "some text", error));
}

/* Reads one string or a list. An empty list is an error, because it would match everything. */
static bool read_patterns(Arena *arena, const Node *node, Strings *patterns, Error *error)
{
    if (!node_is(node, NODE_LIST))
        return !node || read_nonblank_text(node, VECTOR_PUSH(arena, *patterns), error);
    if (!node->first || node_count(node) > MAX_PATTERNS)
        return FAIL_AT(error, node->place, "%s takes from 1 to %d entries", node->key,
                       MAX_PATTERNS);
    FOR_EACH_CHILD (element, node)
        if (!read_nonblank_text(element, VECTOR_PUSH(arena, *patterns), error))
            return false;
    return true;
}

static uint64_t extend_prefix(uint64_t key, char next)
{
    return hash_number(key, (uint8_t)to_lower(next));
}

/* Hashes the text before the first wildcard, ignoring case. A collision only adds a candidate. */
static uint64_t prefix_key(const char *pattern)
{
    uint64_t key = 0;
    for (size_t i = 0, length = strcspn(pattern, "*?"); i < length; i++)
        key = extend_prefix(key, pattern[i]);
    return key;
}

static void add_to_index(Arena *arena, Map *by_prefix, uint64_t key, size_t position)
{
    EntryPositions *positions =
        map_get_or_add(arena, by_prefix, number_key(key), sizeof *positions);
    if (!positions->count || positions->items[positions->count - 1] != position)
        *VECTOR_PUSH(arena, *positions) = position;
}

static void index_pattern(Arena *arena, Map *by_prefix, const char *pattern, size_t position)
{
    add_to_index(arena, by_prefix, prefix_key(pattern), position);
    if (*pattern == '=')
        add_to_index(arena, by_prefix, prefix_key(pattern + 1), position);
}

/* Iterates over the prefixes of a text, from the empty one up. */
typedef struct {
    const char *rest; /* NULL after the last */
    uint64_t key;
} PrefixIterator;

/* The entries under the next prefix that has any, or NULL. */
static const EntryPositions *next_positions(const Map *by_prefix, PrefixIterator *iter)
{
    const EntryPositions *positions = NULL;
    while (!positions && iter->rest && by_prefix->count) {
        positions = map_get(by_prefix, number_key(iter->key));
        iter->key = extend_prefix(iter->key, *iter->rest);
        iter->rest = *iter->rest ? iter->rest + 1 : NULL;
    }
    return positions;
}

bool read_pattern_list(Arena *arena, const Node *node, PatternList *list, Error *error)
{
    if (!read_patterns(arena, node, &list->patterns, error))
        return false;
    for (size_t i = 0; i < list->patterns.count; i++)
        index_pattern(arena, &list->by_prefix, list->patterns.items[i], i);
    return true;
}

static bool mark_properties(const Node *node, const char *name, bool *is_named, Error *error)
{
    if (!strpbrk(name, "*?")) {
        const Property *property = property_named_at(node, name, error);
        if (property)
            is_named[property_id(property)] = true;
        return property;
    }
    bool matches_any = false;
    FOR_EACH_PROPERTY (property) {
        if (pattern_matches_nocase(name, property_full_key(node->arena, property)) ||
            (property->opencl_name && pattern_matches(name, property->opencl_name)))
            matches_any = is_named[property_id(property)] = true;
    }
    return matches_any || FAIL_AT(error, node->place, "no property fits '%.100s'", name);
}

static bool read_properties(Arena *arena, const Node *node, Selector *selector, Error *error)
{
    Strings names = {0};
    bool is_named[PROPERTY_COUNT] = {0};
    if (!read_patterns(arena, node, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!mark_properties(node, names.items[i], is_named, error))
            return false;
    FOR_EACH_PROPERTY (property)
        if (is_named[property_id(property)])
            *VECTOR_PUSH(arena, selector->properties) = property;
    return true;
}

bool selector_read(Arena *arena, const Node *entry, Selector *selector, Error *error)
{
    int rule = -1;
    if (!shape_choice(node_get(entry, "rule"), rule_names, RULE_COUNT, &rule, error) ||
        !read_properties(arena, node_get(entry, "property"), selector, error) ||
        !read_pattern_list(arena, node_get(entry, "item"), &selector->items, error) ||
        !read_patterns(arena, node_get(entry, "device"), &selector->devices, error) ||
        !read_patterns(arena, node_get(entry, "platform"), &selector->platforms, error) ||
        !read_pattern_list(arena, node_get(entry, "host"), &selector->hosts, error))
        return false;
    selector->rule = rule < 0 ? NULL : rule_names[rule];
    for (const char *const *key = KEYS(SELECTOR_KEYS); *key; key++)
        if (node_get(entry, *key))
            return true;
    return FAIL_AT(error, entry->place,
                   "this would match every finding; give a rule, property, item, device, "
                   "platform or host");
}

typedef bool (*Matcher)(const char *pattern, const char *text);

/* A pattern that starts with "=" also matches the rest of itself literally. */
static bool matches_whole(const char *pattern, const char *text)
{
    return (*pattern == '=' && str_equal(pattern + 1, text)) || str_equal_nocase(pattern, text) ||
           pattern_matches_nocase(pattern, text);
}

static bool matches_substring(const char *pattern, const char *text)
{
    return matches_whole(pattern, text) || search_nocase(text, pattern);
}

/* Users paste an address from lspci, without its domain, or a UUID from nvidia-smi. */
static bool matches_location(const char *pattern, const char *location)
{
    PciAddress typed, found;
    if (pci_parse(pattern, &typed) && pci_parse(location, &found))
        return memcmp(&typed, &found, sizeof typed) == 0;
    scan_literal(&location, "GPU-");
    scan_literal(&pattern, "GPU-");
    return matches_whole(pattern, location);
}

static bool any_matches(const Strings *patterns, Matcher matches, const char *text)
{
    for (size_t i = 0; text && i < patterns->count; i++)
        if (matches(patterns->items[i], text))
            return true;
    return patterns->count == 0;
}

bool pattern_list_matches(const PatternList *list, const char *text)
{
    PrefixIterator iter = {.rest = text};
    for (const EntryPositions *positions; (positions = next_positions(&list->by_prefix, &iter));)
        FOR_EACH (const size_t, position, *positions)
            if (matches_whole(list->patterns.items[*position], text))
                return true;
    return false;
}

static bool any_matches_whole(const PatternList *list, const char *text)
{
    return list->patterns.count == 0 || pattern_list_matches(list, text);
}

/* A finding about several cards matches only if every one of them is named. */
static bool matches_device(const Strings *patterns, const Finding *finding)
{
    size_t named = 0;
    while (named < finding->places.count &&
           any_matches(patterns, matches_location, finding->places.items[named]))
        named++;
    return (named && named == finding->places.count) ||
           any_matches(patterns, matches_location, finding->part->uuid) ||
           any_matches(patterns, matches_substring, finding->part->device);
}

bool property_matches(const Property *named, const Property *found)
{
    return found &&
           (named == found || (property_is_of_device(named) && found->scope == SCOPE_PLATFORM &&
                               str_equal(named->key, found->key)));
}

static bool matches_properties(const Selector *selector, const Property *found)
{
    for (size_t i = 0; i < selector->properties.count; i++)
        if (property_matches(selector->properties.items[i], found))
            return true;
    return selector->properties.count == 0;
}

bool selector_matches(const Selector *selector, const char *host, const Finding *finding)
{
    return (!selector->rule || str_equal(selector->rule, rule_names[finding->rule])) &&
           matches_properties(selector, finding->property) &&
           any_matches_whole(&selector->items, finding->item) &&
           any_matches(&selector->platforms, matches_substring, finding->part->platform) &&
           any_matches_whole(&selector->hosts, host) && matches_device(&selector->devices, finding);
}

/* The number of indexed entries that have the same prefix as the first pattern. */
static size_t bucket_size(const Map *by_prefix, const Strings *patterns)
{
    const EntryPositions *positions =
        map_get(by_prefix, number_key(prefix_key(patterns->items[0])));
    return positions ? positions->count : 0;
}

void selector_index_add(Arena *arena, SelectorIndex *index, const Selector *selector)
{
    const Strings *items = &selector->items.patterns, *hosts = &selector->hosts.patterns;
    size_t position = index->selectors.count;
    *VECTOR_PUSH(arena, index->selectors) = *selector;
    bool is_by_host = hosts->count && (!items->count || bucket_size(&index->by_host, hosts) <
                                                            bucket_size(&index->by_item, items));
    FOR_EACH (const char *, pattern, *(is_by_host ? hosts : items))
        index_pattern(arena, is_by_host ? &index->by_host : &index->by_item, *pattern, position);
    if (!items->count && !hosts->count)
        index_pattern(arena, &index->by_item, "*", position);
}

static int ascending(const void *left, const void *right)
{
    return ORDER_OF(*(const size_t *)left, *(const size_t *)right);
}

EntryPositions selector_index_find(Arena *arena, const SelectorIndex *index, const char *host,
                                   const Finding *finding)
{
    const Map *maps[] = {&index->by_item, &index->by_host};
    PrefixIterator iterators[] = {{.rest = str_or(finding->item, "")}, {.rest = host}};
    EntryPositions found = {0};
    Map seen = {0};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        for (const EntryPositions *positions; (positions = next_positions(maps[i], &iterators[i]));)
            FOR_EACH (const size_t, position, *positions)
                if (selector_matches(&index->selectors.items[*position], host, finding) &&
                    map_mark(arena, &seen, number_key(*position)))
                    *VECTOR_PUSH(arena, found) = *position;
    VECTOR_SORT(found, ascending);
    return found;
}
