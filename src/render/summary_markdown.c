#include "render/summary.h"

#include "base/str.h"
#include "render/markdown.h"

static bool write_entry(Text *out, Arena *scratch, const Entry *entry)
{
    const char *cells[] = {entry->label, str_or(entry->subject, ""), entry->message,
                           strings_join(scratch, &entry->details, SIZE_MAX)};
    return markdown_table_row(out, cells, COUNT_OF(cells));
}

void outline_write_markdown(Text *out, const Summary *summary)
{
    static const char *const head[] = {"Result", "Device", "What", "Details"};
    Arena scratch = {0};
    markdown_heading(out, 3,
                     arena_printf(&scratch, "clreport %s: %s", summary->command,
                                  verdict_word(summary->verdict)));
    markdown_paragraph(out, arena_printf(&scratch, "%s: %s", summary->title, summary->conclusion));
    if (summary->entries.count) {
        size_t written = 0;
        markdown_table_head(out, head, COUNT_OF(head));
        while (written < summary->entries.count &&
               write_entry(out, &scratch, &summary->entries.items[written]))
            written++;
        markdown_table_end(out, summary->entries.count - written);
    }
    Strings remarks = {0};
    for (size_t i = 0; i < summary->notes.count + summary->preamble.count; i++)
        strings_add(&scratch, &remarks,
                    i < summary->notes.count ? summary->notes.items[i]
                                             : summary->preamble.items[i - summary->notes.count]);
    markdown_list(out, &remarks);
    arena_free(&scratch);
}
