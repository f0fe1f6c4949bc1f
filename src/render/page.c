/* Builds the parts of a page. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/display.h"
#include "os/clock.h"
#include "render/internal.h"

const char *verdict_word(Verdict verdict)
{
    static const char *const words[] = {
        [VERDICT_PASSED] = "PASS", [VERDICT_FAILED] = "FAIL", [VERDICT_INCOMPLETE] = "INCOMPLETE"};
    return words[verdict];
}

Tone verdict_tone(Verdict verdict)
{
    return verdict == VERDICT_PASSED   ? TONE_GOOD
           : verdict == VERDICT_FAILED ? TONE_BAD
                                       : TONE_WARNING;
}

void page_add_section(Arena *arena, Page *page, Section section)
{
    if (section.entries.count || section.rows.count || section.timeline.lanes.count)
        *VECTOR_PUSH(arena, page->sections) = section;
}

Section section_of_table(Arena *arena, const char *heading, const char *const *columns)
{
    Section section = {.heading = heading};
    for (; *columns; columns++)
        strings_add(arena, &section.columns, *columns);
    return section;
}

Row *section_add_row(Arena *arena, Section *section, const char *const *cells)
{
    Row *row = VECTOR_PUSH(arena, section->rows);
    for (; *cells; cells++)
        VECTOR_PUSH(arena, row->cells)->text = *cells;
    return row;
}

Section section_of_lines(Arena *arena, const char *heading, const char *column,
                         const Strings *lines)
{
    Section section = section_of_table(arena, heading, STRING_LIST(column));
    for (size_t i = 0; i < lines->count; i++)
        section_add_row(arena, &section, STRING_LIST(lines->items[i]));
    return section;
}

void add_limited_lines(Arena *arena, Strings *details, const Strings *lines, size_t limit)
{
    for (size_t i = 0; i < MIN(lines->count, limit); i++)
        strings_add(arena, details, lines->items[i]);
    if (lines->count > limit)
        strings_add(arena, details,
                    arena_printf(arena, "and %zu more (shown by --all)", lines->count - limit));
}

const char *name_hosts(Arena *arena, const Strings *hosts, size_t limit)
{
    const char *names = strings_join(arena, hosts, limit);
    return hosts->count == 1 ? arena_printf(arena, "on %s", names)
                             : arena_printf(arena, "on %zu hosts: %s", hosts->count, names);
}

const char *describe_time(Arena *arena, int64_t seconds, TimePrecision precision)
{
    char *text =
        arena_printf(arena, "%.*s", (int)precision, str_or(timestamp_format(arena, seconds), ""));
    if (strlen(text) > TO_DAY)
        text[TO_DAY] = ' ';
    return text;
}

const Entries *section_shown_entries(const Section *section)
{
    return section->condensed.count ? &section->condensed : &section->entries;
}

Entries page_test_cases(Arena *arena, const Page *page)
{
    enum { MAX_HOSTS = 20 };
    Entries cases = {0};
    FOR_EACH (const Section, section, page->sections) {
        FOR_EACH (const Entry, entry, section->entries) {
            Entry *added = VECTOR_PUSH(arena, cases);
            *added = *entry;
            added->name = str_or(entry->name, entry->label);
            VECTOR_CLONE(arena, added->details);
            if (entry->hosts.count)
                strings_add(arena, &added->details, name_hosts(arena, &entry->hosts, MAX_HOSTS));
        }
    }
    return cases;
}

static const char *describe_part(Arena *arena, const Part *part)
{
    if (part->device)
        return arena_printf(arena, "%s [%s]", part->device, part->platform);
    return part->platform ? arena_printf(arena, "platform %s", part->platform) : NULL;
}

/* "with it: " and what else changed for the same cause, or NULL. */
static const char *describe_related(Arena *arena, const Finding *finding, const char *it,
                                    bool in_full)
{
    enum { MAX_NAMED = 8 };
    Strings names = finding_related_names(arena, finding);
    if (names.count == 0 || (finding->direction != DIRECTION_WORSE && !in_full))
        return NULL;
    FOR_EACH (const char *, name, names)
        FOR_EACH (const Finding, limit, finding->derived)
            if (str_equal(*name, limit->property->key))
                *name = arena_printf(arena, "%s (%s)", *name,
                                     display_number(arena, limit->property, limit->after->number));
    return arena_printf(arena, "with %s: %s", it,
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

Entry entry_of_finding(Arena *arena, const Finding *finding, const Policy *policy, bool in_full)
{
    static const Tone tones[SEVERITY_COUNT] = {
        [SEVERITY_REGRESSION] = TONE_BAD,
        [SEVERITY_WARNING] = TONE_WARNING,
        [SEVERITY_IMPROVEMENT] = TONE_GOOD,
        [SEVERITY_INFO] = TONE_FAINT,
    };
    const Acceptance *acceptance = finding->accepted_by;
    const char *key = finding_property_key(arena, finding),
               *severity = severity_names[finding->severity];
    Entry entry = {
        .label = acceptance ? "accepted" : severity,
        .tone = acceptance ? TONE_FAINT : tones[finding->severity],
        .fails = policy_fails(policy, finding),
        .is_accepted = acceptance,
        .is_in_full = in_full,
        .subject = describe_part(arena, finding->part),
        .name = arena_printf(arena, "%s%s%s%s%s", rule_names[finding->rule], key ? " " : "",
                             str_or(key, ""), finding->item ? " " : "", str_or(finding->item, "")),
        .rule = rule_names[finding->rule],
        .message =
            with_device_count(arena, finding_message(arena, finding, in_full), finding->count),
        .related = describe_related(arena, finding, "it", in_full),
    };
    add_detail(arena, &entry, "cause: ", finding_cause(arena, finding));
    add_detail(arena, &entry, "remedy: ", finding->cause.remedy);
    add_detail(arena, &entry, "", entry.related);
    add_detail(arena, &entry, "", finding_refusal(arena, finding));
    if (acceptance)
        strings_add(arena, &entry.details,
                    arena_printf(arena, "%s accepted%s%s: %s", severity,
                                 acceptance->expires ? " until " : "",
                                 str_or(acceptance->expires, ""), acceptance->reason));
    return entry;
}

/* A line of `condensed` that further members can join. */
typedef struct {
    size_t position, length;
    Finding first;
    Strings items;
} SharedLine;

/* Members share a line if their entries differ only in the member and its related names. */
static Key shared_line_key(const Finding *finding, const Entry *entry)
{
    uint64_t rest = strings_hash(hash_number(finding->rule, finding->count), &entry->hosts);
    rest = strings_hash(hash_number(rest + finding->severity, finding_list_message(finding)),
                        &finding->names);
    FOR_EACH (const char *, detail, entry->details)
        rest = *detail == entry->related ? rest : hash_string(rest, *detail);
    return (Key){{rest, (uintptr_t)finding->property}, {entry->subject}};
}

static void join_line(Arena *arena, Entry *shared, const SharedLine *line, const Finding *finding,
                      const Entry *entry)
{
    Finding list = line->first;
    list.message = finding_list_message(finding);
    list.item = strings_join_with(arena, &line->items, ", ");
    shared->message = with_device_count(arena, finding_message(arena, &list, false), list.count);

    /* On a shared line, "with it" would be ambiguous, so each member is named. */
    VECTOR_CLONE(arena, shared->details);
    FOR_EACH (const char *, detail, shared->details)
        if (*detail == shared->related)
            *detail = describe_related(arena, &line->first, line->first.item, entry->is_in_full);
    if (entry->related)
        strings_add(arena, &shared->details,
                    describe_related(arena, finding, finding->item, entry->is_in_full));
}

void section_add_finding(Arena *arena, Section *section, const Finding *finding, Entry entry)
{
    enum { MAX_LINE_LENGTH = 900 }; /* Markdown cuts a cell that is much longer */
    *VECTOR_PUSH(arena, section->entries) = entry;
    if (finding_list_message(finding) == MESSAGE_NONE) {
        *VECTOR_PUSH(arena, section->condensed) = entry;
        return;
    }
    SharedLine *line = map_get_or_add(arena, &section->shared_lines,
                                      shared_line_key(finding, &entry), sizeof *line);
    size_t length = strlen(finding->item) + strlen(", ");
    if (line->items.count == 0 || line->length + length > MAX_LINE_LENGTH) {
        *line = (SharedLine){section->condensed.count, .first = *finding};
        *VECTOR_PUSH(arena, section->condensed) = entry;
    }
    strings_add(arena, &line->items, finding->item);
    line->length += length;
    if (line->items.count > 1)
        join_line(arena, &section->condensed.items[line->position], line, finding, &entry);
}

void note_unused_acceptances(Arena *arena, Strings *notes, const Policy *policy)
{
    FOR_EACH (const Acceptance, acceptance, policy->acceptances) {
        if (acceptance->has_expired)
            strings_add(
                arena, notes,
                arena_printf(arena,
                             "Expired acceptance in line %u of the policy, last valid on %s: %s",
                             acceptance->line, acceptance->expires, acceptance->reason));
        else if (!acceptance->was_used)
            strings_add(arena, notes,
                        arena_printf(arena, "Unused acceptance in line %u of the policy: %s",
                                     acceptance->line, acceptance->reason));
    }
}

void note_gaps(Arena *arena, Strings *notes, const char *lead, const Gaps *gaps, size_t limit)
{
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++)
        if (gaps->of[kind].is_present)
            strings_add(
                arena, notes,
                arena_printf(arena, "%s, as %s", lead, gap_describe(arena, gaps, kind, limit)));
}

const char *why_incomplete(Arena *arena, Verdict verdict, const Gaps *gaps)
{
    const GapInfo *gap = gaps_find(gaps, EFFECT_BAD_INPUT);
    if (!gap)
        gap = gaps_find(gaps, EFFECT_CANNOT_TELL);
    return verdict == VERDICT_INCOMPLETE && gap ? arena_printf(arena, "; %s", gap->words) : "";
}

Section section_of_gaps(Arena *arena, const Gaps *gaps)
{
    enum { MAX_ITEMS_NAMED = 4 };
    Section section = {.heading = "Not compared"};
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &gaps->of[kind];
        const GapInfo *info = &gap_table[kind];
        size_t entries = info->has_sentence_items ? gap->items.count : gap->is_present;
        bool is_note = info->effect == EFFECT_NONE;
        for (size_t i = 0; i < entries; i++)
            *VECTOR_PUSH(arena, section.entries) = (Entry){
                is_note ? "note" : "no pass", is_note ? TONE_FAINT : TONE_WARNING,
                .message = info->has_sentence_items
                               ? arena_printf(arena, "%s: %s", info->words, gap->items.items[i])
                               : gap_describe(arena, gaps, kind, MAX_ITEMS_NAMED),
                .hosts = gap->hosts};
    }
    return section;
}
