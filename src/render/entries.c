/* Makes the entries of findings, and joins those that people read as one. */
#include "base/hash.h"
#include "base/str.h"
#include "model/display.h"
#include "os/clock.h"
#include "render/internal.h"

static const char *describe_part(Arena *arena, const Part *part, Wording wording)
{
    if (part->device)
        return arena_printf(arena, wording.is_plain ? "%s, under %s" : "%s [%s]", part->device,
                            part->platform);
    return part->platform
               ? arena_printf(arena, wording.is_plain ? "%s" : "platform %s", part->platform)
               : NULL;
}

/* "with it: " and what else changed for the same cause, or NULL. */
static const char *describe_related(Arena *arena, const Finding *finding, const char *it,
                                    Wording wording)
{
    enum { MAX_NAMED = 8 };
    bool in_full = wording.in_full || wording.is_plain;
    Strings names = finding_related_names(arena, finding);
    if (names.count == 0 || (finding->direction != DIRECTION_WORSE && !in_full))
        return NULL;
    FOR_EACH (const char *, name, names)
        FOR_EACH (const Finding, limit, finding->derived)
            if (str_equal(*name, limit->property->key))
                *name = arena_printf(arena, "%s (%s)", *name,
                                     display_number(arena, limit->property, limit->after->number));
    return arena_printf(arena, wording.is_plain ? "Changed along with %s: %s" : "with %s: %s", it,
                        strings_join(arena, &names, in_full ? SIZE_MAX : MAX_NAMED));
}

static const char *with_device_count(Arena *arena, const char *message, size_t count)
{
    return count > 1 ? arena_printf(arena, "%s (%zu devices)", message, count) : message;
}

static void add_detail(Arena *arena, Entry *entry, const char *lead, const char *text)
{
    if (text)
        strings_add(arena, &entry->details, *lead ? arena_printf(arena, "%s%s", lead, text) : text);
}

static const char *name_entry(Arena *arena, const Finding *finding, const char *item)
{
    const char *key = finding_property_key(arena, finding);
    return arena_printf(arena, "%s%s%s%s%s", rule_names[finding->rule], key ? " " : "",
                        str_or(key, ""), item ? " " : "", str_or(item, ""));
}

static const struct {
    const char *label;
    Tone tone;
} health_table[HEALTH_COUNT] = {
    [HEALTH_FINE] = {"Nothing wrong", TONE_GOOD},
    [HEALTH_OVER] = {"Over", TONE_GOOD},
    [HEALTH_UNCERTAIN] = {"Not fully checked", TONE_WARNING},
    [HEALTH_SILENT] = {"Not reporting", TONE_WARNING},
    [HEALTH_WARNING] = {"Warning", TONE_WARNING},
    [HEALTH_UNMET] = {"Requirements not met", TONE_BAD},
    [HEALTH_FLAPPING] = {"Comes and goes", TONE_WARNING},
    [HEALTH_PROBLEM] = {"Problem", TONE_BAD},
    [HEALTH_NEW_PROBLEM] = {"New problem", TONE_BAD},
    [HEALTH_RETIRED] = {"Retired", TONE_FAINT},
};

const char *health_label(Health health)
{
    return health_table[health].label;
}

void entry_set_health(Entry *entry, Health health)
{
    entry->health = health;
    entry->label = health_table[health].label;
    entry->tone = health_table[health].tone;
}

Tone health_tone(Health health)
{
    return health_table[health].tone;
}

Entry entry_of_hosts(Health health, const char *message, Strings hosts)
{
    Entry entry = {"Note", TONE_FAINT, .message = message, .hosts = hosts};
    if (health != HEALTH_FINE)
        entry_set_health(&entry, health);
    return entry;
}

void entry_explain(Arena *arena, Entry *entry, const char *lead, const char *text)
{
    if (text)
        *VECTOR_PUSH(arena, entry->explanations) = (Explanation){lead, .text = text};
}

HostNote *entry_note_host(Arena *arena, Entry *entry, const char *host, const char *text)
{
    HostNote *note = map_get_or_add(arena, &entry->host_notes, text_key(host), sizeof *note);
    if (*text)
        strings_add(arena, &note->phrases, text);
    return note;
}

const char *describe_note(Arena *arena, const HostNote *note)
{
    return note && note->phrases.count ? strings_join_with(arena, &note->phrases, "; ") : NULL;
}

static const char *describe_acceptance(Arena *arena, const Acceptance *acceptance)
{
    return arena_printf(arena, "%s%s: %s", acceptance->expires ? " until " : "",
                        str_or(acceptance->expires, ""), acceptance->reason);
}

static void add_details(Arena *arena, Entry *entry, const Finding *finding)
{
    add_detail(arena, entry, "cause: ", finding_cause(arena, finding));
    FOR_EACH (const char *, line, finding->cause.evidence)
        add_detail(arena, entry, "evidence: ", *line);
    add_detail(arena, entry, finding->cause.is_verified ? "remedy, verified: " : "remedy: ",
               finding->cause.remedy);
    add_detail(arena, entry, "", entry->related);
    add_detail(arena, entry, "", finding_refusal(arena, finding));
    if (finding->accepted_by)
        strings_add(arena, &entry->details,
                    arena_printf(arena, "%s accepted%s", severity_names[finding->severity],
                                 describe_acceptance(arena, finding->accepted_by)));
}

static void add_explanations(Arena *arena, Entry *entry, const Finding *finding)
{
    const Acceptance *acceptance = finding->accepted_by;
    const Property *property = finding->property;
    int64_t expiry;
    if (property && !property_lists_features(property) && property->type != TYPE_BUILDS)
        *VECTOR_PUSH(arena, entry->explanations) =
            (Explanation){"What it is",
                          arena_printf(arena, "%s Its key is %s.", property->meaning,
                                       finding_property_key(arena, finding)),
                          true};
    if (entry->health >= HEALTH_WARNING && finding_is_negative(finding))
        *VECTOR_PUSH(arena, entry->explanations) =
            (Explanation){"Why it matters", rule_help[finding->rule].consequence, true};
    entry_explain(arena, entry, "Cause", finding_cause(arena, finding));
    FOR_EACH (const char *, line, finding->cause.evidence)
        entry_explain(arena, entry, "Evidence", *line);
    if (finding->rule != RULE_NOT_YET_UPGRADED) /* its remedy is an option of the command */
        entry_explain(arena, entry,
                      finding->cause.is_verified ? "What to do (tried, and it works)"
                                                 : "What to do",
                      finding->cause.remedy);
    entry_explain(arena, entry, "Not accepted", finding_refusal(arena, finding));
    if (acceptance)
        entry_explain(arena, entry, "Accepted because", acceptance->reason);
    if (acceptance && acceptance->expires && timestamp_parse_date(acceptance->expires, &expiry))
        entry_explain(arena, entry, "Accepted until",
                      describe_time_for(arena, FOR_RECIPIENT, expiry, TO_DAY));
}

static void add_full_message(Arena *arena, Entry *entry, const Finding *finding, bool is_needed)
{
    Wording full = entry->wording;
    full.in_full = true;
    const char *message = finding_words(arena, finding, full);
    if (is_needed || !str_equal(message, finding_words(arena, finding, entry->wording)))
        strings_add(arena, &entry->in_full, message);
}

static void explain_plainly(Arena *arena, Entry *entry, const Finding *finding)
{
    Wording general = entry->wording;
    general.omits_values = true;
    entry->gist = finding_words(arena, finding, general);
    entry->device = finding->part->device;
    if (finding->accepted_by)
        entry->label = "Accepted";
    else if (entry->wording.is_past)
        entry_set_health(entry, HEALTH_OVER);
    else if (entry->fails || finding->severity == SEVERITY_REGRESSION)
        entry_set_health(entry, HEALTH_PROBLEM);
    else if (finding->severity == SEVERITY_WARNING)
        entry_set_health(entry, HEALTH_WARNING);
    else
        entry->label = finding->severity == SEVERITY_IMPROVEMENT ? "Better" : "Note";
    add_full_message(arena, entry, finding, false);
    add_explanations(arena, entry, finding);
    add_detail(arena, entry, "", entry->related);
}

static Entry entry_in_wording(Arena *arena, const Finding *finding, const Policy *policy,
                              Wording wording)
{
    static const Tone tones[SEVERITY_COUNT] = {
        [SEVERITY_REGRESSION] = TONE_BAD,
        [SEVERITY_WARNING] = TONE_WARNING,
        [SEVERITY_IMPROVEMENT] = TONE_GOOD,
        [SEVERITY_INFO] = TONE_FAINT,
    };
    bool is_accepted = finding->accepted_by,
         fails = !wording.is_past && policy_fails(policy, finding);
    Entry entry = {
        .label = is_accepted                      ? "accepted"
                 : fails && finding->is_unhealthy ? "unhealthy"
                 : wording.is_past                ? "resolved"
                                                  : severity_names[finding->severity],
        .tone = is_accepted       ? TONE_FAINT
                : wording.is_past ? TONE_GOOD
                                  : tones[finding->severity],
        .fails = fails,
        .is_accepted = is_accepted,
        .wording = wording,
        .subject = describe_part(arena, finding->part, wording),
        .name = name_entry(arena, finding, finding->item),
        .rule = rule_names[finding->rule],
        .message = with_device_count(arena, finding_words(arena, finding, wording), finding->count),
        .related = describe_related(arena, finding, "it", wording),
    };
    (wording.is_plain ? explain_plainly : add_details)(arena, &entry, finding);
    return entry;
}

static Wording wording_for(Audience audience, bool is_past)
{
    return (Wording){audience == FOR_OPERATOR_IN_FULL, audience == FOR_RECIPIENT,
                     .is_past = is_past};
}

Entry entry_of_finding(Arena *arena, const Finding *finding, const Policy *policy,
                       Audience audience)
{
    return entry_in_wording(arena, finding, policy, wording_for(audience, false));
}

Entry entry_of_past_finding(Arena *arena, const Finding *finding, const Policy *policy,
                            Audience audience)
{
    Finding past = *finding;
    past.cause.remedy = NULL;
    past.cause.evidence = (Strings){0};
    return entry_in_wording(arena, &past, policy, wording_for(audience, true));
}

/* A line of `condensed` that further findings can join. */
typedef struct {
    size_t position, length;
    Finding first; /* of kernels' figures, the one that changed most */
    Strings items;
    bool has_unequal_figures;
} SharedLine;

/* Findings share a line if their entries differ only in the item and what goes with it. */
static Key shared_line_key(const Finding *finding, const Entry *entry, Message message)
{
    uint64_t rest = strings_hash(hash_number(finding->rule, finding->count), &entry->hosts);
    rest = hash_string(hash_number(hash_number(rest + finding->severity, message), finding->remark),
                       entry->label);
    if (message != finding_summary_message(finding))
        rest = strings_hash(rest, &finding->names);
    if (message == MESSAGE_FIGURES_CHANGED && entry->wording.in_full)
        rest = hash_number(hash_number(rest, finding->before->number), finding->after->number);
    FOR_EACH (const char *, detail, entry->details)
        rest = *detail == entry->related ? rest : hash_string(rest, *detail);
    FOR_EACH (const Explanation, line, entry->explanations)
        rest = hash_string(rest, line->text);
    for (size_t i = 0; entry->host_notes.count && i < entry->hosts.count; i++) {
        const HostNote *note = map_get(&entry->host_notes, text_key(entry->hosts.items[i]));
        rest = strings_hash(rest, note ? &note->phrases : &(Strings){0});
    }
    return (Key){{rest, (uintptr_t)finding->property, finding->direction}, {entry->subject}};
}

static uint64_t size_of_change(const Finding *finding)
{
    uint64_t before = finding->before->number, after = finding->after->number;
    return MAX(before, after) - MIN(before, after);
}

static void join_summary(Arena *arena, Entry *shared, SharedLine *line, const Finding *finding)
{
    Finding first = line->first;
    if (finding->message == MESSAGE_FIGURE_CHANGED) {
        line->has_unequal_figures |= finding->before->number != line->first.before->number ||
                                     finding->after->number != line->first.after->number;
        if (size_of_change(finding) > size_of_change(&line->first))
            line->first = *finding;
    }
    Finding summary = line->first;
    summary.message =
        line->has_unequal_figures ? MESSAGE_FIGURES_VARY : finding_summary_message(finding);
    summary.names = line->items;
    shared->gist = finding_words(arena, &summary, shared->wording);
    shared->message = with_device_count(arena, shared->gist, summary.count);
    if (!shared->wording.is_plain)
        return;
    if (line->items.count == 2) {
        shared->in_full = (Strings){0};
        add_full_message(arena, shared, &first, true);
    }
    add_full_message(arena, shared, finding, true);
}

static void join_list(Arena *arena, Entry *shared, const SharedLine *line, const Finding *finding,
                      const Entry *entry)
{
    Finding list = line->first;
    list.message = finding_list_message(finding);
    list.item = strings_join_with(arena, &line->items, ", ");
    Wording wording = shared->wording;
    wording.in_full = false;
    shared->gist = finding_words(arena, &list, wording);
    shared->message = with_device_count(arena, shared->gist, list.count);
    strings_append(arena, &shared->in_full, &entry->in_full);

    /* On a shared line, "with it" would be ambiguous, so each member is named. */
    VECTOR_CLONE(arena, shared->details);
    FOR_EACH (const char *, detail, shared->details)
        if (*detail == shared->related)
            *detail = describe_related(arena, &line->first, line->first.item, entry->wording);
    if (entry->related)
        strings_add(arena, &shared->details,
                    describe_related(arena, finding, finding->item, entry->wording));
}

bool section_add_finding(Arena *arena, Section *section, const Finding *finding, Entry entry)
{
    enum { MAX_LINE_LENGTH = 900 }; /* Markdown cuts a cell that is much longer */
    /* A summary of image formats leaves out their uses. */
    Message list = finding_list_message(finding),
            summary =
                entry.wording.in_full && list ? MESSAGE_NONE : finding_summary_message(finding),
            message = summary ? summary : list;
    *VECTOR_PUSH(arena, section->entries) = entry;
    if (message == MESSAGE_NONE) {
        *VECTOR_PUSH(arena, section->condensed) = entry;
        return true;
    }
    SharedLine *line = map_get_or_add(arena, &section->shared_lines,
                                      shared_line_key(finding, &entry, message), sizeof *line);
    size_t length = summary ? 0 : strlen(finding->item) + strlen(", ");
    if (line->items.count == 0 || line->length + length > MAX_LINE_LENGTH) {
        *line = (SharedLine){section->condensed.count, .first = *finding};
        *VECTOR_PUSH(arena, section->condensed) = entry;
    }
    strings_add(arena, &line->items,
                entry.wording.is_plain ? display_extension(arena, finding->item) : finding->item);
    line->length += length;
    if (line->items.count == 1)
        return true;
    Entry *shared = &section->condensed.items[line->position];
    shared->name = name_entry(arena, finding, NULL);
    if (summary)
        join_summary(arena, shared, line, finding);
    else
        join_list(arena, shared, line, finding, &entry);
    return !summary;
}
