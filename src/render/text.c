#include "render/summary.h"

#include "base/str.h"

enum { LABEL_WIDTH = sizeof "improvement" };

static void write_entry(const Terminal *terminal, const Entry *entry)
{
    text_add(terminal->out, "  ");
    terminal_add(terminal, entry->tone, entry->label, LABEL_WIDTH);
    terminal_line(terminal, 1, TONE_PLAIN, entry->message);
    for (size_t i = 0; i < entry->details.count; i++)
        terminal_line(terminal, LABEL_WIDTH + 5, TONE_FAINT, entry->details.items[i]);
}

void write_verdict(const Terminal *terminal, Verdict verdict, const char *conclusion)
{
    terminal_add(terminal, verdict_tone(verdict), verdict_word(verdict), 0);
    text_add_char(terminal->out, ':');
    terminal_line(terminal, 1, TONE_PLAIN, conclusion);
}

void outline_write_text(const Terminal *terminal, const Summary *summary)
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
