#include "render/page.h"

#include "render/summary.h"

enum { WIDEST_COLUMN = 56 };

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

void page_write_text(const Terminal *terminal, const Page *page)
{
    FOR_EACH (const Section, section, page->sections)
        write_section(terminal, section);
    write_verdict(terminal, page->verdict, page->conclusion);
}
