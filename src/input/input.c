/* Recognises an input as a report or a clinfo dump by its contents, and parses it. */
#include <string.h>

#include "base/str.h"
#include "input/internal.h"

/* Whether the text has the key that every report has, and no dump. */
static bool has_schema_key(const char *text)
{
    if (document_is_json(text))
        return strstr(text, "\"schema\"") || strstr(text, "\"schema_version\"");
    for (const char *key = text; (key = strstr(key, "schema")); key++) {
        const char *before = key, *after = key + strlen("schema");
        while (before > text && strchr(" \"'{", before[-1]))
            before--;
        after += strspn(after, "\"' ");
        if ((before == text || before[-1] == '\n') && *after == ':')
            return true;
    }
    return false;
}

/* A fence counts only at the margin, since an indented one could be part of a string in YAML. */
const char *find_code_fence(const char *line)
{
    while (*line && !str_starts(line, "```") && !str_starts(line, "~~~"))
        line = str_next_line(line);
    return line;
}

/* Returns the section between Markdown code fences that holds a report, padded so that it keeps its
 * line numbers. Returns the whole text if there is no such section, and fails if there are two. */
static const char *find_fenced_report(Arena *arena, const char *text, Error *error)
{
    const char *report = NULL;
    /* Few reports have either character, and looking for one is much faster than going by lines. */
    if ((!strchr(text, '`') && !strchr(text, '~')) || !*find_code_fence(text))
        return text;
    for (const char *start = text, *end; *start; start = str_next_line(end)) {
        end = find_code_fence(start);
        const char *section = arena_substring(arena, start, (size_t)(end - start));
        if (!has_schema_key(section))
            continue;
        Place place = place_of_offset(text, (size_t)(start - text));
        if (report) {
            error_set(error, place,
                      "the file holds two reports in code fences, and the second starts here; save "
                      "each in a file of its own");
            return NULL;
        }
        Text placed = {0};
        text_add_repeated(&placed, '\n', place.line - 1);
        text_add(&placed, section);
        report = text_finish(&placed, arena);
    }
    return str_or(report, text);
}

Report *input_parse_next(JsonCache *cache, Arena *arena, Text *bytes, Lines *not_understood,
                         Error *error)
{
    if (!encoding_decode(bytes, error))
        return NULL;
    if (!*str_skip_blanks(bytes->data)) {
        error_set(error, (Place){1, 1}, "the input is empty");
        return NULL;
    }
    /* A driver may print any bytes into a dump, so this error counts only for a report. */
    bool is_utf8 = encoding_check_utf8(bytes, error);
    const char *text = is_utf8 ? bytes->data : utf8_repair(arena, bytes->data, bytes->length);
    const char *unfenced = find_fenced_report(arena, text, error);
    if (!unfenced)
        return NULL;
    if (!has_schema_key(unfenced))
        return dump_parse(arena, text, not_understood, error);
    return is_utf8 ? report_parse(arena, unfenced, cache, error) : NULL;
}

Report *input_parse(Arena *arena, Text *bytes, Lines *not_understood, Error *error)
{
    return input_parse_next(NULL, arena, bytes, not_understood, error);
}
