/* What an entry of a policy is about. Its strings are borrowed from the document. */
#ifndef CLREPORT_POLICY_SELECTOR_H
#define CLREPORT_POLICY_SELECTOR_H

#include "policy/finding.h"

#define SELECTOR_KEYS "rule", "property", "item", "device", "platform", "host"

enum { MOST_PATTERNS = 10000 }; /* in one list */

/* Every part must fit a finding, and in a list any one will do. An empty part fits anything. */
typedef struct {
    const char *rule;
    VECTOR(const Property *) properties;
    Strings items, devices, platforms, hosts;
} Selector;

bool selector_read(Arena *arena, const Node *entry, Selector *selector, Error *error);

/* `host` is NULL if it has no name. */
bool selector_fits(const Selector *selector, const char *host, const Finding *finding);

/* A bare key such as "extensions" takes in the platform's property of that name too. */
bool names_property(const Property *named, const Property *found);

/* NULL, and an error at the node's place, if there is no property of that name. */
const Property *property_named_at(const Node *node, const char *name, Error *error);

/* A string that is more than blanks. A node that is NULL passes. */
bool read_words(const Node *node, const char **text, Error *error);

#endif
