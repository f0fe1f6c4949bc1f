/* Markdown that stays small enough for a pull-request comment (65,536 characters), and so for a
 * step summary too. */
#include "base/str.h"
#include "render/internal.h"

/* Tables stop early, to leave room for the headings and notes that follow a table. */
enum { MAX_TABLE_BYTES = 48000, MAX_BYTES = 56000 };

static void write_paragraph(Text *out, const char *text)
{
    markdown_add(out, text);
    text_add(out, "\n\n");
}

static void write_heading(Text *out, size_t level, const char *text)
{
    text_add_repeated(out, '#', level);
    text_add_char(out, ' ');
    write_paragraph(out, text);
}

static void write_item(Text *out, const char *text)
{
    text_add(out, "- ");
    markdown_add(out, text);
    text_add_char(out, '\n');
}

static void write_list(Text *out, const Strings *items)
{
    enum { MAX_ITEMS = 20 };
    size_t written = 0;
    for (; written < MIN(items->count, MAX_ITEMS) && out->length < MAX_BYTES; written++)
        write_item(out, items->items[written]);
    if (written < items->count)
        text_printf(out, "- and %zu more\n", items->count - written);
    if (items->count)
        text_add_char(out, '\n');
}

static void write_row(Text *out, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_add(out, "| ");
        markdown_add(out, cells[i]);
        text_add_char(out, ' ');
    }
    text_add(out, "|\n");
}

static void write_table_head(Text *out, const char *const *cells, size_t count)
{
    write_row(out, cells, count);
    for (size_t i = 0; i < count; i++)
        text_add(out, "|---");
    text_add(out, "|\n");
}

static bool write_row_if_it_fits(Text *out, const char *const *cells, size_t count)
{
    size_t before = out->length;
    write_row(out, cells, count);
    if (out->length <= MAX_TABLE_BYTES)
        return true;
    text_truncate(out, before);
    return false;
}

static void end_table(Text *out, size_t left_out)
{
    text_add_char(out, '\n');
    if (left_out)
        text_printf(out, "%zu more did not fit; the JSON output has them all.\n\n", left_out);
}

static void write_entry(Text *table, Arena *scratch, const Entry *entry)
{
    static const char *const head[] = {"Result", "What", "Details", "Rule"};
    const char *cells[] = {entry->label, entry->message,
                           strings_join_with(scratch, &entry->details, "; "), entry->rule};
    size_t width = COUNT_OF(cells) - !entry->rule;
    if (table->length == 0) {
        write_heading(table, 4, str_or(entry->subject, "The machine"));
        write_table_head(table, head, width);
    }
    write_row(table, cells, width);
}

/* When space runs out, the worst entries are kept, whichever table they are in. */
static void write_by_subject(Text *out, Arena *scratch, const Entries *entries)
{
    VECTOR(Text) tables = {0}; /* one for each subject, so that it is named once */
    Map index = {0};
    size_t written = 0;
    for (size_t length = out->length; written < entries->count; written++) {
        const Entry *entry = &entries->items[written];
        Text *table = VECTOR_GET_OR_ADD(scratch, tables, &index,
                                        (Key){{entry->rule != NULL}, {entry->subject}});
        size_t before = table->length;
        write_entry(table, scratch, entry);
        length += table->length - before + 1;
        if (length > MAX_TABLE_BYTES) {
            text_truncate(table, before);
            break;
        }
    }
    FOR_EACH (Text, table, tables) {
        text_add_bytes(out, table->data, table->length);
        end_table(out, table == &tables.items[tables.count - 1] ? entries->count - written : 0);
        text_free(table);
    }
}

/* One long section of a page must leave room for the others. */
enum { MAX_ROWS = 100 };

static void write_entries(Text *out, Arena *scratch, const Section *section)
{
    enum { MAX_HOSTS_NAMED = 8 };
    static const char *const head[] = {"Result", "Device", "What", "Details", "Where", "Rule"};
    const Entries *entries = section_shown_entries(section);
    size_t written = 0;
    write_table_head(out, head, COUNT_OF(head));
    for (; written < MIN(entries->count, MAX_ROWS); written++) {
        const Entry *entry = &entries->items[written];
        const char *cells[] = {
            entry->label,
            str_or(entry->subject, ""),
            entry->message,
            strings_join_with(scratch, &entry->details, "; "),
            entry->hosts.count ? name_hosts(scratch, &entry->hosts, MAX_HOSTS_NAMED) : "",
            str_or(entry->rule, "")};
        if (!write_row_if_it_fits(out, cells, COUNT_OF(cells)))
            break;
    }
    end_table(out, entries->count - written);
}

static void write_table(Text *out, Arena *scratch, const Section *section)
{
    size_t width = section->columns.count, written = 0;
    size_t limit = section->is_grid || section->has_every_row ? SIZE_MAX : MAX_ROWS;
    const char **cells = ARENA_ARRAY(scratch, const char *, width);
    write_table_head(out, section->columns.items, width);
    for (; written < MIN(section->rows.count, limit); written++) {
        for (size_t i = 0; i < width; i++)
            cells[i] = section->rows.items[written].cells.items[i].text;
        if (!write_row_if_it_fits(out, cells, width))
            break;
    }
    end_table(out, section->rows.count - written);
}

static void write_sentences(Text *out, const Section *section)
{
    size_t written = 0;
    for (; written < section->rows.count && out->length < MAX_TABLE_BYTES; written++)
        write_item(out, section->rows.items[written].cells.items->text);
    end_table(out, section->rows.count - written);
}

static void write_section(Text *out, Arena *scratch, const Section *section)
{
    if (!section->heading) {
        write_by_subject(out, scratch, section_shown_entries(section));
        return;
    }
    write_heading(out, 4, section->heading);
    if (section->lead)
        write_paragraph(out, section->lead);
    if (section->entries.count)
        write_entries(out, scratch, section);
    else if (section->is_list)
        write_sentences(out, section);
    else
        write_table(out, scratch, section);
}

static void write_page(const Terminal *terminal, const Page *page)
{
    Text *out = terminal->out;
    Arena scratch = {0};
    text_printf(out, "### clreport %s%s%s\n\n", page->command, page->has_verdict ? ": " : "",
                page->has_verdict ? verdict_word(page->verdict) : "");
    write_list(out, &page->short_legend);
    write_paragraph(out, page->title
                             ? arena_printf(&scratch, "%s: %s", page->title, page->conclusion)
                             : page->conclusion);
    if (page->dates)
        write_paragraph(out, page->dates);
    FOR_EACH (const Section, section, page->sections)
        write_section(out, &scratch, section);

    Strings remarks = {0};
    strings_append(&scratch, &remarks, &page->notes);
    strings_append(&scratch, &remarks, &page->preamble);
    write_list(out, &remarks);
    arena_free(&scratch);
}

const Renderer markdown_renderer = {.page = write_page};
