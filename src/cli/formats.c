#include "cli/formats.h"

#include <string.h>

#include "base/str.h"

#define RENDERER(name, writer, ...) extern const Renderer writer;
#define EXPORTER(name, writer, ...) extern const Exporter writer;
#define BOTH(name, one, other, ...) RENDERER(name, one, NULL) EXPORTER(name, other, NULL)
#include "cli/formats.def"
#undef BOTH
#undef RENDERER
#undef EXPORTER

static const Format formats[] = {
#define RENDERER(name, writer, ...) {name, {__VA_ARGS__}, .renderer = &(writer)},
#define EXPORTER(name, writer, ...) {name, {__VA_ARGS__}, .exporter = &(writer)},
#define BOTH(name, one, other, ...) {name, {__VA_ARGS__}, &(one), &(other)},
#include "cli/formats.def"
};

const Format *format_by_name(const char *name)
{
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (str_equal_nocase(name, format->name))
            return format;
    return NULL;
}

const Format *format_by_ending(const char *path)
{
    const char *ending = strrchr(str_basename(path), '.');
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (str_index(ending, format->endings, COUNT_OF(format->endings)) >= 0)
            return format;
    return NULL;
}

bool format_is_offered(const Format *format, const OutputKinds *outputs)
{
    if (!format || str_equal(format->name, outputs->except))
        return false;
    const Renderer *renderer = format->renderer;
    if (outputs->snapshots || !renderer)
        return outputs->snapshots && format->exporter;
    return (outputs->document && renderer->document) || (outputs->summary && renderer->summary) ||
           (outputs->page && renderer->page) || (outputs->gauges && renderer->gauges) ||
           (outputs->policy && renderer->policy);
}

Strings format_names(Arena *arena, const OutputKinds *outputs)
{
    Strings names = {0};
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (format_is_offered(format, outputs))
            strings_add(arena, &names, format->name);
    return names;
}

bool has_formats(const OutputKinds *outputs)
{
    return outputs->document || outputs->summary || outputs->page || outputs->snapshots;
}
