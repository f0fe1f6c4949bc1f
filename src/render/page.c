#include "render/page.h"

void page_add_section(Arena *arena, Page *page, Section section)
{
    if (section.rows.count)
        *VECTOR_PUSH(arena, page->sections) = section;
}

Section section_of_lines(Arena *arena, const char *heading, const char *column,
                         const Strings *lines)
{
    Section section = {.heading = heading, .columns = {column}};
    for (size_t i = 0; i < lines->count; i++)
        VECTOR_PUSH(arena, section.rows)->cells[0] = lines->items[i];
    return section;
}

size_t section_width(const Section *section)
{
    size_t width = 0;
    while (width < MOST_COLUMNS && section->columns[width])
        width++;
    return width;
}
