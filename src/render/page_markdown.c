#include "render/page.h"

#include "render/markdown.h"
#include "render/summary.h"

/* So that one long section leaves room for the others. */
enum { MOST_ROWS = 100 };

void page_write_markdown(Text *out, const Page *page)
{
    text_printf(out, "### clreport fleet: %s\n\n", verdict_word(page->verdict));
    markdown_paragraph(out, page->conclusion);
    FOR_EACH (const Section, section, page->sections) {
        size_t width = section_width(section), written = 0;
        markdown_heading(out, 4, section->heading);
        markdown_table_head(out, section->columns, width);
        while (written < SMALLER(section->rows.count, MOST_ROWS) &&
               markdown_table_row(out, section->rows.items[written].cells, width))
            written++;
        markdown_table_end(out, section->rows.count - written);
    }
}
