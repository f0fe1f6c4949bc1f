#include "input/clinfo/build_log.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "os/search.h"

/* Each device has one of these before its kernel, so a log that holds one is out of place. */
static const char *const signs_of_more[] = {"Max work group size", "CL_DEVICE_MAX_WORK_GROUP_SIZE",
                                            KERNEL_LABEL " (device)", BUILD_LOG_HEADING};

static bool is_more_than_a_log(const char *text, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(signs_of_more); i++)
        if (search_bytes(text, length, signs_of_more[i]))
            return true;
    return false;
}

static const char *find_kernel_label(const char *line)
{
    return str_or(strstr(line, KERNEL_SYMBOL), strstr(line, KERNEL_LABEL));
}

static bool kernel_was_built(const char *label)
{
    (void)(scan_literal(&label, KERNEL_SYMBOL) || scan_literal(&label, KERNEL_LABEL " (kernel)") ||
           scan_literal(&label, KERNEL_LABEL));
    return is_digit(label[strspn(label, "\":" BLANKS)]);
}

/* The line whose label ends the log that `heading` opens, or NULL. */
static Line *find_explained_line(Line *heading, const Line *end)
{
    for (Line *line = heading + 1; line < end; line++) {
        const char *label = find_kernel_label(line->text);
        if (is_more_than_a_log(line->text, strlen(line->text)))
            break;
        if (label)
            return kernel_was_built(label) ? NULL : line;
    }
    return NULL;
}

static void move_log(Arena *arena, const Line *first, Line *explained)
{
    const char *label = find_kernel_label(explained->text);
    Text text = {0};
    for (const Line *line = first; line < explained; line++)
        text_printf(&text, "%s\n", line->text);
    text_add_bytes(&text, explained->text, (size_t)(label - explained->text));
    char *log = str_trim(arena, text.data, text.length), *raw_tag = strrchr(log, '[');
    if (raw_tag && str_starts(label, KERNEL_SYMBOL) && str_ends(log, "]"))
        *raw_tag = '\0';
    text_free(&text);
    explained->build_log = log;
    explained->text = label;
}

void build_logs_gather(Arena *arena, Lines *lines)
{
    const Line *end = lines->items + lines->count;
    size_t kept = 0;
    for (Line *line = lines->items; line < end; line++) {
        Line *explained = str_starts(str_skip_blanks(line->text), BUILD_LOG_HEADING)
                              ? find_explained_line(line, end)
                              : NULL;
        if (explained) {
            move_log(arena, line + 1, explained);
            line = explained;
        }
        lines->items[kept++] = *line;
    }
    lines->count = kept;
}

const char *build_log_scan_json(Arena *arena, const char *text, const char **log)
{
    if (!scan_literal(&text, BUILD_LOG_HEADING))
        return NULL;
    const char *next_log = strstr(text, BUILD_LOG_HEADING);
    const char *key =
        search_bytes(text, next_log ? (size_t)(next_log - text) : strlen(text), "\"" KERNEL_SYMBOL);
    if (!key || is_more_than_a_log(text, (size_t)(key - text)) || kernel_was_built(key + 1))
        return NULL;
    const char *comma = key;
    while (comma > text && is_blank(comma[-1]))
        comma--;
    comma -= comma[-1] == ',';
    *log = arena_substring(arena, text, (size_t)(comma - text));
    return key;
}
