/* Plain text, in colour on a terminal. */
#include "base/str.h"
#include "render/renderer.h"

enum { LABEL_WIDTH = sizeof "improvement", WIDEST_COLUMN = 56 };

static void write_entry(const Terminal *terminal, const Entry *entry)
{
    text_add(terminal->out, "  ");
    terminal_add(terminal, entry->tone, entry->label, LABEL_WIDTH);
    terminal_line(terminal, 1, TONE_PLAIN, entry->message);
    for (size_t i = 0; i < entry->details.count; i++)
        terminal_line(terminal, LABEL_WIDTH + 5, TONE_FAINT, entry->details.items[i]);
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
    FOR_EACH (const Entry, entry, summary->entries) {
        if (entry == summary->entries.items || !str_equal(entry->subject, entry[-1].subject)) {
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

static void write_row(const Terminal *terminal, const char *const *cells, const size_t *widths,
                      size_t count, Tone first, Tone rest)
{
    for (size_t i = 0; i < count; i++) {
        text_add(terminal->out, "  ");
        terminal_add(terminal, i ? rest : first, cells[i], i + 1 < count ? widths[i] : 0);
    }
    text_add_char(terminal->out, '\n');
}

static void write_section(const Terminal *terminal, const Section *section)
{
    size_t count = section_width(section), widths[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < count; i++) {
        widths[i] = terminal_width_of(section->columns[i]);
        FOR_EACH (const Row, row, section->rows) {
            size_t width = terminal_width_of(row->cells[i]);
            widths[i] = width > widths[i] ? SMALLER(width, WIDEST_COLUMN) : widths[i];
        }
    }
    terminal_line(terminal, 0, TONE_STRONG, section->heading);
    if (count > 1)
        write_row(terminal, section->columns, widths, count, TONE_FAINT, TONE_FAINT);
    FOR_EACH (const Row, row, section->rows)
        write_row(terminal, row->cells, widths, count, row->tone, TONE_PLAIN);
    text_add_char(terminal->out, '\n');
}

static void write_page(const Terminal *terminal, const Page *page)
{
    FOR_EACH (const Section, section, page->sections)
        write_section(terminal, section);
    write_verdict(terminal, page->verdict, page->conclusion);
}

const Renderer text_renderer = {.summary = write_summary, .page = write_page};
