/* Compares one host with its peers. */
#include "base/hash.h"
#include "base/str.h"
#include "doctor/doctor.h"
#include "fleet/internal.h"
#include "model/display.h"

static Findings find_differences(Arena *scratch, const Model *model, const Report *report,
                                 const ModelDevices *devices, const Policy *policy)
{
    size_t expected = device_counts_expect(&model->device_counts, devices->cards, false)->cards,
           commonest = device_counts_expect(&model->device_counts, devices->cards, true)->cards;
    Findings all = {0};
    FOR_EACH (const Listing, listing, devices->listings) {
        Findings own =
            rollout_compare(scratch, &model->rollout, &model->majority, report, listing, policy);
        drop_side_effects(&own, commonest, listing->platform->devices.count);
        drop_side_effects(&own, expected, listing->platform->devices.count);
        /* The majority has no say on what is only info, so it has nothing to differ from. */
        FOR_EACH (const Finding, finding, own)
            if (finding->severity != SEVERITY_INFO)
                *VECTOR_PUSH(scratch, all) = *finding;
    }
    return all;
}

/* A host's second card with a difference is counted apart from its first, so that one more such
 * card than usual is still found. */
static size_t *count_difference(Arena *scratch, UsualDifferences *usual, Map *seen,
                                const Model *model, Finding difference)
{
    difference.device = model->name;
    uint64_t kind =
        hash_number((uintptr_t)model, finding_group(usual->arena, &usual->kinds, &difference));
    size_t *earlier = map_get_or_add(scratch, seen, number_key(kind), sizeof *earlier);
    return map_get_or_add(usual->arena, &usual->hosts, (Key){.numbers = {kind, (*earlier)++}},
                          sizeof(size_t));
}

static void tally_host(Arena *scratch, UsualDifferences *usual, const Census *census,
                       const Host *host, const Policy *policy)
{
    const Report *report = host_unpack(scratch, host);
    Listings listings = policy_listings(scratch, policy, report, NULL);
    ModelDeviceLists models = group_by_model(scratch, &listings);
    Map seen = {0};
    FOR_EACH (const ModelDevices, devices, models) {
        const Model *model = census_model(census, devices->listings.items);
        if (!model_is_mixed(model))
            continue;
        Findings differences = find_differences(scratch, model, report, devices, policy);
        FOR_EACH (const Finding, difference, differences)
            ++*count_difference(scratch, usual, &seen, model, *difference);
    }
}

UsualDifferences usual_differences_of(Arena *arena, const Census *census, const Hosts *hosts,
                                      const Policy *policy)
{
    UsualDifferences usual = {.arena = arena};
    Arena scratch = {0};
    bool has_mixed = false;
    for (size_t i = 0; i < census->models.count; i++)
        has_mixed |= model_is_mixed(census->models.items[i]);
    for (size_t i = 0; has_mixed && i < hosts->count; i++) {
        tally_host(&scratch, &usual, census, hosts->items[i], policy);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return usual;
}

/* How the holding's cards differ from their majority, less what is usual and what is only info. */
static Findings unusual_differences(Arena *scratch, UsualDifferences *usual, const Model *model,
                                    const Report *report, const ModelDevices *devices,
                                    const Policy *policy)
{
    Findings differences = find_differences(scratch, model, report, devices, policy);
    if (!model_is_mixed(model))
        return differences;
    Map seen = {0};
    size_t kept = 0;
    FOR_EACH (const Finding, difference, differences)
        if (2 * *count_difference(scratch, usual, &seen, model, *difference) <=
            model->device_counts.hosts)
            differences.items[kept++] = *difference;
    differences.count = kept;
    return differences;
}

/* One host under examination. */
typedef struct {
    Arena *arena;
    const Census *census;
    const Report *report;
    Listings listings;
    Findings findings;
    Gaps *gaps;
    MissingCards missing;
    size_t cards_asked; /* by the policy's group for this host, or 0 */
    bool has_loss;      /* a finding tells of a missing card */
} PeerComparison;

/* Where the host's other cards sit as its peers' do, the slots that are left are those of the loss.
 */
static Strings find_empty_slots(Arena *arena, const DeviceCount *expected,
                                const ModelDevices *devices)
{
    Strings usual = device_count_usual_addresses(arena, expected), empty = {0};
    Map filled = {0};
    FOR_EACH (const Listing, listing, devices->listings)
        map_mark(arena, &filled, text_key(listing->address));
    for (size_t i = 0; i < usual.count; i++)
        if (!map_get(&filled, text_key(usual.items[i])))
            strings_add(arena, &empty, usual.items[i]);
    return empty.count + devices->cards == expected->cards ? empty : (Strings){0};
}

/* One card fewer on the newer version may be a newer kind of host, unless there is more to go by.
 */
static bool is_one_taken(const Model *model, size_t cards)
{
    const DeviceCount *full = device_counts_find(&model->device_counts, cards + 1);
    return full && (device_count_is_odd(cards) || (cards >= 3 && full->hosts >= 2)) &&
           rollout_took_cards(&model->rollout, cards + 1, cards);
}

/* Cards that are there but idle show what kind of host it is, however common its count may be. */
static const DeviceCount *expect_count(PeerComparison *comparison, const Model *model,
                                       const ModelDevices *devices)
{
    const Listing *listing = devices->listings.items;
    size_t cards = devices->cards,
           on_the_bus = cards + count_idle_cards(&comparison->missing, listing, true);
    if (rollout_took_cards(&model->rollout, on_the_bus, cards)) {
        take_idle_cards_for_lost(&comparison->missing, listing);
        return device_counts_find(&model->device_counts, on_the_bus);
    }
    if (is_one_taken(model, cards))
        return device_counts_find(&model->device_counts, cards + 1);
    size_t fitted = cards + count_idle_cards(&comparison->missing, listing, false);
    const DeviceCount *expected = device_counts_expect(
        &model->device_counts, device_counts_find(&model->device_counts, fitted) ? fitted : cards,
        comparison->census->are_alike);
    /* A host that kept what the others lost has no more than it should. */
    return expected->cards < cards && rollout_took_cards(&model->rollout, cards, expected->cards)
               ? device_counts_find(&model->device_counts, cards)
               : expected;
}

/* A policy may name one of the lost cards. Those that it treats alike are merged again. */
static void split_last_loss(PeerComparison *comparison)
{
    Finding loss = comparison->findings.items[comparison->findings.count - 1];
    if (loss.places.count > loss.count)
        return;
    comparison->findings.count--;
    for (size_t i = 0; i < loss.count; i++) {
        Finding *one = VECTOR_PUSH(comparison->arena, comparison->findings);
        *one = loss;
        one->count = one->listings = 1;
        one->places = (Strings){0};
        if (i < loss.places.count)
            strings_add(comparison->arena, &one->places, loss.places.items[i]);
    }
}

static void compare_count(PeerComparison *comparison, const Model *model,
                          const ModelDevices *devices)
{
    size_t cards = devices->cards;
    const DeviceCount *expected = expect_count(comparison, model, devices);
    bool has_fewer = cards < expected->cards;
    if (cards == expected->cards || cards == comparison->cards_asked ||
        (has_fewer && report_is_incomplete(comparison->report)))
        return;
    /* A card under a second driver is the same card, and its loss has been told. */
    if (model->count.devices == 0 && comparison->has_loss)
        return;
    Finding *finding = findings_add(
        comparison->arena, &comparison->findings, has_fewer ? RULE_DEVICE_LOST : RULE_DEVICE_ADDED,
        "%zu device%s of this model, where %s have %zu", cards, str_plural(cards),
        2 * expected->hosts >= model->device_counts.hosts ? "most hosts" : "hosts of its kind",
        expected->cards);
    finding->device = model->name;
    finding->platform = model->platform;
    if (!has_fewer)
        return;
    finding->count = finding->listings = expected->cards - cards;
    explain_fewer_devices(&comparison->missing, finding, devices->listings.items);
    Strings empty = find_empty_slots(comparison->arena, expected, devices);
    if (empty.count)
        finding->places = empty;
    split_last_loss(comparison);
    comparison->has_loss = true;
}

static void note_what_is_unknown(PeerComparison *comparison, const Model *model,
                                 const Listing *listing)
{
    const Answers *answers = &listing->device->answers;
    State name = answers_state(answers, &property_table[DEVICE_name]);
    /* A nameless device has no peers, so nothing else would show that it is ill. */
    if (name == STATE_ERROR)
        finding_set_device(comparison->arena,
                           findings_add(comparison->arena, &comparison->findings,
                                        RULE_VALUE_UNREADABLE, "the device's name cannot be read"),
                           listing);
    else if (name == STATE_UNKNOWN)
        gaps_add(comparison->arena, comparison->gaps, GAP_PROPERTIES_MISSING, "name");
    /* A listing that was cut down has lost its board's name too, and with it its true peers. */
    const Model *peers = answers->of[DEVICE_board_name_amd] ? model : model->largest_of_same_name;
    note_lacking(comparison->arena, comparison->gaps, &peers->majority, answers, false);
    if (2 * model->probed >= model->poll.voters)
        note_probes_not_run(comparison->arena, &comparison->findings, &model->majority, listing);
}

/* A probe that fails on most cards of a model is no drift, but it must not pass unsaid. */
static void note_shared_failures(PeerComparison *comparison, const Model *model,
                                 const Listing *listing)
{
    FOR_EACH_PROPERTY (property) {
        PropertyId id = property_id(property);
        if (property->type != TYPE_PROBE ||
            answers_number(&model->majority, id, PROBE_SKIPPED) != PROBE_FAILED ||
            answers_number(&listing->device->answers, id, PROBE_SKIPPED) != PROBE_FAILED)
            continue;
        Finding *finding = findings_add(
            comparison->arena, &comparison->findings, RULE_PROBE_FAILED, "%s %s", property->key,
            display_value(comparison->arena, property, listing->device->answers.of[id], 1));
        finding->property = property;
        finding->severity = SEVERITY_WARNING;
        explain_failed_probe(comparison->arena, finding, listing->device->answers.of[id]);
        finding_set_device(comparison->arena, finding, listing);
    }
}

static bool tells_of_failure(const Findings *findings, const Build *build)
{
    FOR_EACH (const Finding, finding, *findings)
        if (finding->rule == RULE_KERNEL_FAILED && str_equal(finding->item, build->file))
            return true;
    return false;
}

static void note_shared_build_failures(PeerComparison *comparison, const Model *model,
                                       const Listing *listing, const Findings *told)
{
    const Builds *own = answers_builds(&listing->device->answers),
                 *usual = answers_builds(&model->majority);
    FOR_EACH (const Build, build, *own) {
        const Build *theirs = builds_find(usual, build->file, own);
        if (build->status == PROBE_FAILED && theirs && theirs->status == PROBE_FAILED &&
            !tells_of_failure(told, build))
            add_failed_build(comparison->arena, &comparison->findings, listing, build)->severity =
                SEVERITY_WARNING;
    }
}

static void compare_cards(PeerComparison *comparison, UsualDifferences *usual, const Policy *policy)
{
    ModelDeviceLists models = group_by_model(comparison->arena, &comparison->listings);
    FOR_EACH (const ModelDevices, devices, models) {
        const Model *model = census_model(comparison->census, devices->listings.items);
        Findings differences = unusual_differences(comparison->arena, usual, model,
                                                   comparison->report, devices, policy);
        FOR_EACH (Finding, difference, differences) {
            if (difference->rule == RULE_PROBE_FAILED)
                explain_failed_probe(comparison->arena, difference, difference->after);
            *VECTOR_PUSH(comparison->arena, comparison->findings) = *difference;
        }
        FOR_EACH (const Listing, listing, devices->listings) {
            note_what_is_unknown(comparison, model, listing);
            note_speed_gaps(comparison->arena, comparison->gaps, policy, &model->majority, listing);
            note_shared_failures(comparison, model, listing);
            note_shared_build_failures(comparison, model, listing, &differences);
        }
        if (model->count.devices)
            compare_count(comparison, model, devices);
    }
    FOR_EACH (const ModelDevices, devices, models) {
        const Model *model = census_model(comparison->census, devices->listings.items);
        if (model->count.devices == 0)
            compare_count(comparison, model, devices);
    }
}

static bool mostly_works(const SourceStats *record)
{
    return 2 * record->hosts_with_devices >= record->hosts;
}

/* A driver without hardware is normal, unless it finds some on most hosts that have it. One that
 * works on a minority, and does not even load here, may be either: that is a warning. Returns
 * whether the driver is surely at fault. */
static bool compare_driver(PeerComparison *comparison, const Driver *driver)
{
    Arena *arena = comparison->arena;
    const SourceStats *record = census_driver(comparison->census, driver);
    bool is_sure = driver_aborted(driver) ||
                   (mostly_works(record) && !driver_yields_device(driver, &comparison->listings));
    if (!is_sure && !(driver->status == DRIVER_LOAD_FAILED && record->hosts_with_devices &&
                      !comparison->listings.count))
        return false;
    Finding *finding = driver_failed(driver) || driver->status == DRIVER_IGNORED
                           ? findings_add(arena, &comparison->findings, RULE_DRIVER_FAILED, "%s",
                                          driver_describe(arena, driver))
                           : findings_add(arena, &comparison->findings, RULE_DEVICE_LOST,
                                          "%s finds no device here, though it does on most hosts",
                                          driver->library);
    finding->item = driver->library;
    if (!is_sure)
        finding->severity = SEVERITY_WARNING;
    if (finding->rule == RULE_DRIVER_FAILED)
        explain_driver_failure(&comparison->missing, finding, driver);
    else
        explain_no_device(&comparison->missing, finding, driver_family(driver->library));
    return is_sure;
}

static bool lists_kind(const Report *report, const char *name, const char *kind)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (str_equal(platform_name(platform), name) &&
                (str_equal(device_kind(device), kind) ||
                 !answers_value(&device->answers, DEVICE_type)))
                return true;
    return false;
}

static bool has_uncommon_card(const PeerComparison *comparison, const char *kind)
{
    FOR_EACH (const Listing, listing, comparison->listings)
        if (str_equal(device_kind(listing->device), kind) &&
            2 * census_model(comparison->census, listing)->device_counts.hosts <=
                comparison->census->hosts)
            return true;
    return false;
}

/* In a dump, and with --together, only the platform shows that a driver found nothing. A host with
 * another sort of card may simply have an idle driver, which is a warning. */
static bool compare_platform(PeerComparison *comparison, const char *name)
{
    static const char *const kinds[] = {"gpu", "accelerator", "cpu", "custom"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        SourceStats record = census_platform(comparison->census, name, kinds[i]);
        if (!mostly_works(&record) || lists_kind(comparison->report, name, kinds[i]))
            continue;
        Finding *finding = findings_add(
            comparison->arena, &comparison->findings, RULE_DEVICE_LOST,
            "the platform %s lists no %s here, though it does on most hosts", name, kinds[i]);
        finding->platform = name;
        if (has_uncommon_card(comparison, kinds[i]))
            finding->severity = SEVERITY_WARNING;
        explain_no_device(&comparison->missing, finding, platform_source_key(name, kinds[i]));
        return true;
    }
    return false;
}

static bool has_kind(const PeerComparison *comparison, const char *kind)
{
    FOR_EACH (const Listing, listing, comparison->listings)
        if (str_equal(device_kind(listing->device), kind))
            return true;
    return false;
}

/* Among hosts that are said to be alike, a model that is gone needs no trace of its driver. */
static bool compare_models(PeerComparison *comparison)
{
    const Census *census = comparison->census;
    for (size_t i = 0; census->are_alike && i < census->models.count; i++) {
        const Model *model = census->models.items[i];
        if (2 * model->count.hosts.count < census->hosts || has_kind(comparison, model->kind))
            continue;
        Finding *finding = findings_add(comparison->arena, &comparison->findings, RULE_DEVICE_LOST,
                                        "no device of this model, where most hosts have some");
        finding->device = model->name;
        finding->platform = model->platform;
        explain_no_device(&comparison->missing, finding, model->key);
        return true;
    }
    return false;
}

static void compare_sources(PeerComparison *comparison)
{
    const Report *report = comparison->report;
    Map blamed = {0};
    FOR_EACH (const Driver, driver, report->drivers)
        if (compare_driver(comparison, driver))
            map_mark(comparison->arena, &blamed, number_key(driver_family(driver->library)));
    FOR_EACH (const Platform, platform, report->platforms) {
        bool is_told =
            platform->driver && map_get(&blamed, number_key(driver_family(platform->driver)));
        if (!is_told && !report->incomplete.count &&
            compare_platform(comparison, platform_name(platform)))
            map_mark(comparison->arena, &blamed, text_key(platform_name(platform)));
    }
    if (report->incomplete.count || blamed.count || compare_models(comparison))
        return;
    if (report_device_count(report) == 0 &&
        2 * comparison->census->hosts_with_devices >= comparison->census->hosts)
        explain_no_device(&comparison->missing,
                          findings_add(comparison->arena, &comparison->findings, RULE_DEVICE_LOST,
                                       "no device at all, where most hosts have some"),
                          ANY_SOURCE);
}

Findings compare_with_majority(Arena *arena, const Census *census, UsualDifferences *usual,
                               const Report *report, const HostGroup *group, Policy *policy,
                               Gaps *gaps)
{
    PeerComparison comparison = {.arena = arena,
                                 .cards_asked = group ? group->count : 0,
                                 .census = census,
                                 .report = report,
                                 .listings = policy_listings(arena, policy, report, gaps),
                                 .gaps = gaps,
                                 .missing = {arena, &census->cards, &census->layouts, report,
                                             find_idle_cards(arena, &census->cards, report)}};
    compare_cards(&comparison, usual, policy);
    size_t about_cards = comparison.findings.count;
    compare_sources(&comparison);
    for (size_t i = about_cards; i < comparison.findings.count; i++)
        comparison.findings.items[i].listings = SIZE_MAX;
    add_other_idle_cards(&comparison.missing, &comparison.findings);
    find_degraded_cards(arena, &comparison.findings, &census->layouts, report, policy);
    FOR_EACH (Finding, finding, comparison.findings)
        finding_take_card_uuid(finding, report);
    find_clash(arena, &comparison.findings, report);
    if (!report->knows_cards && census->cards.models.count)
        gaps_add(arena, gaps, GAP_CARDS_UNKNOWN, NULL);
    if (report_device_count(report) == 0)
        gaps_add(arena, gaps, GAP_NO_DEVICE, NULL);
    findings_note_cut_dump(arena, &comparison.findings, report, "the report");
    return findings_finish(arena, &comparison.findings, policy);
}
