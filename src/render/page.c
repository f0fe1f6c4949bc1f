/* Builds the parts of a page. */
#include "base/str.h"
#include "model/display.h"
#include "render/internal.h"

const Entries *entries_for_people(const Summary *summary)
{
    return summary->digest.count ? &summary->digest : &summary->entries;
}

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
    Section section = section_of_table(arena, heading, WORDS(column));
    for (size_t i = 0; i < lines->count; i++)
        section_add_row(arena, &section, WORDS(lines->items[i]));
    return section;
}

const char *name_hosts(Arena *arena, const Strings *hosts, size_t limit)
{
    const char *names = strings_join(arena, hosts, limit);
    return hosts->count == 1 ? arena_printf(arena, "on %s", names)
                             : arena_printf(arena, "on %zu hosts: %s", hosts->count, names);
}

enum { MAX_NAMED = 8 };

static const char *subject_of(Arena *arena, const Finding *finding)
{
    if (finding->device)
        return arena_printf(arena, "%s [%s]", finding->device, finding->platform);
    return finding->platform ? arena_printf(arena, "platform %s", finding->platform) : NULL;
}

/* The company of an improvement is left to the JSON. */
const char *company_of(Arena *arena, const Finding *finding)
{
    Strings company = finding_related_names(arena, finding);
    FOR_EACH (const char *, name, company)
        FOR_EACH (const Finding, derived_limit, finding->derived)
            if (str_equal(*name, derived_limit->property->key))
                *name = arena_printf(
                    arena, "%s (%s)", *name,
                    display_number(arena, derived_limit->property, derived_limit->after->number));
    return company.count && finding->direction == DIRECTION_WORSE
               ? strings_join(arena, &company, MAX_NAMED)
               : NULL;
}

Entry entry_of_finding(Arena *arena, const Finding *finding, const Policy *policy)
{
    static const Tone tones[SEVERITY_COUNT] = {
        [SEVERITY_REGRESSION] = TONE_BAD,
        [SEVERITY_WARNING] = TONE_WARNING,
        [SEVERITY_IMPROVEMENT] = TONE_GOOD,
        [SEVERITY_INFO] = TONE_FAINT,
    };
    const char *key = finding_key(arena, finding);
    Entry entry = {
        .label = severity_names[finding->severity],
        .tone = tones[finding->severity],
        .fails = policy_fails(policy, finding),
        .subject = subject_of(arena, finding),
        .name = arena_printf(arena, "%s%s%s%s%s", rule_names[finding->rule], key ? " " : "",
                             str_or(key, ""), finding->item ? " " : "", str_or(finding->item, "")),
        .rule = rule_names[finding->rule],
        .message = finding->count > 1
                       ? arena_printf(arena, "%s (%zu devices)", finding->message, finding->count)
                       : finding->message,
    };
    if (finding->cause)
        strings_add(arena, &entry.details, arena_printf(arena, "cause: %s", finding->cause));
    if (finding->remedy)
        strings_add(arena, &entry.details, arena_printf(arena, "remedy: %s", finding->remedy));
    const char *company = company_of(arena, finding);
    if (company)
        strings_add(arena, &entry.details, arena_printf(arena, "with it: %s", company));
    if (finding->beyond)
        strings_add(arena, &entry.details, finding->beyond);
    if (finding->accepted_because) {
        entry.is_accepted = true;
        entry.label = "accepted";
        entry.tone = TONE_FAINT;
        strings_add(arena, &entry.details,
                    arena_printf(arena, "%s accepted%s%s: %s", severity_names[finding->severity],
                                 finding->accepted_until ? " until " : "",
                                 str_or(finding->accepted_until, ""), finding->accepted_because));
    }
    return entry;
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
    enum { ITEMS_NAMED = 4 };
    Section section = {.heading = "Not compared"};
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &gaps->of[kind];
        const GapInfo *about = &gap_table[kind];
        size_t entries = about->has_sentence_items ? gap->items.count : gap->is_present;
        bool is_note = about->effect == EFFECT_NONE;
        for (size_t i = 0; i < entries; i++)
            *VECTOR_PUSH(arena, section.entries) = (Entry){
                is_note ? "note" : "no pass", is_note ? TONE_FAINT : TONE_WARNING,
                .message = about->has_sentence_items
                               ? arena_printf(arena, "%s: %s", about->words, gap->items.items[i])
                               : gap_describe(arena, gaps, kind, ITEMS_NAMED),
                .hosts = gap->hosts};
    }
    return section;
}
