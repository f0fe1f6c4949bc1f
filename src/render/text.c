/* Plain text, in colour on a terminal. */
#include "base/str.h"
#include "render/renderer.h"

enum {
    LABEL_WIDTH = sizeof "improvement",
    DETAIL_INDENT = LABEL_WIDTH + 5,
    WIDEST_COLUMN = 56,
    HOSTS_NAMED = 4
};

static void write_entry(const Terminal *terminal, const Entry *entry)
{
    text_add(terminal->out, "  ");
    terminal_add(terminal, entry->tone, entry->label, LABEL_WIDTH);
    text_add_char(terminal->out, ' ');
    terminal_add(terminal, TONE_PLAIN, entry->message, 0);
    if (entry->rule) {
        text_add(terminal->out, "  [");
        terminal_add(terminal, TONE_FAINT, entry->rule, 0);
        text_add_char(terminal->out, ']');
    }
    text_add_char(terminal->out, '\n');
    for (size_t i = 0; i < entry->details.count; i++)
        terminal_line(terminal, DETAIL_INDENT, TONE_FAINT, entry->details.items[i]);
}

static void write_verdict(const Terminal *terminal, Verdict verdict, const char *conclusion)
{
    terminal_add(terminal, verdict_tone(verdict), verdict_word(verdict), 0);
    text_add_char(terminal->out, ':');
    terminal_line(terminal, 1, TONE_PLAIN, conclusion);
}

static void write_summary(const Terminal *terminal, const Summary *summary)
{
    Text *out = terminal->out;
    terminal_line(terminal, 0, TONE_STRONG, summary->title);
    for (size_t i = 0; i < summary->preamble.count; i++)
        terminal_line(terminal, 2, TONE_PLAIN, summary->preamble.items[i]);
    for (size_t i = 0; i < summary->legend.count; i++)
        terminal_line(terminal, 2, TONE_PLAIN, summary->legend.items[i]);
    const Entries *entries = entries_for_people(summary);
    FOR_EACH (const Entry, entry, *entries) {
        if (entry == entries->items || !str_equal(entry->subject, entry[-1].subject)) {
            text_add_char(out, '\n');
            terminal_line(terminal, 0, TONE_STRONG, str_or(entry->subject, "The machine"));
        }
        write_entry(terminal, entry);
    }
    text_add_char(out, '\n');
    for (size_t i = 0; i < summary->notes.count; i++)
        terminal_line(terminal, 0, TONE_PLAIN, summary->notes.items[i]);
    write_verdict(terminal, summary->verdict, summary->conclusion);
}

static void write_page_entry(const Terminal *terminal, Arena *scratch, const Entry *entry,
                             size_t most_hosts)
{
    Entry line = *entry;
    if (entry->subject)
        line.message = arena_printf(scratch, "%s: %s", entry->subject, entry->message);
    write_entry(terminal, &line);
    if (entry->hosts.count)
        terminal_line(terminal, DETAIL_INDENT, TONE_PLAIN,
                      name_hosts(scratch, &entry->hosts, most_hosts));
}

static void write_cell(const Terminal *terminal, const Section *section, const size_t *widths,
                       size_t column, Phrase cell)
{
    bool is_last = column + 1 == section->columns.count;
    text_add(terminal->out, "  ");
    terminal_add(terminal, cell.tone, cell.text, is_last ? 0 : widths[column]);
    if (is_last)
        text_add_char(terminal->out, '\n');
}

static void write_table(const Terminal *terminal, Arena *scratch, const Section *section)
{
    size_t count = section->columns.count, *widths = ARENA_ARRAY(scratch, size_t, count);
    size_t widest = section->is_grid ? 2 * WIDEST_COLUMN : WIDEST_COLUMN;
    for (size_t i = 0; i < count; i++) {
        widths[i] = terminal_width_of(section->columns.items[i]);
        FOR_EACH (const Row, row, section->rows) {
            size_t width = terminal_width_of(row->cells.items[i].text);
            widths[i] = MAX(widths[i], MIN(width, widest));
        }
    }
    for (size_t i = 0; count > 1 && i < count; i++)
        write_cell(terminal, section, widths, i, (Phrase){section->columns.items[i], TONE_FAINT});
    FOR_EACH (const Row, row, section->rows)
        for (size_t i = 0; i < count; i++)
            write_cell(terminal, section, widths, i, row->cells.items[i]);
}

static void write_section(const Terminal *terminal, const Section *section, size_t most_hosts)
{
    Arena scratch = {0};
    terminal_line(terminal, 0, TONE_STRONG, section->heading);
    if (section->lead)
        terminal_line(terminal, 2, TONE_FAINT, section->lead);
    FOR_EACH (const Entry, entry, section->entries)
        write_page_entry(terminal, &scratch, entry, most_hosts);
    write_table(terminal, &scratch, section);
    text_add_char(terminal->out, '\n');
    arena_free(&scratch);
}

static void write_page(const Terminal *terminal, const Page *page)
{
    FOR_EACH (const Section, section, page->sections)
        if (!section->timeline.lanes.count)
            write_section(terminal, section, page->names_every_host ? SIZE_MAX : HOSTS_NAMED);
    if (page->dates)
        terminal_line(terminal, 0, TONE_PLAIN, page->dates);
    if (page->is_gate)
        write_verdict(terminal, page->verdict, page->conclusion);
    else
        terminal_line(terminal, 0, TONE_PLAIN, page->conclusion);
}

const Renderer text_renderer = {.summary = write_summary, .page = write_page};
