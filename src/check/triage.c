/* The results of `check` for many reports, with a row for each. */
#include "base/str.h"
#include "check/check.h"

typedef struct {
    const char *input;
    Tristate met;
    Verdict verdict;
    const Listing *listing;      /* the device that the row is about, or NULL */
    const char *why, *plain_why; /* the second is NULL if it is the same */
} Outcome;

/* A driver that crashes takes every program with it, but a fault of another device does not. */
static bool is_faulty(const Check *check, const Policy *policy, const DeviceResult *device)
{
    FOR_EACH (const Finding, problem, check->problems)
        if (problem->is_unhealthy && policy_fails(policy, problem) &&
            (!problem->part->device || problem->part->after == &device->listing.device->answers))
            return true;
    return false;
}

/* A check fails on what is not known too. The row says "unmet" only if that is certain. */
static Tristate outcome_of(Arena *arena, const Check *check, const Policy *policy)
{
    if (check->verdict != VERDICT_FAILED)
        return check->verdict == VERDICT_PASSED ? ANSWER_YES : ANSWER_UNKNOWN;
    Map certain = {0}, possible = {0};
    FOR_EACH (const DeviceResult, device, check->devices) {
        if (device->unmet != device->unknown || is_faulty(check, policy, device))
            continue;
        map_mark(arena, &possible, number_key(device->listing.physical));
        if (device->unmet == 0)
            map_mark(arena, &certain, number_key(device->listing.physical));
    }
    return possible.count < check->wanted ? ANSWER_NO
           : certain.count < check->wanted || gaps_find(&check->gaps, EFFECT_CANNOT_TELL)
               ? ANSWER_UNKNOWN
               : ANSWER_YES;
}

/* One that passes, or else the nearest of those that bear out the outcome. */
static const DeviceResult *device_to_name(const Check *check, const Policy *policy, Tristate met)
{
    bool has_enough = check->matched >= check->wanted;
    FOR_EACH (const DeviceResult, device, check->devices)
        if ((met == ANSWER_NO || !is_faulty(check, policy, device)) &&
            (has_enough
                 ? device->unmet == 0
                 : met == ANSWER_UNKNOWN && device->unmet && device->unmet == device->unknown))
            return device;
    return check->closest ? check->closest : check->devices.items;
}

static const char *describe_reasons(Arena *arena, const Check *check, const DeviceResult *device,
                                    const Policy *policy, Audience audience)
{
    Strings reasons = {0};
    if (!device)
        strings_add(arena, &reasons,
                    policy->device_filter.count ? "no device that the policy covers"
                                                : "no OpenCL device");
    for (size_t i = 0; device && i < device->results.count; i++) {
        const RequirementResult *result = &device->results.items[i];
        if (result->met != ANSWER_YES)
            strings_add(
                arena, &reasons,
                arena_printf(arena, "%s: %s",
                             audience == FOR_RECIPIENT
                                 ? requirement_plain_name(arena, result->requirement)
                                 : result->requirement->text,
                             requirement_found(arena, result->requirement, device->candidate)));
    }
    if (check->wanted > 1 && check->matched < check->wanted)
        strings_add(arena, &reasons,
                    arena_printf(arena, "%zu of the %zu devices that are needed", check->matched,
                                 check->wanted));
    Section problems = section_of_problems(arena, check, policy);
    FOR_EACH (const Entry, entry, *section_shown_entries(&problems))
        if (entry->fails && str_index(entry->message, reasons.items, reasons.count) < 0)
            strings_add(arena, &reasons, entry->message);
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++)
        if (check->gaps.of[kind].is_present && gap_table[kind].effect != EFFECT_NONE)
            strings_add(arena, &reasons, gap_describe(arena, &check->gaps, kind, 1));
    return strings_join_with(arena, &reasons, "; ");
}

static void add_row(Arena *arena, Triage *triage, Outcome outcome)
{
    const Device *device = outcome.listing ? outcome.listing->device : NULL;
    const char *input = arena_string(arena, outcome.input), *why = arena_string(arena, outcome.why),
               *status = requirement_status_names[outcome.met], *name = "", *platform = "",
               *version = "";
    if (device) {
        name = arena_string(arena, device_stable_name(arena, device));
        platform = arena_string(arena, platform_name(outcome.listing->platform));
        version =
            arena_string(arena, str_or(answers_text(&device->answers, DEVICE_driver_version), ""));
    }
    if (triage->table.rows.count == 0)
        triage->table = section_of_table(
            arena, NULL,
            STRING_LIST("input", "status", "device", "platform", "driver_version", "why"));
    section_add_row(arena, &triage->table,
                    STRING_LIST(input, status, name, platform, version, why));
    *VECTOR_PUSH(arena, triage->rows) = (TriageRow){
        input, name, why, str_or(arena_string(arena, outcome.plain_why), why), outcome.met};
    *VECTOR_PUSH(arena, triage->cases) =
        (Entry){status, requirement_tones[outcome.met], .fails = outcome.verdict == VERDICT_FAILED,
                .name = input, .message = *why ? arena_printf(arena, "%s: %s", input, why) : input};
    triage->counts[outcome.met]++;
    triage->met_with_fault += outcome.met == ANSWER_YES && outcome.verdict == VERDICT_FAILED;
    triage->verdict = verdict_worse(triage->verdict, outcome.verdict);
}

static Node *begin_input(Arena *arena, Outcome outcome)
{
    Node *node = node_new(arena, NODE_MAP);
    node_add_string(node, "input", outcome.input);
    node_add_string(node, "status", requirement_status_names[outcome.met]);
    node_add_string(node, "why", *outcome.why ? outcome.why : NULL);
    return node;
}

static void count_requirement(Arena *arena, Triage *triage, const char *name, bool falls_short)
{
    if (map_mark(arena, &triage->is_required, text_key(name)))
        strings_add(arena, &triage->required, arena_string(arena, name));
    tally_add(arena, &triage->falling_short, text_key(name), falls_short);
}

void triage_add(Arena *arena, Triage *triage, const char *input, const Check *check,
                const Policy *policy)
{
    Arena scratch = {0};
    Tristate met = outcome_of(&scratch, check, policy);
    const DeviceResult *device = device_to_name(check, policy, met);
    Outcome outcome = {input,
                       met,
                       check->verdict,
                       device ? &device->listing : NULL,
                       describe_reasons(&scratch, check, device, policy, FOR_OPERATOR),
                       describe_reasons(&scratch, check, device, policy, FOR_RECIPIENT)};
    add_row(arena, triage, outcome);
    for (size_t i = 0; device && i < device->results.count; i++) {
        const RequirementResult *result = &device->results.items[i];
        count_requirement(arena, triage, requirement_plain_name(&scratch, result->requirement),
                          result->met == ANSWER_NO);
    }
    if (met == ANSWER_NO && (!device || device->unmet == device->unknown))
        count_requirement(arena, triage, "Enough devices that work", true);
    if (triage->inputs) {
        Node *node = begin_input(&scratch, outcome);
        check_write(node, check);
        node_append(triage->inputs, NULL, node_copy(arena, node));
    }
    arena_free(&scratch);
}

void triage_add_unreadable(Arena *arena, Triage *triage, const char *input, const char *why)
{
    Outcome outcome = {arena_string(arena, input), ANSWER_UNKNOWN, VERDICT_INCOMPLETE,
                       .why = arena_printf(arena, "it cannot be read: %s", why)};
    add_row(arena, triage, outcome);
    if (triage->inputs)
        node_add_bool(node_append(triage->inputs, NULL, begin_input(arena, outcome)), "passed",
                      false);
}

static Verdict verdict_with(const Triage *triage, const Gaps *gaps)
{
    return verdict_worse(triage->verdict, verdict_of(NULL, &(Findings){0}, 0, gaps));
}

static const char *conclude(Arena *arena, const Triage *triage)
{
    const size_t *counts = triage->counts, total = triage->table.rows.count;
    const char *caveat =
        triage->met_with_fault
            ? arena_printf(arena, " (%zu with a fault elsewhere)", triage->met_with_fault)
            : "";
    return arena_printf(arena, "of %zu report%s, %zu met%s, %zu unmet and %zu unknown", total,
                        str_plural(total), counts[ANSWER_YES], caveat, counts[ANSWER_NO],
                        counts[ANSWER_UNKNOWN]);
}

Page triage_page(Arena *arena, const Triage *triage, const Gaps *gaps)
{
    enum { MAX_NAMED = 3 };
    Page page = {"check", .cases = triage->cases, .conclusion = conclude(arena, triage),
                 .has_verdict = true, .verdict = verdict_with(triage, gaps)};
    Section shown =
        section_of_table(arena, "Reports", STRING_LIST("Input", "Status", "Device", "Why"));
    shown.has_every_row = true;
    FOR_EACH (const TriageRow, row, triage->rows)
        section_add_row(
            arena, &shown,
            STRING_LIST(row->input, requirement_status_names[row->met], row->device, row->why))
            ->cells.items[1]
            .tone = requirement_tones[row->met];
    page_add_section(arena, &page, shown);
    Gaps without_row = *gaps;
    gaps_remove(&without_row, GAP_INPUT_UNREADABLE);
    note_gaps(arena, &page.notes, "Not checked", &without_row, MAX_NAMED);
    return page;
}

static const char *headline_of(Arena *arena, const Triage *triage)
{
    size_t total = triage->table.rows.count, unmet = triage->counts[ANSWER_NO],
           unknown = triage->counts[ANSWER_UNKNOWN], faulty = triage->met_with_fault;
    Text words = {0};
    text_printf(&words, "%s of %s meet%s the requirements.",
                describe_number(arena, triage->counts[ANSWER_YES]),
                describe_count(arena, total, "report"), triage->counts[ANSWER_YES] == 1 ? "s" : "");
    if (unmet)
        text_printf(&words, " %s do%s not.", describe_number(arena, unmet), unmet == 1 ? "es" : "");
    if (unknown)
        text_printf(&words, " Of %s it cannot be told.", describe_number(arena, unknown));
    if (faulty)
        text_printf(&words, " Of those that do, %s %s a fault elsewhere.",
                    describe_number(arena, faulty), faulty == 1 ? "has" : "have");
    return text_finish(&words, arena);
}

static Section section_of_shortfalls(Arena *arena, const Triage *triage)
{
    Section section = {.heading = "The requirements"};
    Chart chart = {"Reports that fall short", "by the device that comes closest in each",
                   .full_length = triage->table.rows.count};
    FOR_EACH (const char *, name, triage->required) {
        size_t count = tally_of(&triage->falling_short, text_key(*name));
        *VECTOR_PUSH(arena, chart.bars) =
            (Bar){*name,
                  count,
                  {count ? describe_count(arena, count, "report") : "none falls short",
                   .tone = count ? TONE_BAD : TONE_PLAIN}};
    }
    if (chart.bars.count)
        *VECTOR_PUSH(arena, section.charts) = chart;
    return section;
}

Page triage_recipient_page(Arena *arena, const Triage *triage, const Gaps *gaps)
{
    static const struct {
        Tristate met;
        const char *heading;
    } parts[] = {{ANSWER_NO, "Not met"}, {ANSWER_UNKNOWN, "Cannot be told"}, {ANSWER_YES, "Met"}};
    Page page = {"check",
                 "Which machines have what is needed?",
                 .dates = describe_report_times(arena, triage->period),
                 .has_verdict = true,
                 .verdict = verdict_with(triage, gaps),
                 .period = triage->period};
    strings_add(arena, &page.answer, headline_of(arena, triage));
    strings_add(arena, &page.preamble,
                "Each report says what the devices of one machine offer to programs.");
    page_add_section(arena, &page, section_of_shortfalls(arena, triage));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Section section = section_of_table(
            arena, parts[i].heading,
            STRING_LIST("Report", "Device", parts[i].met == ANSWER_YES ? "Remark" : "Why"));
        FOR_EACH (const TriageRow, row, triage->rows)
            if (row->met == parts[i].met)
                section_add_row(arena, &section,
                                STRING_LIST(row->input, row->device, row->plain_why));
        page_add_section(arena, &page, section);
    }
    Gaps without_row = *gaps;
    gaps_remove(&without_row, GAP_INPUT_UNREADABLE);
    page_add_section(arena, &page, section_of_gaps(arena, &without_row, FOR_RECIPIENT));
    return page;
}

Node *triage_document(Arena *arena, const Triage *triage, const Gaps *gaps)
{
    Node *root = result_of_gate(arena, "clreport-check", verdict_with(triage, gaps));
    node_add_string(root, "message", conclude(arena, triage));
    node_append(root, "inputs", triage->inputs);
    result_add_gaps(root, gaps);
    return root;
}
