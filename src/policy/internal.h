/* What the files of this folder share. */
#ifndef CLREPORT_POLICY_INTERNAL_H
#define CLREPORT_POLICY_INTERNAL_H

#include "policy/policy.h"

/* A bare number is in the property's own unit. */
bool amount_parse(const Property *property, const char *text, Amount *amount, Error *error);

/* -1, 0 or 1 as the number is below, at or above the amount. */
int amount_compare(uint64_t number, Amount amount);

bool is_host_key(const char *text); /* by how it starts */
const HostKey *host_key_parse(Arena *arena, const char *name, Error *error);

#define OPERATOR_CHARS "<>=~"
#define EVERY_ELEMENT SIZE_MAX

/* Flags for what a requirement may be about. */
typedef enum {
    ABOUT_DEVICE = 1,
    ABOUT_PLATFORM = 2,
    ABOUT_CARD = 4,
    ABOUT_HOST = 8,
    ABOUT_PLATFORM_NAME = 16, /* which is all that a Part knows of its platform */
    ABOUT_LISTING = ABOUT_DEVICE | ABOUT_PLATFORM | ABOUT_CARD | ABOUT_PLATFORM_NAME,
    ABOUT_ANYTHING = ABOUT_LISTING | ABOUT_HOST,
} RequirementScope;

/* One requirement, or a list of them. A node that is NULL gives none. */
bool requirements_read(Arena *arena, const Node *node, RequirementScope subject,
                       Requirements *requirements, Error *error);
/* Whether all of them hold. If one fails, the result is ANSWER_NO even if another is unknown. */
Tristate requirements_test(const Requirements *requirements, Candidate candidate);

/* A comparison with a text is literal, so "name!~H100,H200" would exclude neither device. */

typedef struct {
    const char *key;
    const char *text; /* as it was typed, with any quotes */
    bool is_negated, is_substring;
} TextComparison;

/* What is wrong with the text and how to write it, or NULL. */
const char *find_misspelling(Arena *arena, TextComparison comparison);

/* The text inside one pair of straight quotes, or NULL if it is not quoted so. */
const char *quoted_text(Arena *arena, const char *text);

bool bound_read(Arena *arena, const Property *property, const Node *node, Bound *bound,
                Error *error);
const char *bound_describe(Arena *arena, Bound bound);

/* If a property's values have no order, only the bound itself is within it. A value that is NULL or
 * an error never is. */
bool bound_holds(Bound bound, const Finding *finding);

/* One pattern, or a list of them. A node that is NULL gives none. */
bool read_pattern_list(Arena *arena, const Node *node, PatternList *list, Error *error);
bool pattern_list_matches(const PatternList *list, const char *text);

#define SELECTOR_KEYS "rule", "property", "item", "device", "platform", "host"

bool selector_read(Arena *arena, const Node *entry, Selector *selector, Error *error);

typedef VECTOR(size_t) EntryPositions;

void selector_index_add(Arena *arena, SelectorIndex *index, const Selector *selector);

/* The entries that match the finding, in the order in which they were added. */
EntryPositions selector_index_find(Arena *arena, const SelectorIndex *index, const char *host,
                                   const Finding *finding);

/* A bare key such as "extensions" also matches the platform's property of that name. */
bool property_matches(const Property *named, const Property *found);

/* NULL, and an error at the node's place, if there is no property of that name. */
const Property *property_named_at(const Node *node, const char *name, Error *error);

/* Reads a string that is not blank. A NULL node is no error. */
bool read_nonblank_text(const Node *node, const char **text, Error *error);

/* `today` is a date such as "2026-12-25". */
bool acceptance_read(Arena *arena, const Node *entry, const char *today, Acceptance *acceptance,
                     Error *error);

/* The state of accepting one host's findings. The last two members start zeroed. */
typedef struct {
    Arena *arena;
    Acceptances *acceptances;
    const SelectorIndex *index; /* of `acceptances` */
    const char *host;
    Acceptance *last_refused; /* the last entry that matched and was refused */
    Tally used_counts;
} AcceptanceMatch;

/* Accepts the finding and returns the entry that does, or notes the refusal in the finding. */
const Acceptance *acceptance_match(AcceptanceMatch *match, Finding *finding);

/* Whether the entry that accepts a finding also accepts this limit that is derived from it. */
bool acceptance_covers_derived(const Acceptance *acceptance, Finding *derived_limit);

bool tolerances_read(Arena *arena, const Node *map, Tolerances *tolerances, Error *error);

#endif
