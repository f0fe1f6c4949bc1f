/* What an entry of a policy is about. Its strings are borrowed from the document. */
#ifndef CLREPORT_POLICY_SELECTOR_H
#define CLREPORT_POLICY_SELECTOR_H

#include "policy/finding.h"

#define SELECTOR_KEYS "rule", "property", "item", "device", "platform", "host"

enum { MAX_PATTERNS = 10000 }; /* in one list */

/* Patterns that must fit a text as a whole. */
typedef struct {
    Strings patterns;
    Map by_prefix; /* their positions, by what they spell before the first wildcard */
} WholePatterns;

/* Every part must fit a finding, and in a list any one will do. An empty part fits anything. */
typedef struct {
    const char *rule;
    VECTOR(const Property *) properties;
    WholePatterns items, hosts;
    Strings devices, platforms;
} Selector;

bool selector_read(Arena *arena, const Node *entry, Selector *selector, Error *error);

/* `host` is NULL if it has no name. */
bool selector_fits(const Selector *selector, const char *host, const Finding *finding);

typedef VECTOR(size_t) EntryPositions;

/* The selectors of a list of entries, filed by item or by host, so that a finding is not tried on
 * each of them. It starts zeroed. */
typedef struct {
    VECTOR(Selector) selectors;
    Map by_item, by_host;
} SelectorIndex;

void selector_index_add(Arena *arena, SelectorIndex *index, const Selector *selector);

/* The entries that fit the finding, in the order in which they were added. */
EntryPositions selector_index_find(Arena *arena, const SelectorIndex *index, const char *host,
                                   const Finding *finding);

/* A bare key such as "extensions" takes in the platform's property of that name too. */
bool names_property(const Property *named, const Property *found);

/* NULL, and an error at the node's place, if there is no property of that name. */
const Property *property_named_at(const Node *node, const char *name, Error *error);

/* A string that is more than blanks. A node that is NULL passes. */
bool read_nonblank_text(const Node *node, const char **text, Error *error);

#endif
