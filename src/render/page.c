#include "render/page.h"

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
