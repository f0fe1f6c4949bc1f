/* What the files of this folder share. A fleet is read in two passes: the census learns what is
 * usual from all hosts, and then each host is judged. Unless a comment says otherwise, a structure
 * starts zeroed, lives in an arena, and borrows values and names from the store. */
#ifndef CLREPORT_FLEET_INTERNAL_H
#define CLREPORT_FLEET_INTERNAL_H

#include "check/check.h"
#include "diff/diff.h"
#include "fleet/fleet.h"
#include "history/history.h"
#include "model/voting.h"

/* What is found of one host */

/* A finding has a status only with --since. */
typedef enum { STATUS_NONE, STATUS_NEW, STATUS_OPEN, STATUS_RESOLVED, STATUS_COUNT } Status;
extern const char *const status_names[STATUS_COUNT];

static inline bool status_may_fail(Status status)
{
    return status == STATUS_NONE || status == STATUS_NEW;
}

#define NO_TIME INT64_MIN

typedef struct {
    Finding finding;
    HostChanges context; /* its likely causes */
    Status status;
    int64_t began, ended; /* with a status; either may be NO_TIME */
    const char *place;    /* for a card that was moved or replaced, where and which, in words */
    size_t should_have;   /* for a loss, the devices of its model that the host had; or 0 */
    bool is_among_peers, is_flapping;
} HostFinding;
typedef VECTOR(HostFinding) HostFindings;

/* It lives in its arena, which is reset after each host. */
typedef struct {
    Arena *arena;
    const Host *host;
    const Report *report;
    const Report *earlier; /* its baseline or its first report; NULL if it has none */
    HostFindings findings;
    Gaps gaps;
    bool is_new_host;
} Assessment;

/* device_counts.c: a host's devices by model, and how many it should have */

/* A model is a platform, a device name, a chip and a board. The name key leaves out the board. */
uint64_t listing_name_key(const Listing *listing);
uint64_t listing_model_key(const Listing *listing);

/* The device's name for display, with AMD's board name if it has one. */
const char *peer_model_name(Arena *arena, const Device *device);

/* One host's listings of one model. */
typedef struct {
    Listings listings;
    size_t count; /* of physical devices */
} ModelDevices;
typedef VECTOR(ModelDevices) ModelDevicesList;

ModelDevicesList group_by_model(Arena *arena, const Listings *listings);

/* The hosts that have one number of devices, or of cards, of a model. */
typedef struct {
    size_t devices, hosts;
    Strings addresses;
    Tally hosts_by_address;
} DeviceCount;

typedef struct {
    VECTOR(DeviceCount) counts;
    size_t hosts;
} DeviceCounts;

/* Adds a host. The result is valid until the next one is added. */
DeviceCount *device_counts_add(Arena *arena, DeviceCounts *all, size_t devices);
DeviceCount *device_counts_find(const DeviceCounts *all, size_t devices); /* or NULL */

/* Whether the number is odd and at least 5. Few hosts are designed with such a number. */
bool device_count_is_irregular(size_t devices);

/* The count expected of a host that was added with `devices`. A fleet may have hosts of 4 and of 8,
 * but a host of 7 among them has lost one. Census explains `is_homogeneous`. */
const DeviceCount *device_counts_expected(const DeviceCounts *all, size_t devices,
                                          bool is_homogeneous);

/* The usual number of cards of each model in a host, with their link widths and BAR sizes. */
typedef struct CardLayout CardLayout;
typedef struct {
    bool is_homogeneous; /* as in Census */
    VECTOR(CardLayout *) all;
    Map by_key, counts_by_model;
    Tally slots;
} CardLayouts;

void card_layouts_add(Arena *arena, Arena *scratch, CardLayouts *layouts, const Report *report);
void card_layouts_finish(CardLayouts *layouts);

/* Whether the host has fewer cards of this card's model than expected. */
bool has_fewer_cards(const CardLayouts *layouts, const Report *report, const Card *card);

/* Adds a finding for each link that is narrower, and each BAR that is smaller, than is usual. */
void find_degraded_cards(Arena *arena, Findings *findings, const CardLayouts *layouts,
                         const Report *report, const Policy *policy);

/* unlisted_cards.c: cards that no platform lists, and why a host lacks a device */

/* Which cards the fleet's drivers serve, and which cards are usually unlisted. */
typedef struct {
    Map models, sources;
    Tally unlisted;
} CardUsage;

/* A device source's key is a listing_model_key, a driver_family, a platform_source_key or this. */
enum { ANY_SOURCE = 0 };
uint64_t platform_source_key(const char *name, const char *kind);

void card_usage_add(Arena *arena, Arena *scratch, CardUsage *usage, const Report *report,
                    const Listings *covered);

typedef struct {
    const Card *card;
    Finding finding;
    bool is_usual;    /* it is no regression, and most hosts with its model have as many */
    bool is_reported; /* as the cause of another finding */
} UnlistedCard;
typedef VECTOR(UnlistedCard) UnlistedCards;

/* Leaves out a card model if some host lists it but the policy covers none of its devices. */
UnlistedCards find_unlisted_cards(Arena *arena, const CardUsage *usage, const Report *report);

/* One host's unlisted cards, with what is needed to explain its missing devices. */
typedef struct {
    Arena *arena;
    const CardUsage *usage;
    const CardLayouts *layouts;
    const Report *report;
    UnlistedCards unlisted;
} MissingCards;

/* Each sets the finding's cause, if the reports show one. `remaining` is a listing that the host
 * still has of the same model. */
void explain_fewer_devices(MissingCards *missing, Finding *finding, const Listing *remaining);
void explain_no_device(MissingCards *missing, Finding *finding, uint64_t source_key);
void explain_driver_failure(MissingCards *missing, Finding *finding);

/* Adds a finding for each unlisted card that is not yet reported, usual or only info. */
void add_other_unlisted_cards(const MissingCards *missing, Findings *findings);

/* Both act on the unlisted cards of this listing's model. */
size_t count_unlisted_cards(const MissingCards *missing, const Listing *listing, bool with_usual);
void mark_unlisted_cards_unusual(MissingCards *missing, const Listing *listing);

/* rollouts.c: what a model lost or gained with a newer driver or kernel. A majority vote cannot
 * show that, since the newer version becomes the majority halfway through a rollout. */

typedef struct Model Model;
typedef struct Reference Reference;

/* The devices of a model that run one driver version on one kernel. */
typedef struct {
    const char *driver, *kernel; /* NULL where not known */
    Poll poll;
    DeviceCounts device_counts;
    VECTOR(Reference) references; /* what they are compared with in place of the majority */
} VersionGroup;

typedef struct {
    VECTOR(VersionGroup *) groups;
    Map by_versions;
    Map lost_devices; /* the pairs of counts for which rollout_lost_devices is true */
    /* Two hosts run different drivers, and each has something that the other lacks. */
    bool has_too_few_peers;
} Rollout;

VersionGroup *rollout_group_of(Arena *arena, Rollout *rollout, const Report *report,
                               const Listing *listing);

/* Call it once every device has voted in its group, and the model has its majority. */
void rollout_finish(Arena *arena, Model *model, const Policy *policy);

/* Compares a device with the majority and, in what its version lost, with the older version. What
 * it lacks only because its version is older is one finding of info. */
Findings rollout_compare(Arena *arena, const Model *model, const Report *report,
                         const Listing *listing, const Policy *policy);

/* Whether three in four hosts with `fewer` devices run a newer driver or kernel than any host with
 * the full number. */
bool rollout_lost_devices(const Rollout *rollout, size_t full, size_t fewer);

const char *report_kernel(const Report *report); /* or NULL */

/* coverage.c: how much of a fleet a program can run on */

/* How many hosts have an extension or meet a requirement, indexed by Tristate. */
typedef struct {
    const char *name;
    size_t hosts[ANSWER_COUNT];
} HostCounts;
typedef VECTOR(HostCounts) HostCountList;

/* The devices that have one value of a limit. */
typedef struct {
    const Value *value;
    uint64_t rank;
    size_t devices;
    const char *device, *host; /* the first of them */
} LimitBin;

/* One limit over all devices. */
typedef struct {
    const Property *property;
    VECTOR(LimitBin) bins; /* least first */
    Map bins_by_rank;
    size_t known, unknown; /* devices */
} LimitHistogram;

typedef struct ExtensionGroup ExtensionGroup;

typedef struct {
    size_t hosts; /* those with a device */
    VECTOR(LimitHistogram) limits;
    HostCountList extensions;   /* that some host has on none of its devices, commonest first */
    HostCountList requirements; /* each counted alone, over the hosts that it applies to */
    VECTOR(ExtensionGroup *) groups;
    Map by_extensions, requirement_positions;
} Coverage;

void coverage_add_host(Arena *arena, Arena *scratch, Coverage *coverage, const char *host,
                       const Report *report, const Listings *listings);
void coverage_add_check(Arena *arena, Arena *scratch, Coverage *coverage, const Check *check);
void coverage_finish(Arena *arena, Coverage *coverage);
const LimitBin *histogram_median(const LimitHistogram *limit); /* some device must be known */

/* software.c: the firmware, libraries and settings that most hosts have */

typedef struct SoftwareVersions SoftwareVersions;

typedef struct {
    VECTOR(SoftwareVersions *) all, usual_settings;
    Map by_subject;
    size_t hosts_with_settings; /* whose reports record them */
} SoftwareCensus;

void software_census_add(Arena *arena, Arena *scratch, SoftwareCensus *census,
                         const Report *report);
void software_census_finish(Arena *arena, SoftwareCensus *census);

/* How the host differs from half of its peers, which are the old side. */
HostChanges find_unusual_software(Arena *arena, const SoftwareCensus *census, const Report *report);

/* census.c: what a fleet is made of, and what is usual in it */

typedef struct {
    Strings hosts;
    size_t devices;
} Inventory;

typedef struct {
    const char *version;
    Inventory inventory;
} DriverVersion;

/* One model of device, under one platform. */
struct Model {
    const char *name, *platform;
    const char *device;     /* its name without a board, which most findings have */
    const char *kind;       /* as device_kind has it */
    uint64_t key, name_key; /* see listing_model_key */
    Inventory inventory;    /* a device that two platforms list counts under one model only */
    VECTOR(DriverVersion *) versions; /* of those devices; commonest first */
    DeviceCounts device_counts;       /* of all that this platform lists */
    size_t mixed_hosts;               /* whose devices of this model differ among themselves */
    size_t probed_listings;
    Rollout rollout;
    Poll poll;
    Answers majority;
    const Model *commonest_of_name; /* the commonest model with this name_key */
};

typedef struct {
    size_t hosts, hosts_with_devices, devices; /* physical devices */
    VECTOR(Model *) models;                    /* commonest first */
    Poll all_devices;
    bool is_homogeneous; /* the hosts share a --group-by label, so they should all be alike */
    Coverage coverage;
    CardUsage cards;
    CardLayouts layouts;
    SoftwareCensus software;
    Map models_by_key, versions_by_key;
    Tally sources; /* the counts behind SourceStats */
} Census;

/* Only the devices that the policy covers count. */
Census census_of(Arena *arena, const Hosts *hosts, bool is_homogeneous, const Policy *policy);

const Model *census_model(const Census *census, const Listing *listing);

/* Whether most hosts with this model hold devices of it that differ from each other. */
static inline bool model_is_mixed(const Model *model)
{
    return quorum_reached(MORE_THAN_HALF, model->mixed_hosts, model->device_counts.hosts);
}

bool driver_yields_device(const Driver *driver, const Listings *listings);

/* Of the hosts that have a driver or a platform, how many get a device (of this kind) from it. */
typedef struct {
    size_t hosts, hosts_with_devices;
} SourceStats;

SourceStats census_driver(const Census *census, const Driver *driver);
SourceStats census_platform(const Census *census, const char *name, const char *kind);

/* Adds a gap for each model of which hosts have several numbers, and none is taken for a loss. */
void note_differing_counts(Arena *arena, const Census *census, Gaps *gaps);

/* peers.c: one host against its peers */

/* Some hosts are designed with different devices under one name, such as an RX 470 and an RX 480.
 * Such differences are no fault if most hosts have the same ones. */
typedef struct {
    Arena *arena;
    SizeGroups groups; /* equal differences */
    Tally hosts;       /* by difference, and by its occurrence within a host */
} UsualDifferences;

/* One group of hosts. The last two members are made when the first host needs them. */
typedef struct {
    Arena *arena;
    Policy *policy;
    Hosts hosts;
    bool is_homogeneous;   /* as in Census */
    bool is_for_new_hosts; /* the others are judged by their past */
    const Census *census;
    UsualDifferences usual;
} Peers;

/* Adds findings as a diff gives them, with the peers as the old side. The report must be the latest
 * of one of the peers. */
void judge_against_peers(Assessment *assessment, Peers *peers);

/* baseline.c: one host against its earlier report */

typedef struct {
    Map earlier; /* a Record, by the fleet's Host */
    const Record *golden;
    Strings missing, retired; /* the baseline's hosts that none was paired with */
    Period period;
} HostPairs;

/* Hosts are paired by their hardware or by name, as the reports of one store are. */
HostPairs pair_hosts(Arena *arena, const Hosts *fleet, FleetOptions options, const Policy *policy,
                     Gaps *gaps);
const Record *host_pairs_earlier(const HostPairs *pairs, const Host *host); /* NULL for a new one */

/* The peers for those of the hosts that the baseline does not have. */
Hosts baseline_peers(Arena *arena, const HostPairs *pairs, const Hosts *hosts,
                     const Policy *policy);

void judge_against_baseline(Assessment *assessment, Peers *peers, const Record *earlier);

/* since.c: one host against its own past */

/* The time that --since asks about, with what takes all hosts to tell. */
typedef struct {
    int64_t start;
    ReportInterval timing;
    Map moves, arrivals; /* Episodes and Arrivals, by Host */
} Window;

/* `hosts` are those of the store that are in service. */
Window window_of(Arena *arena, const ReportStore *store, const Hosts *hosts, FleetOptions options,
                 Policy *policy, Gaps *gaps);
bool window_lacks_host(const Window *window, const Host *host); /* the host is silent */

/* Call judge_arrivals on the host's group first. */
void judge_against_past(Assessment *assessment, const Window *window, Policy *policy);

/* Whether the report is incomplete only because of drivers whose failures are open findings. */
bool has_only_known_failures(const Assessment *assessment);

/* arrivals.c: the reports that have no past to be judged by */

/* A host's first report, or its first with a device. */
typedef struct {
    const Host *host;
    size_t position;
    int64_t round;           /* when the first arrival of its round reported */
    bool needs_peers;        /* it cannot stand for the host's healthy state */
    HostFindings shortfalls; /* against those peers */
    Gaps *gaps;              /* of that comparison; NULL unless it is in the window */
} Arrival;
typedef VECTOR(Arrival) Arrivals;

void find_arrivals(Arena *arena, Window *window, const Hosts *hosts, const Policy *policy);
Arrivals *window_arrivals(const Window *window, const Host *host); /* one or two */

/* Fills in the shortfalls and gaps of the group's arrivals, in the group's arena. */
void judge_arrivals(const Window *window, const Peers *group);

/* The old hosts are repeated until they outvote the new ones, which may all have one fault. */
Hosts peers_of_new_hosts(Arena *arena, const Hosts *old_hosts, const Hosts *new_hosts,
                         const Policy *policy);

/* attribution.c: which driver, kernel or VBIOS version a finding correlates with */

typedef enum { FACTOR_DRIVER, FACTOR_KERNEL, FACTOR_VBIOS, FACTOR_COUNT } Factor;
extern const char *const factor_names[FACTOR_COUNT];
extern const char *const factor_words[FACTOR_COUNT]; /* for people */

/* The hosts that run one version. */
typedef struct {
    const char *version;
    bool is_unchanged; /* the baseline has it too, so it cannot explain a change */
    size_t hosts, affected;
} VersionShare;
typedef VECTOR(VersionShare) VersionShares;

typedef struct {
    Factor factor;
    VersionShares hit, spared; /* hit: most hosts have the finding; both largest first */
} Attribution;
typedef VECTOR(Attribution) Attributions;

/* The versions that each host runs. */
typedef struct {
    Arena *arena;
    bool has_baseline;
    Map by_subject;
} HostVersions;

/* `earlier` is the host's baseline, or NULL. */
void host_versions_add(HostVersions *versions, Arena *scratch, const char *host,
                       const Report *report, const Report *earlier, const Policy *policy);

enum { ALL_FACTORS = (1 << FACTOR_COUNT) - 1 };

/* Those of `factors`, a bit for each, that best explain why these hosts have the finding. */
Attributions attribute_finding(Arena *arena, const HostVersions *versions, const Finding *finding,
                               const Strings *hosts, uint32_t factors);

const char *describe_versions(Arena *arena, const VersionShares *shares); /* "a or b" */

/* "all 56 NVIDIA H200 hosts on 590.44.01, none of 28 on 580.178.04". The model may be NULL. */
const char *attribution_describe(Arena *arena, const Attribution *attribution, const char *model);

/* problems.c: the equal findings of many hosts, as one problem */

typedef struct {
    const char *host;
    const char *address, *uuid; /* NULL where no report says */
    size_t has, should_have;    /* devices of its model */
} LostDevice;

/* When one host got a finding, with the members of its HostFinding. */
typedef struct {
    const char *host, *place;
    int64_t began, ended;
    bool is_flapping;
} Onset;

typedef struct Problem Problem;
struct Problem {
    Finding finding; /* without places, which differ between hosts */
    Status status;
    bool is_among_peers;
    bool is_flapping; /* some host has had it more than once */
    Strings hosts;
    const char *peers; /* "partition=a" with --group-by, or else NULL */
    Attributions follows;
    SharedChanges context; /* most hosts first */
    VECTOR(LostDevice) lost_devices;
    VECTOR(Onset) onsets;       /* with a status */
    const Problem *counterpart; /* for a new one, the same finding where it is open; and back */
};
typedef VECTOR(Problem *) Problems;

/* The problems of one group of peers. */
typedef struct {
    Arena *arena;
    const char *peers;
    bool has_many_hosts;
    Problems problems;
    SizeGroups groups;
    Map by_group;
} ProblemList;

void problems_add(ProblemList *list, const Assessment *assessment);

/* Finds the version that each follows. Call it after the last host. */
void problems_explain(ProblemList *list, const HostVersions *versions);

/* Sorts by status, then the worst first, and then by the number of hosts. */
void problems_sort(Problems *problems);

bool problem_fails(const Problem *problem, const Policy *policy);
Period problem_period(const Problem *problem,
                      bool of_ends); /* when it began on its hosts, or ended */

void shared_changes_sort(SharedChanges *changes); /* most hosts first */

/* A host that fails the policy's requirements. */
typedef struct {
    const char *host;
    const HostGroup *group; /* or NULL */
    Strings reasons;
    Strings unmet; /* the requirements among those, in plain words */
    uint64_t key;  /* equal for hosts that fail the same requirements, whatever their values */
} PolicyFailure;

PolicyFailure policy_failure_of(Arena *arena, const char *host, const Check *check);

/* fleet.c: the result */

typedef struct {
    const Host *host;
    bool fails;
    Findings findings;         /* only those against its peers */
    HostChanges likely_causes; /* likewise; the peers are the old side */
} HostResult;

struct Fleet {
    Census census;
    FleetReference reference;
    int64_t since, now;
    Period period, baseline_period;
    VECTOR(HostResult) host_results; /* worst findings first, and then by name */
    Problems problems;
    SharedChanges likely_causes; /* of the hosts that are worse; most hosts first */
    VECTOR(PolicyFailure) policy_failures;
    Strings missing_hosts, new_hosts, retired_hosts;
    Hosts silent_hosts;
    Renames renames;
    Strings uncovered_hosts; /* with only devices that the policy leaves out */
    size_t failing_hosts, superseded_reports;
    Gaps *gaps;
    Verdict verdict;
};

/* problem_entry.c */

Entry entry_of_problem(Arena *arena, const Fleet *fleet, const Problem *problem,
                       const Policy *policy, Audience audience);

/* inventory_page.c */

/* Adds the tables that say what the fleet is made of, and what it can run. */
void page_add_inventory(Arena *arena, Page *page, const Fleet *fleet, Audience audience);

/* A chart of the hosts by version, for each version that a standing problem follows. */
Section section_of_rollouts(Arena *arena, const Fleet *fleet);

#endif
