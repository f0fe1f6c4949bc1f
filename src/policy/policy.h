/* Rules, findings and the verdict, and the policy file that decides which findings fail. */
#ifndef CLREPORT_POLICY_POLICY_H
#define CLREPORT_POLICY_POLICY_H

#include "model/device.h"
#include "model/size_groups.h"
#include "model/store.h"
#include "policy/gaps.h"

/* Rules */

/* Counts are listed in this order. Use severity_exceeds to ask which is worse. */
typedef enum {
    SEVERITY_REGRESSION,
    SEVERITY_WARNING,
    SEVERITY_IMPROVEMENT,
    SEVERITY_INFO,
    SEVERITY_COUNT
} Severity;
extern const char *const severity_names[SEVERITY_COUNT];

uint32_t severity_weight(Severity severity); /* higher is worse */
bool severity_exceeds(Severity severity, Severity other);

typedef enum {
#define RULE(id, ...) RULE_##id,
#include "policy/rules.def"
#undef RULE
    RULE_COUNT
} Rule;
extern const char *const rule_names[RULE_COUNT];

typedef struct {
    const char *meaning, *consequence;
    /* The fields of an entry that accepts it. NULL if it never fails by default. */
    const char *example;
} RuleHelp;
extern const RuleHelp rule_help[RULE_COUNT];

Severity rule_severity(Rule rule); /* the default one */

typedef enum { DIRECTION_WORSE, DIRECTION_BETTER, DIRECTION_NEITHER } Direction;

/* The rule for a change of this property in this direction. */
Rule rule_for(const Property *property, Direction direction);

/* Parts: what findings are about */

typedef enum { PART_HOST, PART_PLATFORM, PART_DEVICE, PART_CARD } PartKind;

/* A platform, device or card, with its answers on both sides of a comparison. A member that does
 * not apply or is not known is NULL. */
typedef struct {
    PartKind kind;
    const char *platform, *device; /* names; a card has those of its device */
    const char *card;              /* the name of a card that has no device */
    uint64_t card_key; /* identifies that card, whether or not its host had a name for it */
    const char *address, *uuid;
    /* These pointers identify the part in its reports. With one report, only `after` is set. In a
     * comparison with peers, `before` holds the peers' answers. */
    const Answers *before, *after;
} Part;
typedef VECTOR(const Part *) Parts;

extern const Part whole_host;

/* The part_of_ functions set `after`. A card's listing may be NULL. */
Part *part_new(Arena *arena, Part part);
Part *part_of_platform(Arena *arena, const Platform *platform);
Part *part_of_device(Arena *arena, const Listing *listing);
Part *part_of_card(Arena *arena, const Card *card, const Listing *listing);
void part_move_to_old_side(Part *part); /* if only the old report has it */

const char *part_location(const Part *part); /* the address, or else the UUID */
const char *part_describe_device(Arena *arena, const Part *part); /* name, address, UUID */

/* Findings */

/* What a finding states. Its row in messages.def shows which fields it needs. */
typedef enum {
    MESSAGE_NONE,
#define MESSAGE(id, over_time, among_peers) MESSAGE_##id,
#include "policy/messages.def"
#undef MESSAGE
    MESSAGE_COUNT
} Message;

typedef struct {
    const char *text, *remedy; /* NULL if no cause was looked for */
    const Driver *driver;      /* the failed driver that the text is about, if any */
    Strings evidence;          /* what was seen on the machine, in lines for people */
    bool is_verified;          /* the remedy was tried, and worked */
    bool is_unknown;           /* the text has no cause, or only the usual one */
    bool quotes_log;           /* so the text may name a temporary file */
    bool varies;               /* joined findings have other causes; this is the first one's */
    const char *first_host;    /* the host of that cause, if there are several */
} Cause;

/* The worst value that an acceptance allows. For a set, it holds the members that must remain. */
typedef struct {
    const Property *property;
    const Value *value; /* NULL for an allocation limit that is bounded by `percent` of memory */
    uint32_t percent;
} Bound;
typedef VECTOR(Bound) Bounds;

typedef struct Acceptance Acceptance;

/* Why an acceptance that matches a finding does not accept it: it has expired, the value is beyond
 * `bound`, it does not allow the change of `related`, or else its count is used up. */
typedef struct {
    const Acceptance *acceptance; /* NULL if there is no such acceptance */
    const Bound *bound;
    const char *related;
} Refusal;

/* One difference or fault, with one cause. It borrows from its reports, its policy and the arena of
 * its part, and must not outlive them; see finding_copy. */
typedef struct Finding Finding;
typedef VECTOR(Finding) Findings;
struct Finding {
    Rule rule;
    Severity severity;
    Direction direction;
    bool is_unhealthy; /* a check fails on it, as it does on a requirement, whatever `fail_on` is */
    const Part *part;  /* never NULL */
    const Property *property;
    const char *item; /* the extension, flag, file, driver or key concerned */
    const Value *before, *after;
    const Value *now; /* the property's whole new value, also where an item is concerned */

    Message message, remark;
    bool is_among_peers; /* selects the wording for peers */
    const char *details[2];
    Strings names;
    const Driver *driver;
    size_t devices, expected_devices;
    const char *impossibility; /* why no device can have the new value */

    Cause cause;
    Strings related;  /* what else changed for the same cause */
    Findings derived; /* limits that the driver derives from this one */

    size_t count;    /* the number of devices that have it */
    Strings places;  /* their addresses or UUIDs */
    Parts parts;     /* set by findings_in_reading_order */
    size_t listings; /* charged to an acceptance's count; SIZE_MAX if not known */
    const Acceptance *accepted_by;
    Refusal refusal;
};

/* The result is valid until the next finding is added. */
Finding *findings_add(Arena *arena, Findings *findings, Rule rule, Message message,
                      const Part *part);
Finding *findings_add_driver(Arena *arena, Findings *findings, Rule rule, Message message,
                             const Driver *driver);

/* These two say why a report is incomplete. `side` is "old", "new" or NULL. The first adds a
 * finding only if the report comes from a truncated dump. */
void findings_add_cut_dump(Arena *arena, Findings *findings, const Report *report,
                           const char *side);
Finding *findings_add_aborted_driver(Arena *arena, Findings *findings, const Driver *driver,
                                     const char *side);

void findings_append(Arena *arena, Findings *findings, Findings more);
const Finding *findings_find(const Findings *findings, Rule rule, const char *item); /* or NULL */

/* Gives each finding about one address the UUID of the card there, for a policy to match. */
void findings_take_card_uuids(Arena *arena, Findings *findings, const Report *report);

/* `related` without twin properties, which only repeat another. */
Strings finding_related_names(Arena *arena, const Finding *finding);

/* The key of a card's property starts with "card.". NULL if the finding has no property. */
const char *finding_property_key(Arena *arena, const Finding *finding);

/* Whether the finding is a regression or a warning, by its rule or by the policy. */
bool finding_is_negative(const Finding *finding);

/* Whether the finding is a regression or a warning that the policy does not accept. */
bool finding_is_unaccepted_problem(const Finding *finding);

/* Whether a list of changes shows the finding by default: most info is left out. */
bool finding_is_notable(const Finding *finding);

uint32_t finding_weight(const Finding *finding); /* its severity's, or 0 if it is accepted */

/* Worst first, accepted ones last, and independent of the order that they came in. */
void findings_sort(Findings *findings);
int findings_compare_alphabetically(const Finding *a, const Finding *b);

/* Sorts `raw`, and returns it with equal findings joined. Within a severity, the findings of a
 * device stay together, and the device with the gravest comes first. */
Findings findings_in_reading_order(Arena *arena, Findings *raw);

/* Returns a group number, from 0. Findings whose fields agree get the same number, whichever device
 * or host they are about. `groups` starts zeroed. */
size_t finding_group(Arena *arena, SizeGroups *groups, const Finding *finding);

/* Makes the loss or gain of a device the same as that of an equal device in another slot. */
void finding_forget_location(Finding *finding);

/* Notes if the causes differ, and keeps only evidence that both have. `first_host` is NULL unless
 * `other` is of another host. */
void finding_join_cause(Finding *joined, const Finding *other, const char *first_host);

/* A copy that needs nothing but the arena and the policy. Its part has no answers. */
Finding finding_copy(Arena *arena, const Finding *finding);

typedef struct {
    size_t of[SEVERITY_COUNT]; /* not counting the accepted */
    size_t accepted;
} SeverityCounts;

SeverityCounts findings_count(const Findings *findings);

typedef struct {
    bool in_full;      /* no list is shortened */
    bool is_plain;     /* for a reader who knows neither the options nor the keys */
    bool is_past;      /* the finding is over */
    bool omits_values; /* so that like findings of unlike devices get the same words */
} Wording;

/* Text for people. The last two may return NULL. */
const char *finding_words(Arena *arena, const Finding *finding, Wording wording);
const char *finding_message(Arena *arena, const Finding *finding, bool in_full);
const char *finding_cause(Arena *arena, const Finding *finding);
const char *finding_refusal(Arena *arena, const Finding *finding);

/* The message that names the items of several such findings at once, or MESSAGE_NONE. */
Message finding_list_message(const Finding *finding);

/* The same for image formats, files and kernels, which come by the dozen and so are counted. */
Message finding_summary_message(const Finding *finding);

/* Requirements, such as "cl_khr_fp64" or "max_mem_alloc_size>=2GiB" */

/* An amount as people write it: "2GiB", "1.5 gb", "1.2GHz". */
typedef struct {
    uint64_t whole; /* in the property's own unit, rounded down */
    bool has_fraction;
} Amount;

/* "host.kernel" or "label.partition": a fact of the host in the form of a property, so that it is
 * parsed and tested like one. That property is not in the table, and has no id. */
typedef struct {
    Property property;
    const char *fact, *member; /* the second is NULL unless the fact is a map */
} HostKey;

const char *host_key_label(const HostKey *key);                   /* NULL unless it is a label */
const char *report_label(const Report *report, const char *name); /* or NULL */

/* These are flags, so that ">=" is ORDER_ABOVE | ORDER_EQUAL. */
typedef enum { ORDER_BELOW = 1, ORDER_EQUAL = 2, ORDER_ABOVE = 4 } Order;

typedef enum {
    TEST_NUMBER,    /* against `amount`; also booleans and probes */
    TEST_FLAG,      /* the bit `amount.whole` is set */
    TEST_VERSION,   /* against `version` */
    TEST_REVISION,  /* the member `word` is there, and its revision against `version` */
    TEST_NAME,      /* the text, or a member, is `word` */
    TEST_SUBSTRING, /* the text, or a member, holds `word` */
} Test;

typedef struct Requirement Requirement;
typedef VECTOR(Requirement) Requirements;

struct Requirement {
    const char *text;
    const char *wanted; /* in words, with the amount as requirement_found would show it */
    const Property *property;
    const HostKey *host_key; /* NULL unless the property is this key's */
    Test test;
    bool negated;
    uint32_t orders; /* the Order bits that pass */
    size_t element;  /* of a list */
    Amount amount;
    DottedNumber version;
    const char *word;
    const char *misspelling;   /* advice, if the word looks like a list or a pattern; else NULL */
    Requirements alternatives; /* of "A or B", which then has only its text and `wanted` */
};

bool requirement_parse(Arena *arena, const char *text, Requirement *requirement, Error *error);

/* Its alternatives, or else itself. */
Requirements requirement_alternatives(const Requirement *requirement);

/* What a requirement is tested on. The members that it is not about may be NULL. */
typedef struct {
    const Report *report;
    const Platform *platform;
    const Device *device;
    const Part *part; /* if set, its new side is used instead of the above */
} Candidate;

/* ANSWER_UNKNOWN for an unknown or errored value, whether the requirement is negated or not. */
Tristate requirement_test(const Requirement *requirement, Candidate candidate);

/* What the device has instead, in words. */
const char *requirement_found(Arena *arena, const Requirement *requirement, Candidate candidate);

/* Flags for what a collection must do beyond the queries. */
typedef enum { NEEDS_PROBES = 1, NEEDS_MEASURING = 2 } CollectNeed;

uint32_t requirements_needs(const Requirements *requirements);

/* Tolerances: how far a number may change before that is a finding */

typedef struct {
    Requirements devices; /* selects the devices; empty selects all */
    double fraction;      /* of the old value */
    uint64_t amount;      /* in the property's unit */
} Tolerance;

/* Zeroed, it allows 1% in sizes of memory, and what the property table gives. */
typedef struct {
    VECTOR(Tolerance) of[PROPERTY_COUNT]; /* the last match applies */
} Tolerances;

/* The part is the device, card or platform that has the number, with both its sides. */
uint64_t tolerated_change(const Tolerances *tolerances, const Part *part, const Property *property,
                          uint64_t before);
bool is_tolerated(const Tolerances *tolerances, const Part *part, const Property *property,
                  uint64_t before, uint64_t after);

/* The entries of a policy. Their strings are borrowed from its document. */

enum { MAX_PATTERNS = 10000 }; /* in one list */

/* Patterns that must match a text as a whole. */
typedef struct {
    Strings patterns;
    Map by_prefix; /* positions, by the text before the first wildcard */
} PatternList;

/* Which findings an entry is about. Every member must match, and in a list any one will do. An
 * empty member matches anything. */
typedef struct {
    const char *rule;
    VECTOR(const Property *) properties;
    PatternList items, hosts;
    Strings devices, platforms;
} Selector;

/* `host` is NULL if it has no name. */
bool selector_matches(const Selector *selector, const char *host, const Finding *finding);

/* The selectors of a list of entries, indexed by item or by host, so that a finding is not tried on
 * each of them. */
typedef struct {
    VECTOR(Selector) selectors;
    Map by_item, by_host;
} SelectorIndex;

/* An entry under `accept`: which findings do not fail, and within what bounds. */
struct Acceptance {
    Selector selector;
    Bounds bounds;         /* from `down_to`, one for each property that can take it */
    Strings related_names; /* from `with`: all that may change along with a finding */
    Bounds derived;        /* the bounds that `with` gives to derived limits */
    size_t count;          /* of devices on one host; 0 for any number */
    const char *reason;
    const char *expires; /* the last day on which it holds */
    uint32_t line;
    bool has_with, has_expired, was_used;
};
typedef VECTOR(Acceptance) Acceptances;

void bound_write(Node *parent, const char *key, Bound bound);

/* An entry under `severities`. */
typedef struct {
    Selector selector;
    Severity severity;
} Override;

/* An entry under `groups`: one kind of host, and its additional requirements. */
typedef struct {
    const char *title; /* its conditions, as they were written */
    Requirements hosts, requirements;
    size_t count; /* 0 if it keeps that of the top level */
} HostGroup;

/* An entry under `kernels`: files that are built with the same options. */
typedef struct {
    VECTOR(const Node *) patterns; /* strings, with their places for errors */
    const char *options;           /* may be empty */
    const char *name;              /* NULL unless it tells this build of the files from another */
} KernelSet;
typedef VECTOR(KernelSet) KernelSets;

/* The policy */

#define POLICY_SCHEMA_NAME "clreport-policy"
#define POLICY_KEYS                                                                                \
    "require", "count", "groups", "devices", "fail_on", "tolerances", "severities", "accept",      \
        "retired", "any_machine", "kernels"

typedef enum {
    FAIL_ON_REGRESSION = 0,
    FAIL_ON_WARNING,
    FAIL_ON_CHANGE,
    FAIL_ON_NEVER,
    FAIL_ON_COUNT
} FailOn;
extern const char *const fail_on_names[FAIL_ON_COUNT];

#define COUNT_ALL SIZE_MAX /* every device that the policy covers, and at least one */

/* Zeroed, it is the default: one available device, and failure on a regression. */
typedef struct {
    Requirements requirements;
    size_t count; /* 0 means 1 */
    VECTOR(HostGroup) groups;
    Requirements device_filter;
    FailOn fail_on;
    bool any_machine; /* a processor's limits may differ as far as the machine decides them */
    Tolerances tolerances;
    VECTOR(Override) overrides;
    Acceptances acceptances;
    SelectorIndex override_index, acceptance_index;
    PatternList retired; /* the names of hosts that are out of service */
    KernelSets kernel_sets;
    /* What a report must have a record of. The caller sets these, from the sets and its options. */
    KernelSources kernels;
    uint32_t recorded;    /* CollectNeed bits */
    const Node *document; /* the source of the policy, or NULL */
    const char *host;     /* the host being judged; NULL if it has no name */
} Policy;

/* `today` is a date such as "2026-12-25". */
bool policy_read(Arena *arena, const Node *document, const char *today, Policy *policy,
                 Error *error);

/* Whether `devices` selects the device. It is true too where the report cannot tell. */
bool policy_may_cover(const Policy *policy, const Platform *platform, const Device *device);
bool policy_covers_a_device(const Policy *policy, const Report *report);

/* The listings that `devices` may select. The others are added to `gaps`, unless that is NULL. */
Listings policy_listings(Arena *arena, const Policy *policy, const Report *report, Gaps *gaps);

/* The card's part, named by the first of its listings that the policy covers. NULL if the card
 * has listings and the policy covers none of them. */
Part *covered_card_part(Arena *arena, const Card *card, const Listings *own, const Policy *policy);

/* False if `devices` selects no device, since a typo there would let everything pass. */
bool policy_filter_matches(const Policy *policy, const Report *report);

/* The entry under `severities` that applies to the finding, or NULL. */
const Override *policy_override(const Policy *policy, const Finding *finding);

/* Applies overrides and acceptances to one host's findings from `first` on. A derived limit becomes
 * a finding of its own if it is more severe than its cause, or is not accepted with it. */
void policy_apply(Arena *arena, Policy *policy, Findings *findings, size_t first);

/* Applies the policy to `raw`, and returns findings_in_reading_order. */
Findings findings_finish(Arena *arena, Findings *raw, Policy *policy);

bool policy_fails(const Policy *policy, const Finding *finding);

bool policy_retires(const Policy *policy, const char *host_name);

/* A host that another has replaced is out of service too. */
bool host_is_retired(const Policy *policy, const Host *host);
Hosts hosts_in_service(Arena *arena, const Policy *policy, const Hosts *hosts);

/* What a policy asks of one host. */
typedef struct {
    VECTOR(const Requirement *) requirements;
    size_t count;                     /* 0 if none is given */
    const HostGroup *group;           /* the first that matches, or NULL */
    const HostGroup *uncertain_group; /* an earlier one that may match, or NULL */
} HostRequirements;

HostRequirements policy_host_requirements(Arena *arena, const Policy *policy, const Report *report);

/* Notes the requirements as gaps, for a command that only compares. */
void policy_note_unjudged(Arena *arena, const Policy *policy, Gaps *gaps);

uint32_t policy_needs(const Policy *policy); /* CollectNeed bits */

/* Whether a requirement is on a value that varies from run to run, such as a temperature. */
bool policy_tests_volatile_values(const Policy *policy);

/* The verdict */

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

Verdict verdict_worse(Verdict one, Verdict other); /* a failure says more than a gap */

/* Adds a gap for each probe, figure and build that a saved report should have a record of and has
 * not. Returns the verdict, which is no pass if there is such a gap. */
Verdict policy_require_recorded(Arena *arena, const Policy *policy, const Report *report,
                                Gaps *gaps, Verdict verdict);

/* Bad input gives EXIT_ERROR whatever the verdict, which covers only the other inputs. */
ExitCode verdict_exit_code(Verdict verdict, const Gaps *gaps);

#endif
