/* Whether one report meets the requirements of a policy. */
#ifndef CLREPORT_CHECK_CHECK_H
#define CLREPORT_CHECK_CHECK_H

#include "render/render.h"

/* The result of one requirement on one device. What is not known counts as not met. */

typedef struct {
    const Requirement *requirement;
    Tristate met;
} RequirementResult;
extern const char *const requirement_status_names[]; /* by `met` */
extern const Tone requirement_tones[];               /* likewise */

typedef struct {
    Listing listing;
    Candidate candidate;
    /* Availability and the policy's filter are among these only where they are not met. */
    VECTOR(RequirementResult) results;
    size_t unmet, unknown;        /* `unmet` includes `unknown` */
    bool fails_on_every_platform; /* no listing of its physical device passes */
} DeviceResult;

typedef struct {
    HostRequirements required;
    Verdict verdict;
    const char *missing_label; /* one that the host would need to be in a group, or NULL */
    bool is_health_check;      /* there are no requirements */
    bool may_hide_devices;     /* the report is incomplete */
    /* Physical devices: those that the policy covers, and how many must and do qualify. */
    size_t covered, wanted, matched;
    VECTOR(DeviceResult) devices;
    const DeviceResult *closest; /* the failing device nearest to passing, or NULL */
    Findings problems;           /* drivers that aborted, failed probes, and an incomplete dump */
    const Finding *fault;        /* the first of them that fails, or NULL */
    Strings hints;               /* the doctor's advice, and likely typos */
    Gaps gaps;
} Check;

Check check_report(Arena *arena, const Report *report, Policy *policy);

/* `shown` is a redacted copy. The result has nothing else of `report` than what is required. */
Check check_report_shown_as(Arena *arena, const Report *report, const Report *shown,
                            Policy *policy);

/* One line that says why the check passed or failed. */
const char *check_conclusion(Arena *arena, const Check *check);

/* The first says whether the wanted number of devices (or all, if there are fewer) meet the
 * requirement at this position. The second says whether there are that many devices. */
Tristate check_meets(Arena *arena, const Check *check, size_t position);
Tristate check_has_enough_devices(const Check *check);

Page check_page(Arena *arena, const Check *check, const Policy *policy, const char *title);

/* `name` is that of the input. */
Page check_recipient_page(Arena *arena, const Check *check, const Policy *policy,
                          const Report *report, const char *name);
const char *requirement_plain_name(Arena *arena, const Requirement *requirement);

Section section_of_problems(Arena *arena, const Check *check, const Policy *policy);

/* Puts the requirements first on another command's page, which has the problems and gaps already.
 */
void check_add_to_page(Arena *arena, Page *page, const Check *check, const Policy *policy);
void check_add_to_recipient_page(Arena *arena, Page *page, const Check *check,
                                 const Policy *policy);

Node *check_document(Arena *arena, const Check *check);
void check_write(Node *map, const Check *check); /* the same members, without the header */

/* Many reports, with a row for each */

typedef struct {
    const char *input, *device, *why, *plain_why;
    Tristate met;
} TriageRow;

/* Start it zeroed. */
typedef struct {
    Section table;          /* for programs */
    VECTOR(TriageRow) rows; /* for people */
    Entries cases;
    Node *inputs; /* a list for the document; the caller sets it if it wants one */
    size_t counts[ANSWER_COUNT], met_with_fault;
    Strings required;    /* in plain words, each once */
    Tally falling_short; /* the reports that do not meet each of those */
    Map is_required;
    Period period; /* the caller adds to it */
    Verdict verdict;
} Triage;

/* Both copy what they keep. */
void triage_add(Arena *arena, Triage *triage, const char *input, const Check *check,
                const Policy *policy);
void triage_add_unreadable(Arena *arena, Triage *triage, const char *input, const char *why);

/* `gaps` are those of the inputs. */
Page triage_page(Arena *arena, const Triage *triage, const Gaps *gaps);
Page triage_recipient_page(Arena *arena, const Triage *triage, const Gaps *gaps);
Node *triage_document(Arena *arena, const Triage *triage, const Gaps *gaps);

#endif
