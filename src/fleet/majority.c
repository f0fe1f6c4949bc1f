#include "fleet/majority.h"

#include "base/hash.h"
#include "base/str.h"
#include "diff/compare_speed.h"
#include "diff/one_sided.h"
#include "doctor/failures.h"
#include "fleet/missing_cards.h"
#include "model/bus.h"
#include "model/display.h"

/* One host under examination. */
typedef struct {
    Arena *arena;
    const Composition *composition;
    const Report *report;
    Listings listings;
    Findings findings;
    Gaps *gaps;
    MissingCards missing;
    size_t cards_asked; /* by the policy's group for this host, or 0 */
    bool has_loss;      /* a finding tells of a missing card */
} Exam;

/* Where the host's other cards sit as its peers' do, the slots that are left are those of the loss.
 */
static Strings find_empty_slots(Arena *arena, const CardCount *expected, const Holding *holding)
{
    Strings usual = card_count_usual_addresses(arena, expected), empty = {0};
    Map filled = {0};
    FOR_EACH (const Listing, listing, holding->listings)
        map_mark(arena, &filled, hash_string(0, listing->address));
    for (size_t i = 0; i < usual.count; i++)
        if (!map_get(&filled, hash_string(0, usual.items[i])))
            strings_add(arena, &empty, usual.items[i]);
    return empty.count + holding->cards == expected->cards ? empty : (Strings){0};
}

/* One card fewer on the newer version may be a newer kind of host, unless there is more to go by.
 */
static bool is_one_taken(const Model *model, size_t cards)
{
    const CardCount *full = card_counts_find(&model->holders, cards + 1);
    return full && (card_count_is_odd(cards) || (cards >= 3 && full->hosts >= 2)) &&
           rollout_took_cards(&model->rollout, cards + 1, cards);
}

/* Cards that are there but idle show what kind of host it is, however common its count may be. */
static const CardCount *expect_count(Exam *exam, const Model *model, const Holding *holding)
{
    const Listing *listing = holding->listings.items;
    size_t cards = holding->cards,
           on_the_bus = cards + count_idle_cards(&exam->missing, listing, true);
    if (rollout_took_cards(&model->rollout, on_the_bus, cards)) {
        take_idle_cards_for_lost(&exam->missing, listing);
        return card_counts_find(&model->holders, on_the_bus);
    }
    if (is_one_taken(model, cards))
        return card_counts_find(&model->holders, cards + 1);
    size_t fitted = cards + count_idle_cards(&exam->missing, listing, false);
    const CardCount *expected = card_counts_expect(
        &model->holders, card_counts_find(&model->holders, fitted) ? fitted : cards,
        exam->composition->are_alike);
    /* A host that kept what the others lost has no more than it should. */
    return expected->cards < cards && rollout_took_cards(&model->rollout, cards, expected->cards)
               ? card_counts_find(&model->holders, cards)
               : expected;
}

/* A policy may name one of the lost cards. Those that it treats alike are merged again. */
static void split_last_loss(Exam *exam)
{
    Finding loss = exam->findings.items[exam->findings.count - 1];
    if (loss.places.count > loss.count)
        return;
    exam->findings.count--;
    for (size_t i = 0; i < loss.count; i++) {
        Finding *one = VECTOR_PUSH(exam->arena, exam->findings);
        *one = loss;
        one->count = one->listings = 1;
        one->places = (Strings){0};
        if (i < loss.places.count)
            strings_add(exam->arena, &one->places, loss.places.items[i]);
    }
}

static void compare_count(Exam *exam, const Model *model, const Holding *holding)
{
    size_t cards = holding->cards;
    const CardCount *expected = expect_count(exam, model, holding);
    bool has_fewer = cards < expected->cards;
    if (cards == expected->cards || cards == exam->cards_asked ||
        (has_fewer && report_is_incomplete(exam->report)))
        return;
    /* A card under a second driver is the same card, and its loss has been told. */
    if (model->count.devices == 0 && exam->has_loss)
        return;
    Finding *finding = findings_add(
        exam->arena, &exam->findings, has_fewer ? RULE_DEVICE_LOST : RULE_DEVICE_ADDED,
        "%zu device%s of this model, where %s have %zu", cards, str_plural(cards),
        2 * expected->hosts >= model->holders.hosts ? "most hosts" : "hosts of its kind",
        expected->cards);
    finding->device = model->name;
    finding->platform = model->platform;
    if (!has_fewer)
        return;
    finding->count = finding->listings = expected->cards - cards;
    explain_fewer_devices(&exam->missing, finding, holding->listings.items);
    Strings empty = find_empty_slots(exam->arena, expected, holding);
    if (empty.count)
        finding->places = empty;
    split_last_loss(exam);
    exam->has_loss = true;
}

static void note_what_is_unknown(Exam *exam, const Model *model, const Listing *listing)
{
    const Answers *answers = &listing->device->answers;
    State name = answers_state(answers, &property_table[DEVICE_name]);
    /* A nameless device has no peers, so nothing else would show that it is ill. */
    if (name == STATE_ERROR)
        finding_set_device(exam->arena,
                           findings_add(exam->arena, &exam->findings, RULE_VALUE_UNREADABLE,
                                        "the device's name cannot be read"),
                           listing);
    else if (name == STATE_UNKNOWN)
        gaps_add(exam->arena, exam->gaps, GAP_PROPERTIES_MISSING, "name");
    /* A listing that was cut down has lost its board's name too, and with it its true peers. */
    const Model *peers = answers->of[DEVICE_board_name_amd] ? model : model->commonest_namesake;
    note_lacking(exam->arena, exam->gaps, &peers->majority, answers, false);
    if (2 * model->probed >= model->poll.voters)
        note_probes_not_run(exam->arena, &exam->findings, &model->majority, listing);
}

/* A probe that fails on most cards of a model is no drift, but it must not pass unsaid. */
static void note_shared_failures(Exam *exam, const Model *model, const Listing *listing)
{
    FOR_EACH_PROPERTY (property) {
        PropertyId id = property_id(property);
        if (property->type != TYPE_PROBE ||
            answers_number(&model->majority, id, PROBE_SKIPPED) != PROBE_FAILED ||
            answers_number(&listing->device->answers, id, PROBE_SKIPPED) != PROBE_FAILED)
            continue;
        Finding *finding =
            findings_add(exam->arena, &exam->findings, RULE_PROBE_FAILED, "%s %s", property->key,
                         display_value(exam->arena, property, listing->device->answers.of[id], 1));
        finding->property = property;
        finding->severity = SEVERITY_WARNING;
        explain_failed_probe(exam->arena, finding, listing->device->answers.of[id]);
        finding_set_device(exam->arena, finding, listing);
    }
}

static bool tells_of_failure(const Findings *findings, const Build *build)
{
    FOR_EACH (const Finding, finding, *findings)
        if (finding->rule == RULE_KERNEL_FAILED && str_equal(finding->item, build->file))
            return true;
    return false;
}

static void note_shared_build_failures(Exam *exam, const Model *model, const Listing *listing,
                                       const Findings *told)
{
    const Builds *own = answers_builds(&listing->device->answers),
                 *usual = answers_builds(&model->majority);
    FOR_EACH (const Build, build, *own) {
        const Build *theirs = builds_find(usual, build->file, own);
        if (build->status == PROBE_FAILED && theirs && theirs->status == PROBE_FAILED &&
            !tells_of_failure(told, build))
            add_failed_build(exam->arena, &exam->findings, listing, build)->severity =
                SEVERITY_WARNING;
    }
}

static void compare_cards(Exam *exam, UsualDifferences *usual, const Policy *policy)
{
    Holdings holdings = holdings_of(exam->arena, &exam->listings);
    FOR_EACH (const Holding, holding, holdings) {
        const Model *model = composition_model(exam->composition, holding->listings.items);
        Findings differences =
            unusual_differences(exam->arena, usual, model, exam->report, holding, policy);
        FOR_EACH (Finding, difference, differences) {
            if (difference->rule == RULE_PROBE_FAILED)
                explain_failed_probe(exam->arena, difference, difference->after);
            *VECTOR_PUSH(exam->arena, exam->findings) = *difference;
        }
        FOR_EACH (const Listing, listing, holding->listings) {
            note_what_is_unknown(exam, model, listing);
            note_speed_gaps(exam->arena, exam->gaps, policy, &model->majority, listing);
            note_shared_failures(exam, model, listing);
            note_shared_build_failures(exam, model, listing, &differences);
        }
        if (model->count.devices)
            compare_count(exam, model, holding);
    }
    FOR_EACH (const Holding, holding, holdings) {
        const Model *model = composition_model(exam->composition, holding->listings.items);
        if (model->count.devices == 0)
            compare_count(exam, model, holding);
    }
}

static bool mostly_works(const SourceRecord *record)
{
    return 2 * record->hosts_with_devices >= record->hosts;
}

/* A driver without hardware is normal, unless it finds some on most hosts that have it. One that
 * works on a minority, and does not even load here, may be either: that is a warning. Returns
 * whether the driver is surely at fault. */
static bool compare_driver(Exam *exam, const Driver *driver)
{
    Arena *arena = exam->arena;
    const SourceRecord *record = composition_driver(exam->composition, driver);
    bool is_sure = driver_broke_off(driver) ||
                   (mostly_works(record) && !driver_yields_device(driver, &exam->listings));
    if (!is_sure && !(driver->status == DRIVER_LOAD_FAILED && record->hosts_with_devices &&
                      !exam->listings.count))
        return false;
    Finding *finding = driver_failed(driver) || driver->status == DRIVER_IGNORED
                           ? findings_add(arena, &exam->findings, RULE_DRIVER_FAILED, "%s",
                                          driver_describe(arena, driver))
                           : findings_add(arena, &exam->findings, RULE_DEVICE_LOST,
                                          "%s finds no device here, though it does on most hosts",
                                          driver->library);
    finding->item = driver->library;
    if (!is_sure)
        finding->severity = SEVERITY_WARNING;
    if (finding->rule == RULE_DRIVER_FAILED)
        explain_driver_failure(&exam->missing, finding, driver);
    else
        explain_no_device(&exam->missing, finding, driver_family(driver->library));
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

static bool has_uncommon_card(const Exam *exam, const char *kind)
{
    FOR_EACH (const Listing, listing, exam->listings)
        if (str_equal(device_kind(listing->device), kind) &&
            2 * composition_model(exam->composition, listing)->holders.hosts <=
                exam->composition->hosts)
            return true;
    return false;
}

/* In a dump, and with --together, only the platform shows that a driver found nothing. A host with
 * another sort of card may simply have an idle driver, which is a warning. */
static bool compare_platform(Exam *exam, const char *name)
{
    static const char *const kinds[] = {"gpu", "accelerator", "cpu", "custom"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        SourceRecord record = composition_platform(exam->composition, name, kinds[i]);
        if (!mostly_works(&record) || lists_kind(exam->report, name, kinds[i]))
            continue;
        Finding *finding = findings_add(
            exam->arena, &exam->findings, RULE_DEVICE_LOST,
            "the platform %s lists no %s here, though it does on most hosts", name, kinds[i]);
        finding->platform = name;
        if (has_uncommon_card(exam, kinds[i]))
            finding->severity = SEVERITY_WARNING;
        explain_no_device(&exam->missing, finding, platform_supply_key(name, kinds[i]));
        return true;
    }
    return false;
}

static bool has_kind(const Exam *exam, const char *kind)
{
    FOR_EACH (const Listing, listing, exam->listings)
        if (str_equal(device_kind(listing->device), kind))
            return true;
    return false;
}

/* Among hosts that are said to be alike, a model that is gone needs no trace of its driver. */
static bool compare_models(Exam *exam)
{
    const Composition *composition = exam->composition;
    for (size_t i = 0; composition->are_alike && i < composition->models.count; i++) {
        const Model *model = composition->models.items[i];
        if (2 * model->count.hosts.count < composition->hosts || has_kind(exam, model->kind))
            continue;
        Finding *finding = findings_add(exam->arena, &exam->findings, RULE_DEVICE_LOST,
                                        "no device of this model, where most hosts have some");
        finding->device = model->name;
        finding->platform = model->platform;
        explain_no_device(&exam->missing, finding, model->key);
        return true;
    }
    return false;
}

static void compare_sources(Exam *exam)
{
    const Report *report = exam->report;
    Map blamed = {0};
    FOR_EACH (const Driver, driver, report->drivers)
        if (compare_driver(exam, driver))
            map_mark(exam->arena, &blamed, driver_family(driver->library));
    FOR_EACH (const Platform, platform, report->platforms) {
        bool is_told = platform->driver && map_get(&blamed, driver_family(platform->driver));
        if (!is_told && !report->incomplete.count &&
            compare_platform(exam, platform_name(platform)))
            map_mark(exam->arena, &blamed, hash_string(0, platform_name(platform)));
    }
    if (report->incomplete.count || blamed.count || compare_models(exam))
        return;
    if (report_device_count(report) == 0 &&
        2 * exam->composition->hosts_with_devices >= exam->composition->hosts)
        explain_no_device(&exam->missing,
                          findings_add(exam->arena, &exam->findings, RULE_DEVICE_LOST,
                                       "no device at all, where most hosts have some"),
                          ANY_SUPPLY);
}

Findings compare_with_majority(Arena *arena, const Composition *composition,
                               UsualDifferences *usual, const Report *report,
                               const HostGroup *group, Policy *policy, Gaps *gaps)
{
    Exam exam = {.arena = arena,
                 .cards_asked = group ? group->count : 0,
                 .composition = composition,
                 .report = report,
                 .listings = policy_listings(arena, policy, report, gaps),
                 .gaps = gaps,
                 .missing = {arena, &composition->cards, &composition->builds, report,
                             find_idle_cards(arena, &composition->cards, report)}};
    compare_cards(&exam, usual, policy);
    size_t about_cards = exam.findings.count;
    compare_sources(&exam);
    for (size_t i = about_cards; i < exam.findings.count; i++)
        exam.findings.items[i].listings = SIZE_MAX;
    add_other_idle_cards(&exam.missing, &exam.findings);
    find_lesser_cards(arena, &exam.findings, &composition->builds, report, policy);
    FOR_EACH (Finding, finding, exam.findings)
        finding_take_card_uuid(finding, report);
    find_clash(arena, &exam.findings, report);
    if (!report->knows_cards && composition->cards.models.count)
        gaps_add(arena, gaps, GAP_CARDS_UNKNOWN, NULL);
    if (report_device_count(report) == 0)
        gaps_add(arena, gaps, GAP_NO_DEVICE, NULL);
    findings_note_cut_dump(arena, &exam.findings, report, "the report");
    return findings_settle(arena, &exam.findings, policy);
}
