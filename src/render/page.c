/* Builds the parts of a page. */
#include "base/str.h"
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
    if (section.entries.count || section.rows.count || section.charts.count || section.host_view)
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

void page_add_host_grid(Arena *arena, Page *page)
{
    if (page->hosts.count > 1)
        page_add_section(
            arena, page,
            (Section){"All hosts",
                      "Each name or square is one host, under the gravest thing that was found on "
                      "it. It links to the findings of that host, which are listed with its name.",
                      .host_view = HOST_VIEW_GRID});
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

Entry plain_entry_of_gap(Arena *arena, const Gaps *gaps, GapKind kind)
{
    enum { MAX_ITEMS_IN_MESSAGE = 4 };
    const Gap *gap = &gaps->of[kind];
    const GapInfo *info = &gap_table[kind];
    const char *words = capitalise(arena, str_or(info->plain_words, info->words));
    Entry entry = {"Note", TONE_FAINT, .message = words, .hosts = gap->hosts};
    if (info->has_sentence_items)
        entry.details = gap->items;
    else if (gap->items.count > MAX_ITEMS_IN_MESSAGE)
        entry.in_full = gap->items;
    if (gap->items.count && !info->has_sentence_items)
        entry.message = arena_printf(arena, "%s: %s", words,
                                     strings_join(arena, &gap->items, MAX_ITEMS_IN_MESSAGE));
    if (info->effect != EFFECT_NONE)
        entry_set_health(&entry, HEALTH_UNCERTAIN);
    return entry;
}

static void add_gap(Arena *arena, Section *section, const Gaps *gaps, GapKind kind)
{
    enum { MAX_ITEMS_NAMED = 4 };
    const Gap *gap = &gaps->of[kind];
    const GapInfo *info = &gap_table[kind];
    bool is_note = info->effect == EFFECT_NONE;
    for (size_t i = 0; i < (info->has_sentence_items ? gap->items.count : 1); i++)
        *VECTOR_PUSH(arena, section->entries) =
            (Entry){is_note ? "note" : "no pass", is_note ? TONE_FAINT : TONE_WARNING,
                    .message = info->has_sentence_items
                                   ? arena_printf(arena, "%s: %s", info->words, gap->items.items[i])
                                   : gap_describe(arena, gaps, kind, MAX_ITEMS_NAMED),
                    .hosts = gap->hosts};
}

Section section_of_gaps(Arena *arena, const Gaps *gaps, Audience audience)
{
    Section section = {.heading = audience == FOR_RECIPIENT ? "Not checked" : "Not compared"};
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        if (!gaps->of[kind].is_present)
            continue;
        if (audience == FOR_RECIPIENT)
            *VECTOR_PUSH(arena, section.entries) = plain_entry_of_gap(arena, gaps, kind);
        else
            add_gap(arena, &section, gaps, kind);
    }
    return section;
}

void page_date_by_report(Arena *arena, Page *page, const Report *report)
{
    period_add_report(&page->period, report);
    page->dates = describe_report_times(arena, page->period);
}

void entry_note_last_report(Arena *arena, Entry *entry, const Host *host)
{
    const char *day = describe_time_for(arena, FOR_RECIPIENT, host_latest(host)->seconds, TO_DAY);
    entry_note_host(arena, entry, host->name, arena_printf(arena, "last report on %s", day));
}

Section section_of_silent_hosts(Arena *arena, Page *page, const Hosts *hosts, int64_t now)
{
    Section section = {"Not reporting", .lead = "What the page says of these hosts is from their "
                                                "last reports, and may be out of date."};
    Map positions = {0};
    Period all = {0};
    FOR_EACH (const Host *const, host, *hosts) {
        const Record *latest = host_latest(*host);
        Period last = {0};
        period_add(&last, latest);
        period_add(&all, latest);
        const char *message =
            arena_printf(arena, "No report for %s", describe_age(arena, last, now));
        Entry *entry = VECTOR_GET_OR_ADD(arena, section.entries, &positions, text_key(message));
        entry->message = message;
        entry->gist = "No recent report";
        entry_set_health(entry, HEALTH_SILENT);
        if (entry->hosts.count == 0)
            entry_explain(
                arena, entry, "What to do",
                "See whether the host is up, and whether its reports are still gathered.");
        strings_add(arena, &entry->hosts, (*host)->name);
        entry_note_last_report(arena, entry, *host);
    }
    page->silence = all.dated ? describe_age(arena, all, now) : "some time";
    return section;
}

void graded_add(Arena *arena, GradedSections *sections, const Finding *finding, Entry entry)
{
    Section *section = entry.is_accepted                           ? &sections->accepted
                       : entry.health > HEALTH_WARNING             ? &sections->problems
                       : entry.health == HEALTH_WARNING            ? &sections->warnings
                       : finding->severity == SEVERITY_IMPROVEMENT ? &sections->gains
                                                                   : &sections->minor;
    section_add_finding(arena, section, finding, entry);
}

void page_add_graded(Arena *arena, Page *page, GradedSections sections)
{
    sections.problems.heading = "Problems";
    sections.warnings.heading = "Warnings";
    sections.gains.heading = "Improvements";
    sections.accepted.heading = "Known and accepted";
    sections.minor.heading = "Minor findings";
    sections.minor.prominence = PROMINENCE_BACKGROUND;
    const Section all[] = {sections.problems, sections.warnings, sections.gains, sections.accepted,
                           sections.minor};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        page_add_section(arena, page, all[i]);
}
