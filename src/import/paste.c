#include "import/paste.h"

#include <string.h>

#include "base/str.h"

enum { ESCAPE = 0x1b, TAB_WIDTH = 8, LONGEST_PREFIX = 200 };

static const char *skip_escape_sequence(const char *at, const char *end)
{
    if (at + 1 < end && at[1] == '[') {
        for (at += 2; at < end && *at < '@';)
            at++;
    } else if (at + 1 < end && at[1] == ']') {
        for (at += 2; at < end && *at != '\a' && *at != '\\';)
            at++;
    } else {
        at += at + 2 < end && at[1] == '(' ? 2 : 1;
    }
    return at < end ? at + 1 : end;
}

/* Also undoes what a web page does to spaces, and the mark at the start of a joined log file. */
static Line without_decoration(Arena *arena, const char *at, const char *end)
{
    char *text = arena_alloc(arena, (size_t)(end - at) + 1), *out = text;
    Line line = {.text = text};
    while (at < end) {
        if (*at == ESCAPE) {
            at = skip_escape_sequence(at, end);
        } else if (!scan_literal(&at, "\xef\xbb\xbf")) {
            char byte = (char)(scan_literal(&at, "\xc2\xa0") ? ' ' : *at++);
            bool starts_character = ((uint8_t)byte & 0xc0) != 0x80;
            line.length += starts_character;
            line.width += byte == '\t' ? TAB_WIDTH - line.width % TAB_WIDTH : starts_character;
            *out++ = byte;
        }
    }
    return line;
}

const char *paste_find_opening(const char *line)
{
    return str_or(strstr(line, "Number of platforms"), strstr(line, "#PLATFORMS"));
}

static const char *find_json_opening(const char *line)
{
    const char *brace = strchr(line, '{');
    const char *next = brace ? str_skip_blanks(brace + 1) : "?";
    return !*next || str_starts(next, "\"platforms\"") ? brace : NULL;
}

/* Whatever stands before the dump's first words is taken to stand before every line. */
static const char *learn_prefix(Arena *arena, const Lines *lines)
{
    const char *(*const finders[])(const char *) = {paste_find_opening, find_json_opening};
    for (size_t i = 0; i < COUNT_OF(finders); i++) {
        FOR_EACH (const Line, line, *lines) {
            const char *opening = finders[i](line->text);
            if (opening && opening - line->text <= LONGEST_PREFIX)
                return str_trim(arena, line->text, (size_t)(opening - line->text));
        }
    }
    return "";
}

/* In a prefix, any run of digits stands for any other: it is a time or a line number. */
static const char *after_prefix(const char *text, const char *prefix)
{
    const char *at = str_skip_blanks(text);
    while (*prefix) {
        const char *run = is_digit(*prefix) ? DIGITS : is_blank(*prefix) ? BLANKS : NULL;
        if (run ? !*at || !strchr(run, *at) : *at != *prefix)
            return NULL;
        at += run ? strspn(at, run) : 1;
        prefix += run ? strspn(prefix, run) : 1;
    }
    return at;
}

/* For excerpts that lack the first words, and for quoting that is not the same on every line. */
static const char *after_usual_prefix(const char *text)
{
    static const char *const prefixes[] = {
        ">",           "0-0-0T0:0:0.0Z", "0-0-0T0:0:0Z", "[0-0-0T0:0:0.0Z]", "[0-0-0 0:0:0]",
        "0-0-0 0:0:0", "[0:0:0]",
    };
    const char *rest = NULL;
    for (size_t i = 0; !rest && i < COUNT_OF(prefixes); i++)
        rest = after_prefix(text, prefixes[i]);
    return rest;
}

static const char *without_prefix(const char *text, const char *learnt)
{
    const char *rest = *learnt ? after_prefix(text, learnt) : NULL;
    for (rest = rest ? rest : after_usual_prefix(text); rest; rest = after_usual_prefix(text))
        text = rest + (*rest == ' ');
    const char *first = str_skip_blanks(text);
    return str_starts(first, "```") || str_starts(first, "~~~") ? "" : text;
}

bool paste_clean(Arena *arena, const char *text, Lines *lines, Error *error)
{
    while (*text) {
        const char *end = strchrnul(text, '\n');
        if (lines->count == MAX_DUMP_LINES)
            return FAIL(error, "more lines than the limit of %d for a clinfo dump", MAX_DUMP_LINES);
        Line *line = VECTOR_PUSH(arena, *lines);
        *line = without_decoration(arena, text, end);
        line->number = (uint32_t)lines->count;
        text = *end ? end + 1 : end;
    }
    const char *prefix = learn_prefix(arena, lines);
    FOR_EACH (Line, line, *lines)
        line->text = without_prefix(line->text, prefix);
    return true;
}
