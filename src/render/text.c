/* Plain text, in colour on a terminal. */
#include "base/str.h"
#include "render/internal.h"

size_t terminal_width_of(const char *untrusted)
{
    Text visible = visible_text(untrusted, SIZE_MAX);
    size_t width = 0;
    for (const char *at = visible.data; *at; width++)
        utf8_next(&at);
    text_free(&visible);
    return width;
}

/* Adds untrusted text, and pads it with spaces to `width` characters. */
static void terminal_add(const Terminal *terminal, Tone tone, const char *untrusted, size_t width)
{
    static const char *const codes[] = {
        [TONE_STRONG] = "1", [TONE_BAD] = "1;31", [TONE_WARNING] = "1;33",
        [TONE_GOOD] = "32",  [TONE_FAINT] = "2",
    };
    bool is_coloured = terminal->has_colour && tone != TONE_PLAIN;
    if (is_coloured)
        text_printf(terminal->out, "\033[%sm", codes[tone]);
    utf8_add_visible(terminal->out, untrusted);
    if (is_coloured)
        text_add(terminal->out, "\033[0m");
    size_t used = width ? terminal_width_of(untrusted) : 0;
    text_add_repeated(terminal->out, ' ', width > used ? width - used : 0);
}

void terminal_line(const Terminal *terminal, size_t indent, Tone tone, const char *untrusted)
{
    text_add_repeated(terminal->out, ' ', indent);
    terminal_add(terminal, tone, untrusted, 0);
    text_add_char(terminal->out, '\n');
}

void terminal_field(const Terminal *terminal, size_t width, const char *label,
                    const char *untrusted)
{
    text_add(terminal->out, "  ");
    terminal_add(terminal, TONE_FAINT, label, width);
    terminal_line(terminal, 1, TONE_PLAIN, untrusted);
}

enum {
    LABEL_WIDTH = sizeof "improvement",
    DETAIL_INDENT = LABEL_WIDTH + 5,
    MAX_COLUMN_WIDTH = 56,
    MAX_HOSTS_NAMED = 4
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

static void write_cell(const Terminal *terminal, Phrase cell, size_t width, bool is_last)
{
    text_add(terminal->out, "  ");
    terminal_add(terminal, cell.tone, cell.text, is_last ? 0 : width);
    if (is_last)
        text_add_char(terminal->out, '\n');
}

static void write_table(const Terminal *terminal, Arena *scratch, const Section *section)
{
    size_t count = section->columns.count, *widths = ARENA_ARRAY(scratch, size_t, count);
    size_t max_width = section->is_grid ? 2 * MAX_COLUMN_WIDTH : MAX_COLUMN_WIDTH;
    for (size_t i = 0; i < count; i++) {
        widths[i] = terminal_width_of(section->columns.items[i]);
        FOR_EACH (const Row, row, section->rows) {
            size_t width = terminal_width_of(row->cells.items[i].text);
            widths[i] = MAX(widths[i], MIN(width, max_width));
        }
    }
    for (size_t i = 0; count > 1 && i < count; i++)
        write_cell(terminal, (Phrase){section->columns.items[i], .tone = TONE_FAINT}, widths[i],
                   i + 1 == count);
    FOR_EACH (const Row, row, section->rows) {
        /* An empty last cell would leave blanks at the end of the line. */
        size_t used = count - (count > 1 && !*row->cells.items[count - 1].text);
        for (size_t i = 0; i < used; i++)
            write_cell(terminal, row->cells.items[i], widths[i], i + 1 == used);
    }
}

static void write_lines(const Terminal *terminal, size_t indent, const Strings *lines)
{
    FOR_EACH (const char *, line, *lines)
        terminal_line(terminal, indent, TONE_PLAIN, *line);
}

static void write_entries(const Terminal *terminal, Arena *scratch, const Section *section,
                          size_t max_hosts)
{
    const Entries *entries = section_shown_entries(section);
    FOR_EACH (const Entry, entry, *entries) {
        Entry line = *entry;
        bool is_first = entry == entries->items;
        if (section->heading && entry->subject) {
            line.message = arena_printf(scratch, "%s: %s", entry->subject, entry->message);
        } else if (!section->heading &&
                   (is_first || !str_equal(entry->subject, entry[-1].subject))) {
            text_add(terminal->out, is_first ? "" : "\n");
            terminal_line(terminal, 0, TONE_STRONG, str_or(entry->subject, "The machine"));
        }
        write_entry(terminal, &line);
        if (entry->hosts.count)
            terminal_line(terminal, DETAIL_INDENT, TONE_PLAIN,
                          name_hosts(scratch, &entry->hosts, max_hosts));
    }
}

static void write_section(const Terminal *terminal, const Section *section, size_t max_hosts)
{
    Arena scratch = {0};
    if (section->heading)
        terminal_line(terminal, 0, TONE_STRONG, section->heading);
    if (section->lead)
        terminal_line(terminal, 2, TONE_FAINT, section->lead);
    write_entries(terminal, &scratch, section, max_hosts);
    write_table(terminal, &scratch, section);
    text_add_char(terminal->out, '\n');
    arena_free(&scratch);
}

static void write_brief_section(const Terminal *terminal, const Section *section)
{
    Arena scratch = {0};
    FOR_EACH (const Entry, entry, *section_shown_entries(section)) {
        Text words = {0};
        if (entry->subject)
            text_printf(&words, "%s: ", entry->subject);
        text_printf(&words, "%s; %s", entry->message,
                    name_hosts(&scratch, &entry->hosts, MAX_HOSTS_NAMED));
        if (entry->details.count)
            text_printf(&words, "; %s", entry->details.items[0]);
        write_entry(terminal, &(Entry){entry->label, entry->tone, .rule = entry->rule,
                                       .message = text_finish(&words, &scratch)});
    }
    arena_free(&scratch);
}

static void write_page(const Terminal *terminal, const Page *page)
{
    if (page->title) {
        terminal_line(terminal, 0, TONE_STRONG, page->title);
        write_lines(terminal, 2, &page->preamble);
        write_lines(terminal, 2, &page->legend);
        text_add_char(terminal->out, '\n');
    }
    FOR_EACH (const Section, section, page->sections) {
        Prominence prominence = page->is_brief ? section->prominence : PROMINENCE_FULL;
        if (prominence == PROMINENCE_BRIEF)
            write_brief_section(terminal, section);
        else if (prominence == PROMINENCE_FULL)
            write_section(terminal, section, page->names_every_host ? SIZE_MAX : MAX_HOSTS_NAMED);
    }
    if (!page->is_brief)
        write_lines(terminal, 0, &page->notes);
    if (page->dates && !page->is_brief)
        terminal_line(terminal, 0, TONE_PLAIN, page->dates);
    if (page->has_verdict) {
        terminal_add(terminal, verdict_tone(page->verdict), verdict_word(page->verdict), 0);
        text_add_char(terminal->out, ':');
    }
    terminal_line(terminal, page->has_verdict, TONE_PLAIN, page->conclusion);
}

const Renderer text_renderer = {.page = write_page};
