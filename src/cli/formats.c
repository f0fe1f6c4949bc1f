#include "cli/formats.h"

#include <string.h>

#include "base/str.h"

static const struct {
    const char *name;
    const char *endings[2];
} formats_known[FORMAT_COUNT] = {
    [FORMAT_TEXT] = {"text", {NULL}},
    [FORMAT_JSON] = {"json", {".json"}},
    [FORMAT_YAML] = {"yaml", {".yaml", ".yml"}},
    [FORMAT_MARKDOWN] = {"markdown", {".md", ".markdown"}},
    [FORMAT_JUNIT] = {"junit", {".xml"}},
    [FORMAT_GITHUB] = {"github", {NULL}},
    [FORMAT_HTML] = {"html", {".html", ".htm"}},
    [FORMAT_NDJSON] = {"ndjson", {".ndjson", ".jsonl"}},
    [FORMAT_CSV] = {"csv", {".csv"}},
    [FORMAT_SQL] = {"sql", {".sql"}},
    [FORMAT_PROMETHEUS] = {"prometheus", {".prom"}},
    [FORMAT_NFD] = {"nfd", {".nfd"}},
};

Format format_by_name(const char *name)
{
    for (Format format = FORMAT_TEXT; format < FORMAT_COUNT; format++)
        if (str_equal_nocase(name, formats_known[format].name))
            return format;
    return FORMAT_NONE;
}

Format format_by_ending(const char *path)
{
    const char *ending = strrchr(str_basename(path), '.');
    for (Format format = FORMAT_TEXT; ending && format < FORMAT_COUNT; format++)
        if (str_index(ending, formats_known[format].endings,
                      COUNT_OF(formats_known[format].endings)) >= 0)
            return format;
    return FORMAT_NONE;
}

Strings format_names(Arena *arena, uint32_t formats)
{
    Strings names = {0};
    for (Format format = FORMAT_TEXT; format < FORMAT_COUNT; format++)
        if (formats & 1U << format)
            strings_add(arena, &names, formats_known[format].name);
    return names;
}
