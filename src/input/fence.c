#include "input/fence.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"

static const char *next_line(const char *line)
{
    const char *end = str_find_or_end(line, '\n');
    return *end ? end + 1 : end;
}

/* Only at the margin: an indented fence could be part of a string in YAML. */
static const char *find_fence_or_end(const char *line)
{
    while (*line && !str_starts(line, "```") && !str_starts(line, "~~~"))
        line = next_line(line);
    return line;
}

const char *fence_find_report(Arena *arena, const char *text, bool (*is_report)(const char *),
                              Error *error)
{
    const char *report = NULL;
    /* Few reports have either character, and looking for one is much faster than going by lines. */
    if ((!strchr(text, '`') && !strchr(text, '~')) || !*find_fence_or_end(text))
        return text;
    for (const char *start = text, *end; *start; start = next_line(end)) {
        end = find_fence_or_end(start);
        const char *stretch = arena_substring(arena, start, (size_t)(end - start));
        if (!is_report(stretch))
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
        text_add(&placed, stretch);
        report = text_finish(&placed, arena);
    }
    return str_or(report, text);
}
