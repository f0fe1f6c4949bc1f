/* A finding: one difference, with one cause. Its strings and values are borrowed from the two
 * reports and from the arena of the comparison. */
#ifndef CLREPORT_POLICY_FINDING_H
#define CLREPORT_POLICY_FINDING_H

#include "model/card.h"
#include "model/size_groups.h"
#include "policy/rule.h"

typedef struct Finding Finding;
typedef VECTOR(Finding) Findings;

struct Finding {
    Rule rule;
    Severity severity;
    Direction direction;
    const char *platform, *device; /* names; NULL where the finding is about neither */
    const char *uuid;              /* the device's, for a policy to match */
    const Property *property;
    const char *item; /* the extension, flag, driver or key concerned */
    const Value *before, *after;
    const Value *now; /* the property's whole new value, also where an item is concerned */
    const char *message;
    const char *lead;           /* of a member: what a line for several such begins with */
    const char *cause, *remedy; /* for people; NULL where not known */
    Strings related;            /* what else changed for the same cause */
    size_t count;               /* devices that it stands for */
    Strings places;             /* their PCI addresses or UUIDs; in a fleet, their hosts */
    size_t listings;            /* that it takes of an acceptance's count; SIZE_MAX if not known */
    Findings derived;           /* limits that the driver derives from this one */
    const char *accepted_because, *accepted_until;
    const char *beyond; /* why an acceptance that names it does not hold */
};

Finding *findings_add(Arena *arena, Findings *findings, Rule rule, const char *pattern, ...)
    PRINTF_LIKE(4, 5);

/* Names the device in a finding, and notes its place. */
void finding_set_device(Arena *arena, Finding *finding, const Listing *listing);

/* A card that gives no device can still tell its UUID, if the finding has its address. */
void finding_take_card_uuid(Finding *finding, const Report *report);

/* What is related, less the twins, which only say the same again. */
Strings finding_related_names(Arena *arena, const Finding *finding);

/* Its property's key, with "card." in front for a card's; NULL if it has no property. */
const char *finding_key(Arena *arena, const Finding *finding);

/* Adds a finding if the report comes from a dump with gaps. `subject` is what to call it. */
void findings_note_cut_dump(Arena *arena, Findings *findings, const Report *report,
                            const char *subject);

/* Worst first, accepted ones last, and independent of the order that they came in. */
void findings_sort(Findings *findings);

/* Numbers findings from 0, so that those that say the same get one number. */
size_t finding_group(Arena *arena, SizeGroups *index, const Finding *finding);

/* The finding in `merged` that says the same as this one, or NULL after noting that the caller
 * is about to append it. `index` starts zeroed and belongs to `merged`. */
Finding *findings_find_equal(Arena *arena, Findings *merged, SizeGroups *index,
                             const Finding *finding);

/* A copy that needs nothing outside the arena. It has no places. */
Finding finding_copy(Arena *arena, const Finding *finding);

typedef struct {
    size_t of[SEVERITY_COUNT]; /* not counting the accepted */
    size_t accepted;
} SeverityCounts;

SeverityCounts findings_count(const Findings *findings);

#endif
