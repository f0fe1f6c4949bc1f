/* Builds the parts of a page. */
#include <string.h>

#include "base/str.h"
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

Entries page_test_cases(Arena *arena, const Page *page, EntryChoice choice)
{
    enum { MAX_HOSTS = 20 };
    Entries cases = page->cases;
    VECTOR_CLONE(arena, cases);
    FOR_EACH (const Section, section, page->sections) {
        const Entries *entries =
            choice == EVERY_ENTRY ? &section->entries : section_shown_entries(section);
        FOR_EACH (const Entry, entry, *entries) {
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

const char *describe_period(Arena *arena, Period period)
{
    if (!period.dated)
        return "at unknown times";
    const char *from = describe_time(arena, period.first, TO_MINUTE),
               *to = describe_time(arena, period.last, TO_MINUTE);
    const char *rest =
        period.undated ? arena_printf(arena, ", and %zu at an unknown time", period.undated) : "";
    return str_equal(from, to) ? arena_printf(arena, "at %s UTC%s", to, rest)
                               : arena_printf(arena, "from %s to %s UTC%s", from, to, rest);
}
