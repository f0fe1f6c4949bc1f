#include "collect/messages.h"

#include <string.h>

#include "base/str.h"

enum { LINES_AT_EACH_END = 16, MAX_LINE_BYTES = 512 };

/* It is cut between words, since half of a password or a name would not be recognised as one. */
static const char *shorten(Arena *arena, const char *line)
{
    if (strlen(line) <= MAX_LINE_BYTES)
        return line;
    int length = MAX_LINE_BYTES - (int)strlen(LEFT_OUT);
    while (length && !is_blank(line[length - 1]))
        length--;
    return arena_printf(arena, "%.*s" LEFT_OUT, length, line);
}

Strings messages_of(Arena *arena, const Job *job)
{
    Strings lines = str_split(arena, job->chatter, "\n"), kept = {0};
    if (job->chatter_was_cut && lines.count)
        lines.items[lines.count - 1] = LEFT_OUT;
    for (size_t i = 0; i < lines.count; i++) {
        if (i < LINES_AT_EACH_END || lines.count - i <= LINES_AT_EACH_END)
            strings_add(arena, &kept, shorten(arena, lines.items[i]));
        else if (i == LINES_AT_EACH_END)
            strings_add(arena, &kept, LEFT_OUT);
    }
    return kept;
}
