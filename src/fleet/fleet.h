/* Drift in a fleet: each host against its peers, or against a baseline. */
#ifndef CLREPORT_FLEET_FLEET_H
#define CLREPORT_FLEET_FLEET_H

#include "diff/diff.h"
#include "model/voting.h"

/* When a fleet's reports were taken, and which are too old to go by. */

typedef struct {
    const char *oldest, *median, *newest; /* NULL if no report has a date */
    size_t undated;
} Period;

typedef struct {
    int64_t now;
    uint32_t max_age_seconds; /* 0 for no limit */
} AgeLimit;

/* Whether the hosts that have a finding are just those with some driver, kernel or VBIOS. */

typedef enum { FACTOR_DRIVER, FACTOR_KERNEL, FACTOR_VBIOS, FACTOR_COUNT } Factor;

/* The hosts that run one version. */
typedef struct {
    const char *version;
    bool had_it_before; /* in the baseline, so it cannot be why anything changed */
    size_t hosts, affected;
} VersionShare;
typedef VECTOR(VersionShare) VersionShares;

typedef struct {
    Factor factor;
    VersionShares hit, spared; /* where most hosts have the finding, and the rest; largest first */
} Attribution;
typedef VECTOR(Attribution) Attributions;

/* Finds each host's earlier report. */
typedef struct {
    const HostStore *hosts; /* NULL to compare with the majority instead */
    bool is_golden;         /* its one report stands for every host */
} Baseline;

typedef struct CardLayout CardLayout;

/* Start it zeroed but for the first two members; the arena owns it. It borrows the reports' values.
 */
typedef struct {
    Arena *arena;
    bool are_alike; /* as for device_counts_expect */
    VECTOR(CardLayout *) all;
    Map by_key, counts_by_model, slots;
} CardLayouts;

/* How many cards of one model the hosts have, and which of those counts are by design. A fleet may
 * well have nodes of 4 and of 8, but a node of 7 among them has lost one. */

/* The hosts that have one number of cards. */
typedef struct {
    size_t cards, hosts;
    Strings addresses;
    Map hosts_by_address;
} DeviceCount;

/* Start it zeroed. */
typedef struct {
    VECTOR(DeviceCount) counts;
    size_t hosts;
} DeviceCounts;

/* Which cards a fleet's drivers serve, and which its hosts usually leave idle. */

/* Start it zeroed but for the arena, which owns it. It borrows from the host store. */
typedef struct {
    Arena *arena;
    Map models, idle, sources;
} CardUsage;

/* How much of a fleet a program can run on, for someone who is choosing its minimum. It lives in
 * the arena, and borrows from the host store. */

/* Hosts that have something, that lack it, and of which that cannot be told. */
typedef struct {
    const char *name;
    size_t hosts[ANSWER_COUNT];
} HostCounts;
typedef VECTOR(HostCounts) HostCountList;

/* The cards that have one value of a limit. */
typedef struct {
    const Value *value;
    uint64_t rank;
    size_t cards;
    const char *device, *host; /* the first of them */
} LimitLevel;

/* One limit over all cards. */
typedef struct {
    const Property *property;
    VECTOR(LimitLevel *) levels; /* least first */
    Map levels_by_rank;
    size_t known, unknown; /* cards */
} LimitSpread;

typedef struct HostsAlike HostsAlike;

/* Start it zeroed. */
typedef struct {
    size_t hosts; /* those with a device, since only they say anything */
    VECTOR(LimitSpread) spreads;
    HostCountList extensions;   /* that some host lacks, commonest first; a host has what any of its
                             devices   has */
    HostCountList requirements; /* each by itself, over the hosts that it is asked of */
    VECTOR(HostsAlike *) kinds;
    Map kinds_by_extensions, requirement_positions;
} Coverage;

/* What most, or all, of a group of devices have. Each property, and each flag and extension in
 * it, is voted on by itself, so a split over driver versions does not hide a majority. */

/* What a newer driver or kernel took from one model of card. The majority cannot show that, since
 * it changes sides halfway through a rollout. */

typedef struct Reference Reference;

/* The cards that run one driver version on one kernel. */
typedef struct {
    const char *driver, *kernel; /* NULL where not known */
    Poll poll;
    DeviceCounts device_counts;
    VECTOR(Reference) references; /* what they are held against in place of the majority */
} VersionGroup;

/* Start it zeroed. It borrows the reports' values. */
typedef struct {
    VECTOR(VersionGroup *) groups;
    Map by_versions;
    Arena *arena;    /* these two are set by rollout_finish */
    Map *took_cards; /* the answers of rollout_took_cards, which each host asks for */
} Rollout;

/* Which VBIOS, firmware, kernel driver and library file most hosts have. */

/* Start it zeroed. It borrows the reports' texts. */
typedef struct {
    Map by_subject;
} SoftwarePoll;

/* What a fleet is made of, and what is usual in it. */

typedef struct {
    Strings hosts;
    size_t devices;
} Inventory;

typedef struct {
    const char *version;
    Inventory count;
} DriverVersion;

/* One model of card, under one platform. */
typedef struct Model Model;
struct Model {
    const char *name, *platform;
    Inventory count; /* of the cards that it stands for; each card is under one model only */
    VECTOR(DriverVersion *) versions; /* of the same; most devices first */
    DeviceCounts device_counts;       /* by every card that the platform lists */
    size_t mixed_hosts;               /* whose cards of this model differ among themselves */
    size_t probed;                    /* listings */
    Rollout rollout;
    Poll poll; /* of all its cohorts */
    Answers majority;
    const char *kind;                  /* as device_kind has it */
    uint64_t key, name_key;            /* see holdings.h */
    const Model *largest_of_same_name; /* of any board */
};

typedef struct {
    size_t hosts, hosts_with_devices, devices; /* devices are cards */
    VECTOR(Model *) models; /* most cards first, so those that stand for none are last */
    Poll everyone;
    bool are_alike; /* the user has said that the hosts are */
    Coverage coverage;
    CardUsage cards;
    CardLayouts layouts;
    SoftwarePoll software;
    Map models_by_key, versions_by_key, drivers_by_family, platform_hosts;
} Census;

/* Holds a fleet's hosts against the policy's requirements and groups. It lives in the arena. */

typedef struct {
    const char *host;
    const HostGroup *group; /* or NULL */
    Strings reasons;
    uint64_t kind; /* equal where the same is unmet, whatever was found */
} Shortfall;

/* Start it zeroed. */
typedef struct {
    VECTOR(Shortfall) shortfalls;
    Map groups_used;
    size_t ungrouped_hosts;
} RequirementResults;

/* What changed, or differs from the peers', on the hosts that are worse. It lives in the arena. */

typedef struct {
    HostChange change;
    Strings hosts;
} LikelyCause;

/* Start it zeroed. */
typedef struct {
    VECTOR(LikelyCause *) all;
    Map by_change;
} LikelyCauses;

/* Equal findings of many hosts as one problem. Problems live in the arena, and borrow only the
 * hosts' names. */

/* One card that a host lacks. */
typedef struct {
    const char *host;
    const char *address, *uuid; /* NULL where no report says */
    size_t has, should_have;    /* cards of its model */
} LostCard;

typedef struct {
    Finding finding;   /* its places are its hosts */
    const char *peers; /* "partition=a" with --group-by, or else NULL */
    Attributions follows;
    VECTOR(LostCard) lost_cards;
} Problem;
typedef VECTOR(Problem *) Problems;

/* Finds drift in a fleet: against each host's peers, or against a baseline. */

typedef struct {
    Baseline baseline;
    const char *group_by; /* a label, or NULL */
    AgeLimit age;
} FleetOptions;

/* How one host did. */
typedef struct {
    const Host *host;
    bool fails;
    Findings findings;         /* only without a baseline */
    HostChanges likely_causes; /* likewise; the majority is the old side */
} HostResult;

typedef struct {
    Census census;

    bool has_baseline;
    Period period, baseline_period;
    VECTOR(HostResult) host_results; /* worst findings first, and then by name */
    Problems problems;
    LikelyCauses likely_causes;
    RequirementResults requirement_results;
    Strings missing_hosts, new_hosts;
    Strings uncovered_hosts; /* with only devices that do not matter to the policy */
    size_t failing_hosts, superseded_reports;
    Gaps gaps;
    Verdict verdict;
} Fleet;

/* It borrows from the stores, which must be sorted. The gaps are those of reading them. */
Fleet fleet_analyse(Arena *arena, const HostStore *store, FleetOptions options, Policy *policy,
                    Gaps gaps);

/* A fleet's outcome for people. */
Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy);

/* The outcome of `fleet` for scripts. It borrows the outcome's strings. */
Node *fleet_document(Arena *arena, const Fleet *fleet, const Policy *policy);

/* A fleet's outcome for monitoring. It borrows the outcome's strings. */
Gauges fleet_gauges(Arena *arena, const Fleet *fleet);

#endif
