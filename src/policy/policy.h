/* Rules, findings, gaps and the verdict, and the policy that decides on them. */
#ifndef CLREPORT_POLICY_POLICY_H
#define CLREPORT_POLICY_POLICY_H

#include <inttypes.h>

#include "model/device.h"
#include "model/size_groups.h"
#include "model/store.h"

/* The rules by which a change is named, and how much each weighs. All of it is static. */

/* Counts are listed in this order. Which is graver is for severity_exceeds to say. */
typedef enum {
    SEVERITY_REGRESSION,
    SEVERITY_WARNING,
    SEVERITY_IMPROVEMENT,
    SEVERITY_INFO,
    SEVERITY_COUNT
} Severity;
extern const char *const severity_names[SEVERITY_COUNT];

/* Higher is graver. */
uint32_t severity_weight(Severity severity);
bool severity_exceeds(Severity severity, Severity other);

typedef enum {
#define RULE(id, name, severity, meaning) RULE_##id,
#include "policy/rules.def"
#undef RULE
    RULE_COUNT
} Rule;
extern const char *const rule_names[RULE_COUNT];
extern const char *const rule_meanings[RULE_COUNT];

Severity rule_severity(Rule rule); /* the usual one */

typedef enum { DIRECTION_WORSE, DIRECTION_BETTER, DIRECTION_NEITHER } Direction;

/* The rule for a change of this property for the better or for the worse. */
Rule rule_for(const Property *property, Direction direction);

/* A finding: one difference, with one cause. Its strings and values are borrowed from the two
 * reports and from the arena of the comparison. */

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

/* A copy that needs nothing outside the arena. It has no places. */
Finding finding_copy(Arena *arena, const Finding *finding);

typedef struct {
    size_t of[SEVERITY_COUNT]; /* not counting the accepted */
    size_t accepted;
} SeverityCounts;

SeverityCounts findings_count(const Findings *findings);

/* What a command could not compare, or left out. Every gap is shown, and some decide the verdict.
 * All that is added is copied into the arena. */

/* Gaps are shown in this order. */
typedef enum {
    GAP_INPUT_UNREADABLE,
    GAP_FILTER_FITS_NOTHING,
    GAP_LABEL_FITS_NOTHING,
    GAP_REPORT_INCOMPLETE,
    GAP_NOTHING_COMPARED,
    GAP_PROPERTIES_MISSING,
    GAP_DEVICE_BUSY,
    GAP_LATEST_UNKNOWN,
    GAP_AGE_UNKNOWN,
    GAP_GROUP_UNKNOWN,
    GAP_GROUP_MISSED,
    GAP_DUMP_CUT,
    GAP_NOT_RECORDED,
    GAP_CARDS_UNKNOWN,
    GAP_DRIVERS_UNKNOWN,
    GAP_NOT_PROBED,
    GAP_NOT_TRIED_TOGETHER,
    GAP_PROPERTIES_UNKNOWN,
    GAP_SPEED_NOISY,
    GAP_DEVICES_HIDDEN,
    GAP_DEVICES_FILTERED,
    GAP_REQUIREMENTS_UNJUDGED,

    GAP_GROUP_UNUSED,
    GAP_LABEL_MISSING,
    GAP_NO_PEERS,
    GAP_REPORT_OLD,
    GAP_REPORT_MISDATED,
    GAP_NO_DEVICE,
    GAP_INPUT_EMPTY,
    GAP_REPORTS_SUPERSEDED,
    GAP_HOSTS_ASSUMED,
    GAP_REPORTS_UNDATED,
    GAP_REPORTS_SIMULTANEOUS,
    GAP_REPORTS_REPEATED,
    GAP_REPORTS_MISSED,
    GAP_ONLY_REPORT,
    GAP_ID_SHARED,
    GAP_BEGAN_EARLIER,
    GAP_KIND_COUNT
} GapKind;

typedef enum {
    EFFECT_NONE,
    EFFECT_CANNOT_TELL, /* a regression may be hidden */
    EFFECT_BAD_INPUT,
} GapEffect;

typedef struct {
    const char *name; /* never changes once it is released */
    const char *words;
    GapEffect effect;
    bool has_sentence_items; /* each is a sentence, and none may be left out */
} GapInfo;

extern const GapInfo gap_table[GAP_KIND_COUNT];

typedef struct {
    bool is_present;
    Strings items; /* the keys, devices or files concerned, each once */
    Strings hosts; /* in a fleet */
} Gap;

/* Start it zeroed. */
typedef struct {
    Gap of[GAP_KIND_COUNT];
    Map seen;
} Gaps;

/* The item may be NULL. */
void gaps_add(Arena *arena, Gaps *gaps, GapKind kind, const char *item);
/* A gap of one host in a fleet. The host's name is borrowed. */
void gaps_add_of_host(Arena *arena, Gaps *fleet, GapKind kind, const char *host);
/* Adds all of one host's gaps to those of its fleet. The host's name is borrowed. */
void gaps_add_host(Arena *arena, Gaps *fleet, const Gaps *own, const char *host);

/* Adds what the store had to set aside. `of` says which store that is, or is "". */
void gaps_add_store(Arena *arena, Gaps *gaps, const HostStore *store, const char *of);

/* The first kind that is there and has this effect, or NULL. */
const GapInfo *gaps_find(const Gaps *gaps, GapEffect effect);

/* The kind's words and at most `most` of its items. */
const char *gap_describe(Arena *arena, const Gaps *gaps, GapKind kind, size_t limit);

/* The worst value of a property that an acceptance allows, as `down_to` gives it: an amount, a
 * version, or any other value as a report has it. Of a set, it is the members that must stay. */

typedef struct {
    const Property *property;
    const Value *value;
} Bound;
typedef VECTOR(Bound) Bounds;
void bound_write(Node *parent, const char *key, Bound bound);

/* What an entry of a policy is about. Its strings are borrowed from the document. */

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

/* `host` is NULL if it has no name. */
bool selector_fits(const Selector *selector, const char *host, const Finding *finding);

/* The selectors of a list of entries, filed by item or by host, so that a finding is not tried on
 * each of them. It starts zeroed. */
typedef struct {
    VECTOR(Selector) selectors;
    Map by_item, by_host;
} SelectorIndex;

/* An entry under `accept`: findings that a team has decided to live with, and how far. Its strings
 * are borrowed from the document. */

typedef struct {
    Selector selector;
    Bounds bounds;         /* from `down_to`, one for each property that can take it */
    Strings related_names; /* from `with`: all that may go with a finding */
    Bounds derived;        /* for those of them that were given a bound */
    size_t count;          /* of devices on one host; 0 for any number */
    const char *reason;
    const char *expires; /* the last day on which it holds */
    uint32_t line;
    bool has_with, has_expired, was_used;
} Acceptance;
typedef VECTOR(Acceptance) Acceptances;

/* Amounts as people write them: "2GiB", "1.5 gb", "1.2GHz". */

typedef struct {
    uint64_t whole; /* in the property's own unit, rounded down */
    bool has_fraction;
} Amount;

/* A bare number is in the property's own unit. */
bool amount_parse(const Property *property, const char *text, Amount *amount, Error *error);

/* -1, 0 or 1 as the number is below, at or above the amount. */
int amount_compare(uint64_t number, Amount amount);

/* "host.kernel" or "label.partition" in a requirement: a fact of the host, dressed as a property so
 * that it is parsed and tested like one. That property is not in the table, and has no id. */

typedef struct {
    Property property;
    const char *fact, *member; /* the second is NULL unless the fact is a map */
} HostKey;
const char *host_key_label(const HostKey *key); /* NULL unless it is a label */

const char *report_label(const Report *report, const char *name); /* or NULL */

/* One thing that a device must have, such as "cl_khr_fp64" or "max_mem_alloc_size>=2GiB". */

/* As bits, so that ">=" is ORDER_ABOVE | ORDER_EQUAL. */
typedef enum { ORDER_BELOW = 1, ORDER_EQUAL = 2, ORDER_ABOVE = 4 } Order;

typedef enum {
    TEST_NUMBER,    /* against `amount`; also booleans and probes */
    TEST_FLAG,      /* the bit `amount.whole` is set */
    TEST_VERSION,   /* against `version` */
    TEST_NAME,      /* the text, or a member, is `word` */
    TEST_SUBSTRING, /* the text, or a member, holds `word` */
} Test;

typedef struct Requirement Requirement;
typedef VECTOR(Requirement) Requirements;

struct Requirement {
    const char *text;
    const char *wanted; /* in words, with the amount as `found` would show it */
    const Property *property;
    const HostKey *host_key; /* NULL unless the property is this key's */
    Test test;
    bool negated;
    uint32_t orders; /* those that pass */
    size_t element;  /* of a list */
    Amount amount;
    DottedNumber version;
    const char *word;
    const char *misspelling;   /* advice, if the word looks like a list or a pattern; else NULL */
    Requirements alternatives; /* of "A or B", which then has only its text and `wanted` */
};

bool requirement_parse(Arena *arena, const char *text, Requirement *requirement, Error *error);

/* Its alternatives, or else itself. */
Requirements requirement_parts(const Requirement *requirement);

/* What a requirement is tested on. The parts that it is not about may be NULL. */
typedef struct {
    const Report *report;
    const Platform *platform;
    const Device *device;
    const Answers *answers; /* in place of the above, where only these are at hand */
} Candidate;

/* ANSWER_UNKNOWN for an unknown or errored value, whether the requirement is negated or not. */
Tristate requirement_test(const Requirement *requirement, Candidate candidate);

/* What the device has instead, in words. */
const char *requirement_found(Arena *arena, const Requirement *requirement, Candidate candidate);

/* As bits: what a collection must do beyond asking. */
typedef enum { NEEDS_PROBES = 1, NEEDS_MEASURING = 2 } CollectNeed;
uint32_t requirements_needs(const Requirements *requirements);

/* How far a number may change before that is a finding. A zeroed Tolerances allows 1% in sizes of
 * memory, and what the table gives. */

typedef struct {
    Requirements devices; /* on the answers that the property is among; none for every device */
    double fraction;      /* of the old value */
    uint64_t amount;      /* in the property's unit */
} Tolerance;

typedef struct {
    VECTOR(Tolerance) of[PROPERTY_COUNT]; /* the last that fits a device counts */
} Tolerances;

/* The answers of the device, card or platform whose number it is. */
typedef struct {
    const Answers *before, *after;
} AnswerPair;

uint64_t tolerated_change(const Tolerances *tolerances, AnswerPair sides, const Property *property,
                          uint64_t before);
bool is_tolerated(const Tolerances *tolerances, AnswerPair sides, const Property *property,
                  uint64_t before, uint64_t after);

/* What a team asks of its machines, and what it has decided to live with. A zeroed Policy is the
 * default: one available device, and failure on a regression. */

#define POLICY_SCHEMA_NAME "clreport-policy"
#define POLICY_KEYS                                                                                \
    "require", "count", "groups", "devices", "fail_on", "tolerances", "severities", "accept"

typedef enum { FAIL_ON_REGRESSION = 0, FAIL_ON_WARNING, FAIL_ON_CHANGE, FAIL_ON_COUNT } FailOn;
extern const char *const fail_on_names[FAIL_ON_COUNT];

#define COUNT_ALL SIZE_MAX /* every device that matters, and at least one */

typedef struct {
    Selector selector;
    Severity severity;
} Override;

/* One kind of host, with what is asked of it beyond the top level. */
typedef struct {
    const char *title; /* its conditions, as they were written */
    Requirements hosts, requirements;
    size_t count; /* 0 if it keeps that of the top level */
} HostGroup;

typedef struct {
    Requirements requirements;
    size_t count; /* 0 means 1 */
    VECTOR(HostGroup) groups;
    Requirements device_filter;
    FailOn fail_on;
    Tolerances tolerances;
    VECTOR(Override) overrides;
    Acceptances acceptances;
    SelectorIndex override_index, acceptance_index;
    const Node *document; /* that it was read from, or NULL */
    const char *host;     /* set by whoever judges one; NULL if it has no name */
} Policy;

/* `today` is a date such as "2026-12-25". The policy borrows strings from the document. */
bool policy_read(Arena *arena, const Node *document, const char *today, Policy *policy,
                 Error *error);
/* A device of which that cannot be told is still compared, so this is true for it too. */
bool policy_may_cover(const Policy *policy, const Platform *platform, const Device *device);

/* The report's listings that it may cover. The others are noted in `gaps`, unless that is NULL. */
Listings policy_listings(Arena *arena, const Policy *policy, const Report *report, Gaps *gaps);
bool policy_covers_a_device(const Policy *policy, const Report *report);
/* A slip of the hand in `devices` would turn a gate off, so it must fit something somewhere. */
bool policy_fits_report(const Policy *policy, const Report *report);

/* The entry under `severities` that decides on the finding, or NULL. */
const Override *policy_override(const Policy *policy, const Finding *finding);

/* Overrides the severity of each of one host's findings from `first` on, and accepts it, as the
 * policy says. A follower that the policy holds to be worse than its cause is added to them. */
void policy_apply(Arena *arena, Policy *policy, Findings *findings, size_t first);

bool policy_fails(const Policy *policy, const Finding *finding);

/* What a policy asks of one host. */
typedef struct {
    VECTOR(const Requirement *) requirements;
    size_t count;                     /* 0 if none is given */
    const HostGroup *group;           /* the first that fits, or NULL */
    const HostGroup *uncertain_group; /* an earlier one of which that cannot be told, or NULL */
} HostRequirements;

HostRequirements policy_host_requirements(Arena *arena, const Policy *policy, const Report *report);
/* For a command that only compares. */
void policy_note_unjudged(Arena *arena, const Policy *policy, Gaps *gaps);
uint32_t policy_needs(const Policy *policy); /* Need bits */

/* Applies the policy to `raw` and sorts it. In the result, the equal ones are merged. */
Findings findings_finish(Arena *arena, Findings *raw, Policy *policy);

/* What a gate concludes. Every command comes to it here. */

typedef enum {
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_INCOMPLETE, /* nothing failed, but something may be hidden */
} Verdict;

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1, /* a regression, an unmet requirement or drift */
    EXIT_ERROR = 2,  /* bad usage, unreadable input or failed output */
    EXIT_INCOMPLETE = 3,
} ExitCode;

/* `unmet` counts what fails without being a finding, such as a requirement or a missing host.
 * Without findings, the policy may be NULL. */
Verdict verdict_of(const Policy *policy, const Findings *findings, size_t unmet, const Gaps *gaps);

/* Bad input outweighs the verdict, which is of the rest. */
ExitCode verdict_exit_code(Verdict verdict, const Gaps *gaps);

#endif
