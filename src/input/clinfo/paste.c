/* Splits a dump into lines, and removes what a terminal, a mail or a CI log added to each. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "input/internal.h"

enum { MAX_DUMP_LINES = 2000000, MAX_PREFIX_LENGTH = 200, ESCAPE = 0x1b, TAB_WIDTH = 8 };

static bool is_ascii(char byte)
{
    return (uint8_t)byte <= INT8_MAX;
}

/* Skips a terminal's escape sequence. If that is cut short, the character after it stays whole. */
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

/* Skips a byte-order mark, a zero-width space or joiner, a direction mark or a soft hyphen. */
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

/* Removes colours, Markdown's escapes, no-break spaces and invisible characters. After a character
 * outside ASCII an invisible one stays, since a joiner there is part of the spelling. */
static const char *strip_formatting(Arena *arena, const char *at, const char *end, bool is_markdown)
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

/* The width in columns, with a tab stop every `tab_width` columns from `margin` on. */
static uint32_t width_of(const char *text, uint32_t tab_width, uint32_t margin)
{
    uint32_t width = 0;
    for (; *text; text++)
        width += *text == '\t' && width >= margin ? tab_width - (width - margin) % tab_width
                                                  : ((uint8_t)*text & 0xc0) != 0x80;
    return width;
}

/* The error is all that AMD's program prints when it gets no platform. */
const char *dump_find_start(const char *line)
{
    return str_or(str_or(strstr(line, "Number of platforms"), strstr(line, "#PLATFORMS")),
                  strstr(line, "ERROR: clGetPlatformIDs("));
}

const char *dump_find_list_start(const char *line)
{
    return strstr(line, "Platform #0: ");
}

const char *dump_find_counted_start(const char *line)
{
    const char *start = dump_find_start(line), *rest = start;
    uint64_t count;
    if (!start ||
        !(scan_literal(&rest, "Number of platforms") || scan_literal(&rest, "#PLATFORMS")))
        return NULL;
    rest += strspn(rest, ":" BLANKS);
    return scan_digits(&rest, 10, &count) && !*str_skip_blanks(rest) ? start : NULL;
}

static const char *find_json_start(const char *line)
{
    const char *brace = strchr(line, '{');
    const char *next = brace ? str_skip_blanks(brace + 1) : "?";
    return !*next || str_starts(next, "\"platforms\"") ? brace : NULL;
}

/* Whatever precedes the dump's first words is taken to be the prefix of every line. */
static const char *detect_prefix(Arena *arena, const Lines *lines)
{
    const char *(*const finders[])(const char *) = {dump_find_counted_start, find_json_start,
                                                    dump_find_start, dump_find_list_start};
    for (size_t i = 0; i < COUNT_OF(finders); i++) {
        FOR_EACH (const Line, line, *lines) {
            const char *start = finders[i](line->text);
            if (start && start - line->text <= MAX_PREFIX_LENGTH)
                return arena_substring(arena, line->text, (size_t)(start - line->text));
        }
    }
    return "";
}

/* Any run of digits in a prefix matches any other, since it is a time or a line number. */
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

/* Known prefixes are needed for an excerpt without the first words, and for nested quoting. */
static const char *after_known_prefix(const char *text)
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

static const char *without_prefix(const char *text, const char *detected)
{
    const char *rest = *detected ? after_prefix(text, detected) : NULL;
    for (rest = rest ? rest : after_known_prefix(text); rest; rest = after_known_prefix(text))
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

bool dump_split_lines(Dump *dump, const char *text)
{
    Arena *arena = dump->arena;
    Lines *lines = &dump->lines;
    bool is_markdown = strstr(text, "cl\\_khr\\_");
    while (*text) {
        const char *end = str_find_or_end(text, '\n');
        if (lines->count == MAX_DUMP_LINES)
            return FAIL(dump->error, "more lines than the limit of %d for a clinfo dump",
                        MAX_DUMP_LINES);
        Line *line = VECTOR_PUSH(arena, *lines);
        line->text = strip_formatting(arena, text, end, is_markdown);
        line->number = (uint32_t)lines->count;
        line->lacks_newline = !*end;
        text = *end ? end + 1 : end;
    }
    const char *margin = detect_prefix(arena, lines),
               *prefix = str_trim(arena, margin, strlen(margin));
    FOR_EACH (Line, line, *lines) {
        line->length = width_of(line->text, 1, 0);
        line->width = width_of(line->text, TAB_WIDTH, 0);
        line->quoted_width = width_of(line->text, TAB_WIDTH, width_of(margin, 1, 0));
        /* An added indent is removed, or it would end up inside the words that a terminal broke. */
        if (!*prefix)
            scan_literal(&line->text, margin);
        line->text = without_prefix(line->text, prefix);
        const char *first = str_skip_blanks(line->text);
        line->is_fence = str_starts(first, "```") || str_starts(first, "~~~");
        if (line->is_fence)
            line->text = "";
        /* If backticks open the dump, others close it or each of its lines. A fence may end a line
         * too. */
        if (str_ends(prefix, "`") || str_ends(line->text, "```"))
            line->text = without_closing_backticks(arena, line->text);
    }
    return true;
}
