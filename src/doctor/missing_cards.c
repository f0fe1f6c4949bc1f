/* Findings about cards and drivers that offer no device. */
#include "base/str.h"
#include "doctor/internal.h"

typedef VECTOR(Card) Cards;

static void set_fact(Arena *arena, Card *card, PropertyId id, Value value)
{
    card->answers.of[id] = value_finish(arena, &property_table[id], value);
}

static void add_module_and_nodes(Arena *arena, Card *card, const Evidence *evidence)
{
    FOR_EACH (const Observation, each, *evidence) {
        if (!str_equal(each->subject, card_address(card)))
            continue;
        int access = str_index(each->text, access_names, ACCESS_COUNT);
        if (each->kind == EVIDENCE_GPU_MODULE)
            set_fact(arena, card, CARD_kernel_driver, (Value){.text = each->text});
        else if (each->kind == EVIDENCE_GPU_NODE && access >= 0)
            *VECTOR_PUSH(arena, card->nodes) = (DeviceNode){each->source, (Access)access};
    }
}

/* The GPUs that are not on the PCI bus, as cards whose address is the kernel's name for them. */
static Cards other_gpus(Arena *arena, const Report *report)
{
    static const struct {
        const char *family, *name;
        uint64_t vendor;
    } families[] = {{"mali", "Mali GPU", VENDOR_ARM},
                    {"adreno", "Adreno GPU", VENDOR_QUALCOMM},
                    {"vivante", "Vivante GPU", VENDOR_VIVANTE},
                    {"wsl", "GPU of Windows", VENDOR_MICROSOFT}};
    Cards cards = {0};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        FOR_EACH (const Observation, each, report->evidence) {
            if (each->kind != EVIDENCE_GPU || !str_equal(each->text, families[i].family))
                continue;
            Card *card = VECTOR_PUSH(arena, cards);
            card->is_offered = ANSWER_NO;
            set_fact(arena, card, CARD_address, (Value){.text = each->subject});
            set_fact(arena, card, CARD_name, (Value){.text = families[i].name});
            set_fact(arena, card, CARD_vendor_id, (Value){.number = families[i].vendor});
            add_module_and_nodes(arena, card, &report->evidence);
            break;
        }
    }
    return cards;
}

static void diagnose_card(Arena *arena, MissingDevices *missing, const Report *report,
                          const Card *card)
{
    if (card->is_offered == ANSWER_YES)
        return;
    DoctorInput input = {arena, report, card, installation_for_card(report, card)};
    /* Where devices cannot be matched with cards, any device stands for all. */
    if (input.installation.has_devices && input.installation.runtime->has_own_ids)
        return;
    Diagnosis diagnosis = diagnose(&input);
    DoctorInput with_mesa = {arena, report, card, installation_instead(&input)};
    Cause other = with_mesa.installation.driver ? diagnose(&with_mesa).cause : NO_CAUSE;
    if (other.is_verified && !diagnosis.cause.is_verified) {
        other.text = arena_printf(arena, "%s; %s", diagnosis.cause.text, other.text);
        strings_append(arena, &other.evidence, &diagnosis.cause.evidence);
        diagnosis.cause = other;
    }
    *VECTOR_PUSH(arena, *missing) = (MissingDevice){input, diagnosis, true};
}

static void add_card_finding(Arena *arena, Findings *findings, const MissingDevice *each)
{
    const Card *card = each->input.card;
    Finding *finding = findings_add(arena, findings, RULE_CARD_NOT_OFFERED,
                                    card->is_offered == ANSWER_NO ? MESSAGE_CARD_NOT_OFFERED
                                                                  : MESSAGE_CARD_MAYBE_NOT_OFFERED,
                                    part_of_card(arena, card, NULL));
    finding->item = card_address(card);
    finding->cause = each->diagnosis.cause;
    finding->severity = each->diagnosis.severity;
}

void find_cards_not_offered(Arena *arena, Findings *findings, const Report *report)
{
    MissingDevices missing = {0};
    FOR_EACH (const Card, card, report->cards)
        diagnose_card(arena, &missing, report, card);
    FOR_EACH (const MissingDevice, each, missing)
        add_card_finding(arena, findings, each);
}

static const Card *find_offered_card(const Report *report, const Runtime *runtime)
{
    FOR_EACH (const Card, card, report->cards)
        if (card->is_offered == ANSWER_YES && runtime_supports_card(runtime, card))
            return card;
    return NULL;
}

/* Of the missing cards that the runtime supports, the one with the highest severity, or NULL. */
static const MissingDevice *find_worst_card(const MissingDevices *missing, const Runtime *runtime)
{
    const MissingDevice *found = NULL;
    FOR_EACH (const MissingDevice, each, *missing)
        if (each->is_of_card && runtime_supports_card(runtime, each->input.card) &&
            (!found || severity_exceeds(each->diagnosis.severity, found->diagnosis.severity)))
            found = each;
    return found;
}

/* The diagnosis of a driver for which no cause was found, and no card. PoCL always has hardware. */
static void explain_idle_driver(const DoctorInput *input, Diagnosis *diagnosis)
{
    const Runtime *runtime = input->installation.runtime;
    if (runtime->package != PACKAGE_POCL)
        diagnosis->severity = SEVERITY_INFO;
    if (runtime_is_for_processor(runtime))
        return;
    if (input->report->knows_cards)
        diagnosis->cause = CAUSE("there is no card for it on the PCI bus",
                                 "None is needed, unless the machine has such a card. Then see "
                                 "whether the firmware has switched it off.");
    else
        diagnosis->cause.remedy = "If the machine has a card for it, see clreport doctor there.";
}

static void diagnose_empty_driver(Arena *arena, MissingDevices *missing, const Report *report,
                                  Installation installation)
{
    const Runtime *runtime = installation.runtime;
    if (find_worst_card(missing, runtime) ||
        (installation.driver && driver_is_unusable(installation.driver)))
        return; /* each of those has a finding of its own */
    const Card *card = find_offered_card(report, runtime);
    DoctorInput input = {arena, report, runtime_is_mesa(runtime) ? NULL : card, installation};
    Diagnosis diagnosis = diagnose(&input);
    if (!diagnosis.has_match && !card)
        explain_idle_driver(&input, &diagnosis);
    bool has_dropped_card = card_generation(input.card)->support != SUPPORT_FULL;
    if (has_dropped_card && !diagnosis.cause.is_verified)
        diagnosis.cause.remedy = "None is needed, since another driver offers the card.";
    if (has_dropped_card || runtime_is_mesa(runtime))
        diagnosis.severity = SEVERITY_INFO;
    *VECTOR_PUSH(arena, *missing) = (MissingDevice){input, diagnosis, false};
}

MissingDevices find_missing_devices(Arena *arena, const Report *report)
{
    MissingDevices missing = {0};
    Cards others = other_gpus(arena, report);
    FOR_EACH (const Card, card, report->cards)
        diagnose_card(arena, &missing, report, card);
    FOR_EACH (const Card, card, others)
        diagnose_card(arena, &missing, report, card);
    /* In a truncated dump, a platform may only seem to have no devices. */
    if (report->incomplete.count)
        return missing;
    Installations installations = installations_without_devices(arena, report);
    FOR_EACH (const Installation, installation, installations)
        diagnose_empty_driver(arena, &missing, report, *installation);
    return missing;
}

/* The platform and the driver may each be NULL. */
static Finding *add_no_device(Arena *arena, Findings *findings, const Platform *platform,
                              const Driver *driver)
{
    Finding *finding = findings_add(arena, findings, RULE_PLATFORM_EMPTY, MESSAGE_NO_DEVICE_OFFERED,
                                    platform ? part_of_platform(arena, platform) : &whole_host);
    finding->severity = SEVERITY_INFO;
    finding->details[0] = finding->part->platform;
    finding->item = driver ? driver->library : NULL;
    finding->cause =
        unknown_cause(arena, driver, "If it has hardware here, see what the driver needs.");
    return finding;
}

static void add_driver_finding(Arena *arena, Findings *findings, const MissingDevice *each)
{
    const Installation *installation = &each->input.installation;
    const Driver *driver = installation->driver;
    Finding *finding = add_no_device(arena, findings, installation->platform, driver);
    finding->details[0] = installation->runtime->name;
    finding->driver = driver && driver->detail ? driver : NULL;
    finding->cause = each->diagnosis.cause;
    finding->severity = each->diagnosis.severity;
}

/* Those that the table of runtimes does not have. */
static void find_other_empty_drivers(Arena *arena, Findings *findings, const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms) {
        const Driver *driver = report_find_driver(report, platform->driver);
        if (platform->devices.count == 0 && !(driver && driver_failed(driver)) &&
            !installation_for_platform(report, platform, 0).runtime)
            add_no_device(arena, findings, platform, driver);
    }
    FOR_EACH (const Driver, driver, report->drivers) {
        if (driver->status != DRIVER_NO_PLATFORMS || installation_for_driver(driver).runtime)
            continue;
        Finding *finding = add_no_device(arena, findings, NULL, driver);
        finding->message = MESSAGE_DRIVER_STATUS;
        finding->driver = driver;
    }
}

void add_missing_devices(Arena *arena, Findings *findings, const Report *report,
                         const MissingDevices *missing)
{
    FOR_EACH (const MissingDevice, each, *missing)
        (each->is_of_card ? add_card_finding : add_driver_finding)(arena, findings, each);
    if (report->incomplete.count == 0)
        find_other_empty_drivers(arena, findings, report);
}

/* A sandbox may show the kernel module and hide the bus. */
Severity severity_of_failed_driver(Arena *arena, const Report *report,
                                   const MissingDevices *missing, const Driver *driver)
{
    const Runtime *runtime = installation_for_driver(driver).runtime;
    if (driver->status == DRIVER_IGNORED || driver_has_other_word_size(driver))
        return SEVERITY_WARNING;
    if (!library_not_found(arena, driver) || !runtime || runtime_is_for_processor(runtime) ||
        !report->knows_cards ||
        (!report->cards.count &&
         node_get(node_get(report->host, "modules"), str_or(runtime->modules[0], ""))))
        return SEVERITY_REGRESSION;
    const MissingDevice *worst = find_worst_card(missing, runtime);
    if (worst && worst->diagnosis.severity != SEVERITY_INFO)
        return worst->diagnosis.severity;
    return !runtime_is_mesa(runtime) && find_offered_card(report, runtime) ? SEVERITY_WARNING
                                                                           : SEVERITY_INFO;
}

static Key joining_key(const Finding *finding)
{
    return (Key){{(uint64_t)finding->message * SEVERITY_COUNT + finding->severity,
                  (uintptr_t)finding->accepted_by, (uintptr_t)finding->refusal.acceptance},
                 {finding->cause.text, finding->cause.remedy}};
}

static void add_evidence(Arena *arena, Strings *lines, const Strings *more)
{
    enum { MAX_LINES = 24 };
    VECTOR_CLONE(arena, *lines);
    FOR_EACH (const char *, line, *more)
        if (lines->count <= MAX_LINES && str_index(*line, lines->items, lines->count) < 0)
            strings_add(arena, lines, lines->count < MAX_LINES ? *line : LEFT_OUT);
}

/* Of all a vendor's cards that are in doubt, the number that is missing is certain. */
static void name_all_cards(Arena *arena, Finding *joined, const Report *report)
{
    const Card *first = report_card_at(report, joined->item);
    size_t in_doubt = 0;
    joined->places = joined->names;
    if (joined->message == MESSAGE_CARD_NOT_OFFERED) {
        joined->message = MESSAGE_CARDS_NOT_OFFERED;
        return;
    }
    FOR_EACH (const Card, card, report->cards)
        in_doubt += card->is_offered == ANSWER_UNKNOWN && card_vendor(card) == card_vendor(first);
    joined->message = in_doubt == joined->names.count ? MESSAGE_SOME_CARDS_NOT_OFFERED
                                                      : MESSAGE_CARDS_MAYBE_NOT_OFFERED;
    joined->details[0] = format_uint(arena, in_doubt - first->devices_in_doubt);
}

void join_missing_cards(Arena *arena, Findings *findings, const Report *report)
{
    Findings joined = {0};
    Map positions = {0};
    FOR_EACH (const Finding, finding, *findings) {
        if (finding->rule != RULE_CARD_NOT_OFFERED) {
            *VECTOR_PUSH(arena, joined) = *finding;
            continue;
        }
        Finding *first = VECTOR_GET_OR_ADD(arena, joined, &positions, joining_key(finding));
        if (first->names.count == 0)
            *first = *finding;
        else
            add_evidence(arena, &first->cause.evidence, &finding->cause.evidence);
        strings_add(arena, &first->names, finding->item);
    }
    FOR_EACH (Finding, finding, joined)
        if (finding->rule == RULE_CARD_NOT_OFFERED && finding->names.count > 1)
            name_all_cards(arena, finding, report);
    *findings = joined;
}

Cause cause_of_missing_device(Arena *arena, const Report *report, const Listing *lost,
                              const Card *card)
{
    Installation installation =
        installation_for_platform(report, lost->platform, device_card_vendor(lost->device));
    Cards others = other_gpus(arena, report);
    if (card && (!installation.runtime || runtime_is_for_processor(installation.runtime)))
        installation = installation_for_card(report, card);
    FOR_EACH (const Card, other, others)
        if (!card && installation.runtime && runtime_supports_card(installation.runtime, other))
            card = other;
    Diagnosis diagnosis = diagnose(&(DoctorInput){arena, report, card, installation});
    return diagnosis.has_match || card ? diagnosis.cause : NO_CAUSE;
}
