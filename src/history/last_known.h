/* What is last known of a host, in the shape of a report, for the next report to be held against.
 * It is the latest report, but for what that would make a diff miss:
 *
 *   - an answer that is unknown or an error stays as it was last read;
 *   - a number that moved within its tolerance stays where it was, so that drift adds up;
 *   - of two measured figures that noise keeps from being told apart, the steadier stays;
 *   - a file of kernels that was not tried stays as it last built;
 *   - a device or a card that is gone or hidden stays, to be compared when it returns;
 *   - a driver that failed stays as it worked.
 *
 * A diff against it therefore tells of a loss for as long as that lasts. */
#ifndef CLREPORT_HISTORY_LAST_KNOWN_H
#define CLREPORT_HISTORY_LAST_KNOWN_H

#include "diff/diff.h"

/* A platform, a device or a card that was known before the latest report. */
typedef struct {
    Scope scope;
    const char *platform, *device, *place, *uuid; /* as a finding would have them */
    const Answers *before;                        /* as it was known */
    const Answers *after;                         /* NULL if the report does not show it */
    Answers *known;                               /* as it is known now */
} Part;
typedef VECTOR(Part) Parts;

typedef struct {
    const Report *report;
    Parts parts;
} LastKnown;

/* The diff is from what was known to the latest report, both made of values in a HostStore. The new
 * report needs nothing of the old one's arena: values that are in no store go into `lasting`. */
LastKnown last_known_after(Arena *arena, Arena *lasting, const Diff *diff, const Policy *policy);

/* Whether a dump broke off where known devices would be. A device in it that fits none of them may
 * then be the stump of one. */
bool diff_may_hold_truncated(const Diff *diff);

/* Whether both are numbers, or lists of them, and no further apart than the policy allows. */
bool is_within_tolerance(const Policy *policy, AnswerPair sides, const Property *property,
                         const Value *before, const Value *after);

/* Whether the answer says nothing of the hardware, as with a probe that was skipped. */
bool is_silent_on(const Answers *answers, const Property *property);

#endif
