/* What `clinfo --raw` prints: a tag such as "[NV/0]", an OpenCL name and a value. */
#include "input/clinfo/dialect.h"

#include <string.h>

#include "base/str.h"

static bool label_of_symbol(const char *symbol, Label *label)
{
    const Fact *loader_fact = loader_fact_by_opencl_name(symbol);
    const Property *property = property_by_opencl_name(symbol);
    *label = (Label){.text = symbol, .is_telling = true};
    if (str_equal(symbol, "#PLATFORMS")) {
        label->form = FORM_PLATFORM_COUNT;
    } else if (str_equal(symbol, "#DEVICES")) {
        label->form = FORM_DEVICE_COUNT;
    } else if (str_equal(symbol, "#OFFDEVICES")) {
        label->form = FORM_OFFLINE_DEVICES;
    } else if (loader_fact) {
        label->form = FORM_LOADER;
        label->loader_fact = loader_fact;
    } else if (property) {
        label->ids[0] = property_id(property);
        label->opens_device = label->ids[0] == DEVICE_name;
    } else {
        return false;
    }
    return true;
}

static bool recognise(Arena *arena, const char *line, Reading *reading)
{
    *reading = (Reading){0};
    line = str_skip_blanks(line);
    if (*line == '[') {
        const char *end = strchr(line, ']');
        if (!end)
            return false;
        reading->tag = arena_substring(arena, line + 1, (size_t)(end - line - 1));
        line = str_skip_blanks(end + 1);
    }
    if (*line != '#' && !str_starts(line, "CL_"))
        return fatal_error_match(line, reading);
    size_t length = strcspn(line, BLANKS);
    reading->value = str_skip_blanks(line + length);
    return label_of_symbol(arena_substring(arena, line, length), &reading->label);
}

const Dialect raw_dialect = {SOURCE_CLINFO_RAW, recognise};
