#include "format/first_format.h"

#include <string.h>

#include "base/str.h"

bool is_first_format(const Report *report)
{
    return report_format_minor(report) == 0;
}

const Property *property_as_spelt(Arena *arena, const Report *report, const Property *property)
{
    if (property->layout == LAYOUT_OPENCL || !is_first_format(report))
        return property;
    Property *plain = arena_copy(arena, property, sizeof *property);
    plain->layout = LAYOUT_OPENCL;
    return plain;
}

const Property *first_format_probe(const char *detail)
{
    static const char marker[] = ", during ";
    const char *found = strstr(str_or(detail, ""), marker);
    if (!found)
        return NULL;
    /* The marker alone decided, whatever came after it. */
    const Property *probe = property_by_key(SCOPE_DEEP, found + strlen(marker));
    return probe ? probe : &property_table[DEEP_probe_kernel];
}
