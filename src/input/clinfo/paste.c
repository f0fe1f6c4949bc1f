/* Cleans off what a terminal, a mail program or a CI log adds to each line of a dump. */
#include <string.h>

#include "base/str.h"
#include "input/internal.h"

enum { MAX_DUMP_LINES = 2000000 };

enum { ESCAPE = 0x1b, TAB_WIDTH = 8, LONGEST_PREFIX = 200 };

static bool is_ascii(char byte)
{
    return (uint8_t)byte <= INT8_MAX;
}

/* A sequence that is cut short takes no byte of the character after it. */
static const char *skip_escape_sequence(const char *at, const char *end)
{
    if (at + 1 < end && at[1] == '[') {
        for (at += 2; at < end && is_ascii(*at) && *at < '@';)
            at++;
    } else if (at + 1 < end && at[1] == ']') {
        for (at += 2; at < end && *at != '\a' && *at != '\\';)
            at++;
    } else {
        at += at + 2 < end && at[1] == '(' ? 2 : 1;
    }
    return at < end ? at + is_ascii(*at) : end;
}

/* A byte-order mark, the zero-width spaces and joiners, the marks of direction, and a soft hyphen.
 */
static bool scan_invisible(const char **cursor)
{
    static const char *const marks[] = {"\xef\xbb\xbf", "\xe2\x80\x8b", "\xe2\x80\x8c",
                                        "\xe2\x80\x8d", "\xe2\x81\xa0", "\xe2\x80\x8e",
                                        "\xe2\x80\x8f", "\xc2\xad"};
    for (size_t i = 0; !is_ascii(**cursor) && i < COUNT_OF(marks); i++)
        if (scan_literal(cursor, marks[i]))
            return true;
    return false;
}

/* Decoration is colours, and the hard spaces and invisible characters of web pages and logs.
 * Outside ASCII, a joiner is part of the spelling. */
static const char *without_decoration(Arena *arena, const char *at, const char *end,
                                      bool is_markdown)
{
    char *text = arena_alloc(arena, (size_t)(end - at) + 1), *out = text;

    while (at < end) {
        if (*at == ESCAPE) {
            at = skip_escape_sequence(at, end);
        } else if (is_markdown && scan_literal(&at, "\\_")) {
            *out++ = '_';
        } else if ((out > text && !is_ascii(out[-1])) || !scan_invisible(&at)) {
            *out++ = (char)(scan_literal(&at, "\xc2\xa0") ? ' ' : *at++);
        }
    }
    return text;
}

/* A width is in columns, with a tab stop every `tab_width` of them from `margin` on. */
static uint32_t width_of(const char *text, uint32_t tab_width, uint32_t margin)
{
    uint32_t width = 0;
    for (; *text; text++)
        width += *text == '\t' && width >= margin ? tab_width - (width - margin) % tab_width
                                                  : ((uint8_t)*text & 0xc0) != 0x80;
    return width;
}

/* All that AMD's program prints when it gets no platform. */
#define AMD_NO_PLATFORMS "ERROR: clGetPlatformIDs("

const char *paste_find_opening(const char *line)
{
    return str_or(str_or(strstr(line, "Number of platforms"), strstr(line, "#PLATFORMS")),
                  strstr(line, AMD_NO_PLATFORMS));
}

const char *paste_find_list_opening(const char *line)
{
    return strstr(line, "Platform #0: ");
}

const char *paste_find_whole_opening(const char *line)
{
    const char *opening = paste_find_opening(line), *rest = opening;
    uint64_t count;
    if (!opening ||
        !(scan_literal(&rest, "Number of platforms") || scan_literal(&rest, "#PLATFORMS")))
        return NULL;
    rest += strspn(rest, ":" BLANKS);
    return scan_digits(&rest, 10, &count) && !*str_skip_blanks(rest) ? opening : NULL;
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
    const char *(*const finders[])(const char *) = {paste_find_whole_opening, find_json_opening,
                                                    paste_find_opening, paste_find_list_opening};
    for (size_t i = 0; i < COUNT_OF(finders); i++) {
        FOR_EACH (const Line, line, *lines) {
            const char *opening = finders[i](line->text);
            if (opening && opening - line->text <= LONGEST_PREFIX)
                return arena_substring(arena, line->text, (size_t)(opening - line->text));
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

/* Known prefixes serve an excerpt without the first words, and quoting that varies by line. */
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
    return text;
}

static const char *without_closing_backticks(Arena *arena, const char *text)
{
    size_t length = strlen(text);
    while (length && is_blank(text[length - 1]))
        length--;
    if (!length || text[length - 1] != '`')
        return text;
    while (length && text[length - 1] == '`')
        length--;
    return arena_substring(arena, text, length);
}

bool paste_clean(Arena *arena, const char *text, Lines *lines, Error *error)
{
    bool is_markdown = strstr(text, "cl\\_khr\\_");
    while (*text) {
        const char *end = str_find_or_end(text, '\n');
        if (lines->count == MAX_DUMP_LINES)
            return FAIL(error, "more lines than the limit of %d for a clinfo dump", MAX_DUMP_LINES);
        Line *line = VECTOR_PUSH(arena, *lines);
        line->text = without_decoration(arena, text, end, is_markdown);
        line->number = (uint32_t)lines->count;
        line->lacks_newline = !*end;
        text = *end ? end + 1 : end;
    }
    const char *margin = learn_prefix(arena, lines),
               *prefix = str_trim(arena, margin, strlen(margin));
    FOR_EACH (Line, line, *lines) {
        line->length = width_of(line->text, 1, 0);
        line->width = width_of(line->text, TAB_WIDTH, 0);
        line->quoted_width = width_of(line->text, TAB_WIDTH, width_of(margin, 1, 0));
        /* An indent would end up inside the words that a terminal broke. */
        if (!*prefix)
            scan_literal(&line->text, margin);
        line->text = without_prefix(line->text, prefix);
        const char *first = str_skip_blanks(line->text);
        line->is_fence = str_starts(first, "```") || str_starts(first, "~~~");
        if (line->is_fence)
            line->text = "";
        /* Backticks that open the dump close it, or each of its lines. So may a fence. */
        if (str_ends(prefix, "`") || str_ends(line->text, "```"))
            line->text = without_closing_backticks(arena, line->text);
    }
    return true;
}
