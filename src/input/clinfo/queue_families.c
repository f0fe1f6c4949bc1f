#include "input/clinfo/queue_families.h"

#include <string.h>

#include "base/str.h"
#include "input/clinfo/parse_flags.h"

#define PROPERTIES_LABEL "Queue properties"
#define CAPABILITIES_LABEL "Capabilities"

/* "ccs   (1)": returns where the name ends, or NULL. */
static const char *find_count(const char *line, uint64_t *count)
{
    const char *open = strrchr(line, '('), *at = open ? open + 1 : "";
    return scan_digits(&at, 10, count) && scan_literal(&at, ")") && !*str_skip_blanks(at) ? open
                                                                                          : NULL;
}

bool continues_queue_families(const char *line)
{
    uint64_t count;
    line = str_skip_blanks(line);
    return str_starts(line, PROPERTIES_LABEL) || str_starts(line, CAPABILITIES_LABEL) ||
           find_count(line, &count);
}

static bool set_properties(Arena *arena, Value *families, const char *text)
{
    Value flags = {0};
    if (families->count == 0 || !parse_flags(arena, &queue_properties, text, &flags))
        return false;
    families->items[families->count - 1].queue_properties = flags.number;
    return true;
}

static void add_family(Arena *arena, Value *families, const char *name, uint64_t count)
{
    *VECTOR_PUSH(arena, *families) = (Item){name, count, 0, QUEUE_CAPABILITIES_UNKNOWN};
}

static bool read_lines(Arena *arena, const char *text, Value *families)
{
    Strings lines = str_split(arena, text, "\n");
    size_t described = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *name_end;
        uint64_t count;
        if (scan_literal(&line, PROPERTIES_LABEL))
            described += set_properties(arena, families, line);
        else if ((name_end = find_count(line, &count)))
            add_family(arena, families, str_trim(arena, line, (size_t)(name_end - line)), count);
    }
    return described == families->count;
}

/* "ccs:1:PROPERTY | PROPERTY:CAPABILITY | CAPABILITY bcs:1:..." */
static bool read_fields(Arena *arena, const char *text, Value *families)
{
    for (const char *colon; (colon = strchr(text, ':'));) {
        const char *name = colon, *at = colon + 1;
        uint64_t count;
        while (name > text && !is_blank(name[-1]))
            name--;
        if (!scan_digits(&at, 10, &count) || !scan_literal(&at, ":") || !(text = strchr(at, ':')))
            return false;
        add_family(arena, families, arena_substring(arena, name, (size_t)(colon - name)), count);
        if (!set_properties(arena, families, arena_substring(arena, at, (size_t)(text++ - at))))
            return false;
    }
    return true;
}

bool parse_queue_families(Arena *arena, const char *text, Value *families)
{
    return (strchr(text, ':') ? read_fields : read_lines)(arena, text, families) &&
           (families->count || !*text);
}
