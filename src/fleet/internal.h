/* What the files of this folder share. */
#ifndef CLREPORT_FLEET_INTERNAL_H
#define CLREPORT_FLEET_INTERNAL_H

#include "check/check.h"
#include "fleet/fleet.h"

/* "from 2026-12-01 02:00 to 2026-12-14 02:29 UTC" */
const char *period_describe(Arena *arena, Period period);

/* Add every host, and conclude, before asking about any. */
void card_layouts_add(CardLayouts *layouts, Arena *scratch, const Report *report);
void card_layouts_finish(CardLayouts *layouts);

/* Whether the host has fewer cards of this one's model than hosts of its kind. */
bool has_fewer_cards(const CardLayouts *layouts, const Report *report, const Card *card);

/* Adds a finding for each link that is narrower, and each BAR that is smaller, than is usual. */
void find_degraded_cards(Arena *arena, Findings *findings, const CardLayouts *layouts,
                         const Report *report, const Policy *policy);

/* Adds a host. The result stays where it is until the next one is added. */
DeviceCount *device_counts_add(Arena *arena, DeviceCounts *all, size_t cards);
void device_count_add_address(Arena *arena, DeviceCount *count, const char *address);

DeviceCount *device_counts_find(const DeviceCounts *all, size_t cards); /* or NULL */

/* Whether it is a number such as 7, with which few hosts are built. */
bool device_count_is_odd(size_t cards);

/* What a host that was added with this many cards is meant to have. Where the user has said that
 * the hosts are alike, they are of one kind. */
const DeviceCount *device_counts_expect(const DeviceCounts *all, size_t cards, bool are_alike);

/* The addresses at which most of these hosts have a card. */
Strings device_count_usual_addresses(Arena *arena, const DeviceCount *count);

enum { ANY_SOURCE = 0 }; /* the key for all devices together */

/* The listings are those that the policy covers. */
void card_usage_add(CardUsage *usage, Arena *scratch, const Report *report,
                    const Listings *covered);
uint64_t platform_source_key(const char *name, const char *kind);

/* A card that no platform lists. */
typedef struct {
    const Card *card;
    Finding finding;
    bool is_usual; /* no fault, and most hosts with its model leave as many idle */
    bool is_told;  /* for the caller */
} IdleCard;
typedef VECTOR(IdleCard) IdleCards;

/* Less those of a model whose devices the policy leaves out on other hosts. */
IdleCards find_idle_cards(Arena *arena, const CardUsage *usage, const Report *report);

/* One host's listings, by model. They live in the arena. */

uint64_t listing_model_key(const Listing *listing);

typedef struct {
    Listings listings;
    size_t cards;
} ModelDevices;
typedef VECTOR(ModelDevices) ModelDeviceLists;

ModelDeviceLists group_by_model(Arena *arena, const Listings *listings);

/* For people: the device's name, with its board where that says more. */
const char *device_model_name(Arena *arena, const Device *device);

/* Hosts are gone through one by one, so a repeat can only be the last in the list. */
void add_host_once(Arena *arena, Strings *hosts, const char *host);

void coverage_add_host(Arena *arena, Arena *scratch, Coverage *coverage, const char *host,
                       const Report *report, const Listings *listings);
void coverage_add_check(Arena *arena, Arena *scratch, Coverage *coverage, const Check *check);
void coverage_finish(Arena *arena, Coverage *coverage);

const LimitLevel *spread_median(const LimitSpread *spread); /* some card must be known */

VersionGroup *rollout_join(Arena *arena, Rollout *rollout, const Report *report,
                           const Listing *listing);

/* Call it once every card has voted in its cohort. */
void rollout_finish(Arena *arena, Rollout *rollout, bool is_cpu, const Policy *policy);

/* How a card that has joined differs from the majority, and in what was lost, from the older
 * version. */
Findings rollout_compare(Arena *arena, const Rollout *rollout, const Answers *majority,
                         const Report *report, const Listing *listing, const Policy *policy);

/* Whether three in four hosts with fewer cards run a newer driver or kernel than any with the full
 * number. */
bool rollout_took_cards(const Rollout *rollout, size_t full, size_t fewer);

const char *report_kernel(const Report *report); /* or NULL */

void software_poll_add(Arena *arena, Arena *scratch, SoftwarePoll *poll, const Report *report);

/* Where a report that has voted differs from what half of the voters have, as the old side. */
HostChanges find_unusual_software(Arena *arena, const SoftwarePoll *poll, const Report *report);

typedef VECTOR(const Host *) Hosts;

/* How a driver or a platform does across the fleet. */
typedef struct {
    size_t hosts, hosts_with_devices;
} SourceStats;

/* It borrows from the hosts. Only the devices that the policy covers count. */
Census census_of(Arena *arena, const Hosts *hosts, bool are_alike, const Policy *policy);

const Model *census_model(const Census *census, const Listing *listing);
const SourceStats *census_driver(const Census *census, const Driver *driver);
/* How the platforms of this name do at listing devices of one kind. */
SourceStats census_platform(const Census *census, const char *name, const char *kind);
bool driver_yields_device(const Driver *driver, const Listings *listings);

/* Whether unlike cards under this one name are the rule, and not a fault. */
bool model_is_mixed(const Model *model);

/* Some hosts are built with unlike cards under one name, such as an RX 470 beside an RX 480. How
 * the lesser card differs from the better is then no fault, as long as most hosts show just that.
 */

/* Its arena owns it. */
typedef struct {
    Arena *arena;
    SizeGroups kinds; /* of difference */
    Map hosts;        /* how many have each one, for the first, second... time */
} UsualDifferences;

UsualDifferences usual_differences_of(Arena *arena, const Census *census, const Hosts *hosts,
                                      const Policy *policy);

/* How one host differs from what is usual in its fleet. */

/* Findings as a diff gives them, with the majority as the old side. Adds the host's gaps. The group
 * is the policy's for this host, or NULL. */
Findings compare_with_majority(Arena *arena, const Census *census, UsualDifferences *usual,
                               const Report *report, const HostGroup *group, Policy *policy,
                               Gaps *gaps);

extern const char *const factor_names[FACTOR_COUNT];

/* What each host runs. Start it zeroed but for the first two members; the arena owns it. */
typedef struct {
    Arena *arena;
    bool are_changes; /* the findings are against a baseline */
    Map by_host, by_subject;
} Versions;

/* `earlier` is the host's baseline, or NULL. */
void versions_add(Versions *versions, Arena *scratch, const char *host, const Report *report,
                  const Report *earlier, const Policy *policy);

/* The factors that explain it best, if any does. The finding's places are its hosts. */
Attributions attribute_finding(Arena *arena, const Versions *versions, const Finding *finding);

/* "all 56 NVIDIA H200 hosts on 590.44.01, none of 28 on 580.178.04". The model may be NULL. */
const char *attribution_describe(Arena *arena, const Attribution *attribution, const char *model);

/* Why a host lacks a device that its peers have. */

/* One host's cards. An idle one that is given as a cause is no finding of its own. */
typedef struct {
    Arena *arena;
    const CardUsage *usage;
    const CardLayouts *layouts;
    const Report *report;
    IdleCards idle;
} MissingCards;

/* Each gives the finding its cause and its remedy, where the reports show them. The first is for
 * a model of which the host still has this listing; `key` is as for card_usage_source. */
void explain_fewer_devices(MissingCards *missing, Finding *finding, const Listing *survivor);
void explain_no_device(MissingCards *missing, Finding *finding, uint64_t key);
void explain_driver_failure(MissingCards *missing, Finding *finding, const Driver *driver);

/* Adds the idle cards that explained nothing, and that are neither usual nor only info. */
void add_other_idle_cards(const MissingCards *missing, Findings *findings);

/* The cards of this listing's model that are on the bus and idle: all, or those that are not so on
 * most hosts. */
size_t count_idle_cards(const MissingCards *missing, const Listing *listing, bool with_usual);
/* However many hosts leave them idle. */
void take_idle_cards_for_lost(MissingCards *missing, const Listing *listing);

typedef struct {
    Map earlier;     /* see host_pairs_earlier */
    Strings missing; /* the baseline's hosts that none was paired with */
} HostPairs;

/* Hosts go by name. Where a report names none, it goes with the file of the same name, if there is
 * just one on each side. */
HostPairs pair_hosts(Arena *arena, const HostStore *fleet, Baseline baseline);

const Host *host_pairs_earlier(const HostPairs *pairs, const Host *host); /* NULL for a new one */

/* Whether the policy has nothing to say of the host, as it has only devices that do not matter. */
bool is_not_covered(const Policy *policy, const HostRequirements *required, const Report *report);

/* Notes the host's group, and adds its gaps. */
HostRequirements requirements_for_host(Arena *arena, Arena *scratch,
                                       RequirementResults *requirement_results,
                                       const Policy *policy, const Report *report, Gaps *gaps);

/* Whether the check passed. If not, the host is noted with the reasons. */
bool requirement_results_add(Arena *arena, RequirementResults *requirement_results,
                             const char *host, const Check *check);

/* Adds the gaps for groups that fit no host. */
void requirement_results_finish(Arena *arena, RequirementResults *requirement_results,
                                const Policy *policy, Gaps *gaps);

/* Gathers the problems of one group of peers. Start it zeroed but for the first three members. */
typedef struct {
    Arena *arena;
    const char *peers;
    bool has_many_hosts;
    Problems problems;
    SizeGroups index;
} ProblemList;

/* One host's report, with its baseline or NULL. */
typedef struct {
    const char *host;
    const Report *report, *earlier;
    Map card_counts; /* starts zeroed; problems_add fills it in the scratch arena */
} HostReports;

void problems_add(ProblemList *list, Arena *scratch, Finding finding, HostReports *of);

/* Worst first, and of those the ones with most hosts. */
void problems_sort(Problems *problems);

/* Lower is worse. */
int finding_rank(const Finding *finding);

/* Returns copies that outlive the host's report. */
HostChanges likely_causes_add(Arena *arena, LikelyCauses *causes, const char *host,
                              HostChanges changes);
void likely_causes_sort(LikelyCauses *causes); /* most hosts first */

#endif
