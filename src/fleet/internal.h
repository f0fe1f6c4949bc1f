/* What the files of this folder share. A fleet is read in two passes: the census learns what is
 * usual from all hosts, and then each host is judged. Unless a comment says otherwise, a structure
 * starts zeroed, lives in an arena, and borrows values and names from the store. */
#ifndef CLREPORT_FLEET_INTERNAL_H
#define CLREPORT_FLEET_INTERNAL_H

#include "check/check.h"
#include "diff/diff.h"
#include "model/voting.h"

/* device_counts.c: a host's devices by model, and how many it should have */

/* A model is a platform, a device name, a chip and a board. The name key leaves out the board. */
uint64_t listing_name_key(const Listing *listing);
uint64_t listing_model_key(const Listing *listing);

/* The device's name for display, with AMD's board name if it has one. */
const char *device_model_name(Arena *arena, const Device *device);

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
    Arena *arena;
    bool is_homogeneous; /* as in Census */
    VECTOR(CardLayout *) all;
    Map by_key, counts_by_model;
    Tally slots;
} CardLayouts;

void card_layouts_add(CardLayouts *layouts, Arena *scratch, const Report *report);
void card_layouts_finish(CardLayouts *layouts);

/* Whether the host has fewer cards of this card's model than expected. */
bool has_fewer_cards(const CardLayouts *layouts, const Report *report, const Card *card);

/* Adds a finding for each link that is narrower, and each BAR that is smaller, than is usual. */
void find_degraded_cards(Arena *arena, Findings *findings, const CardLayouts *layouts,
                         const Report *report, const Policy *policy);

/* unlisted_cards.c: cards that no platform lists, and why a host lacks a device */

/* Which cards the fleet's drivers serve, and which cards are usually unlisted. */
typedef struct {
    Arena *arena;
    Map models, sources;
    Tally unlisted;
} CardUsage;

/* A device source's key is a listing_model_key, a driver_family, a platform_source_key or this. */
enum { ANY_SOURCE = 0 };
uint64_t platform_source_key(const char *name, const char *kind);

void card_usage_add(CardUsage *usage, Arena *scratch, const Report *report,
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

/* rollouts.c: what a model lost with a newer driver or kernel. A majority vote cannot show that,
 * since the newer version becomes the majority halfway through a rollout. */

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
    Arena *arena;            /* this and the cache are set by rollout_finish */
    Map *lost_devices_cache; /* caches rollout_lost_devices, which is called for each host */
} Rollout;

VersionGroup *rollout_group_of(Arena *arena, Rollout *rollout, const Report *report,
                               const Listing *listing);

/* Call it once every device has voted in its group. */
void rollout_finish(Arena *arena, Rollout *rollout, bool is_cpu, const Policy *policy);

/* Compares a device with the majority and, in what its version lost, with the older version. */
Findings rollout_compare(Arena *arena, const Rollout *rollout, const Answers *majority,
                         const Report *report, const Listing *listing, const Policy *policy);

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
typedef struct Model Model;
struct Model {
    const char *name, *platform;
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

typedef struct SoftwareVersions SoftwareVersions;

typedef struct {
    size_t hosts, hosts_with_devices, devices; /* physical devices */
    VECTOR(Model *) models;                    /* commonest first */
    Poll all_devices;
    bool is_homogeneous; /* the hosts share a --group-by label, so they should all be alike */
    Coverage coverage;
    CardUsage cards;
    CardLayouts layouts;
    VECTOR(SoftwareVersions *) all_software;
    Map software, models_by_key, versions_by_key;
    Tally sources; /* the counts behind SourceStats */
} Census;

/* Only the devices that the policy covers count. */
Census census_of(Arena *arena, const Hosts *hosts, bool is_homogeneous, const Policy *policy);

const Model *census_model(const Census *census, const Listing *listing);

/* Whether most hosts with this model hold devices of it that differ from each other. */
bool model_is_mixed(const Model *model);

bool driver_yields_device(const Driver *driver, const Listings *listings);

/* Of the hosts that have a driver or a platform, how many get a device (of this kind) from it. */
typedef struct {
    size_t hosts, hosts_with_devices;
} SourceStats;

SourceStats census_driver(const Census *census, const Driver *driver);
SourceStats census_platform(const Census *census, const char *name, const char *kind);

/* The host's firmware, kernel drivers and libraries that differ from those of half the hosts. */
HostChanges census_unusual_software(Arena *arena, const Census *census, const Report *report);

/* peers.c: one host against its peers */

/* Some hosts are designed with different devices under one name, such as an RX 470 and an RX 480.
 * Such differences are no fault if most hosts have the same ones. */
typedef struct {
    Arena *arena;
    SizeGroups groups; /* equal differences */
    Tally hosts;       /* by difference, and by its occurrence within a host */
} UsualDifferences;

UsualDifferences usual_differences_of(Arena *arena, const Census *census, const Hosts *hosts,
                                      const Policy *policy);

/* Findings as a diff gives them, with the peers as the old side. It adds the host's gaps. `group`
 * is the policy's for this host, or NULL. */
Findings compare_with_majority(Arena *arena, const Census *census, UsualDifferences *usual,
                               const Report *report, const HostGroup *group, Policy *policy,
                               Gaps *gaps);

/* baseline.c: each host's earlier report */

typedef struct {
    Map earlier;     /* the baseline's Host, by the name of the fleet's */
    Strings missing; /* the baseline's hosts that none was paired with */
} HostPairs;

/* Hosts are paired by name. A report that names no host is paired with the file of the same name,
 * if there is just one on each side. */
HostPairs pair_hosts(Arena *arena, const ReportStore *fleet, const ReportStore *baseline,
                     bool is_golden);
const Host *host_pairs_earlier(const HostPairs *pairs, const Host *host); /* NULL for a new one */

/* attribution.c: which driver, kernel or VBIOS version a finding correlates with */

typedef enum { FACTOR_DRIVER, FACTOR_KERNEL, FACTOR_VBIOS, FACTOR_COUNT } Factor;
extern const char *const factor_names[FACTOR_COUNT];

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

/* The factors that best explain why these hosts have the finding, if any does. */
Attributions attribute_finding(Arena *arena, const HostVersions *versions, const Finding *finding,
                               const Strings *hosts);

/* "all 56 NVIDIA H200 hosts on 590.44.01, none of 28 on 580.178.04". The model may be NULL. */
const char *attribution_describe(Arena *arena, const Attribution *attribution, const char *model);

/* problems.c: the equal findings of many hosts, as one problem */

typedef struct {
    const char *host;
    const char *address, *uuid; /* NULL where no report says */
    size_t has, should_have;    /* devices of its model */
} LostDevice;

typedef struct {
    Finding finding; /* without places, which differ between hosts */
    Strings hosts;
    const char *peers; /* "partition=a" with --group-by, or else NULL */
    Attributions follows;
    VECTOR(LostDevice) lost_devices;
} Problem;
typedef VECTOR(Problem *) Problems;

/* The problems of one group of peers. */
typedef struct {
    Arena *arena;
    const char *peers;
    bool has_many_hosts;
    Problems problems;
    SizeGroups groups;
} ProblemList;

/* One host's report, with its baseline or NULL. */
typedef struct {
    const char *host;
    const Report *report, *earlier;
} HostReports;

void problems_add(ProblemList *list, Arena *scratch, const Findings *findings,
                  const HostReports *reports);

/* Sorts the worst first, and then by the number of hosts. */
void problems_sort(Problems *problems);

/* A host that fails the policy's requirements. */
typedef struct {
    const char *host;
    const HostGroup *group; /* or NULL */
    Strings reasons;
    uint64_t key; /* equal for hosts that fail the same requirements, whatever their values */
} PolicyFailure;

PolicyFailure policy_failure_of(Arena *arena, const char *host, const Check *check);

/* fleet.c: the result */

typedef struct {
    const Host *host;
    bool fails;
    Findings findings;         /* only without a baseline */
    HostChanges likely_causes; /* likewise; the peers are the old side */
} HostResult;

struct Fleet {
    Census census;
    bool has_baseline;
    Period period, baseline_period;
    VECTOR(HostResult) host_results; /* worst findings first, and then by name */
    Problems problems;
    SharedChanges likely_causes; /* of the hosts that are worse; most hosts first */
    VECTOR(PolicyFailure) policy_failures;
    Strings missing_hosts, new_hosts;
    Strings uncovered_hosts; /* with only devices that the policy leaves out */
    size_t failing_hosts, superseded_reports;
    Gaps *gaps;
    Verdict verdict;
};

#endif
