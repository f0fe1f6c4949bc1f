#include "input/clinfo/repair/damage.h"

#include <string.h>

#include "base/str.h"
#include "model/extension.h"
#include "os/search.h"

/* The longest line is a list of extensions. Only a cut makes a different line just as long. */
uint32_t find_cut_length(const Lines *lines)
{
    enum { ENDING = 12 };
    const Line *longest = NULL;
    FOR_EACH (const Line, line, *lines) {
        const char *name = strstr(line->text, " cl_");
        if (longest && line->length > longest->length)
            longest = NULL;
        if (!longest && name && strstr(name + 1, " cl_") && strlen(line->text) > ENDING)
            longest = line;
    }
    bool has_rival = false;
    FOR_EACH (const Line, line, *lines) {
        if (!longest || line->length > longest->length)
            return UINT32_MAX;
        has_rival |= line->length == longest->length &&
                     !str_ends(line->text, strchr(longest->text, '\0') - ENDING);
    }
    return has_rival ? longest->length : UINT32_MAX;
}

/* "cl_khr_fp1" and "cl_khr_global" are the start of a known name, and no name of their own. */
static bool is_stump(const char *word)
{
    if (extension_is_well_known(word))
        return false;
    for (const char *const *known = well_known_names; *word && *known; known++)
        if (str_starts(*known, word))
            return true;
    return false;
}

bool value_is_torn(const Property *property, const char *printed)
{
    if (search_nocase(printed, "warning:"))
        return true;
    const char *space = strrchr(printed, ' ');
    return property->judgement == JUDGE_EXTENSIONS && !property->twin && space &&
           is_stump(space + 1);
}

/* The built-in kernels are one word, so nothing shows that a terminal wrapped them. */
static bool may_span_lines(Source source, const Property *property)
{
    if (property->wire == WIRE_SEMICOLONS)
        return true;
    return source == SOURCE_CLINFO_TEXT &&
           (property->type == TYPE_VERSIONED_NAMES || property->type == TYPE_QUEUE_FAMILIES);
}

/* Drivers let a list and its twin disagree by a name or two. A cut takes more, and leaves no name
 * that the twin lacks but a stump. */
static bool is_cut_short(const Value *plain, const Value *versioned)
{
    enum { USUAL_DISAGREEMENT = 2 };
    if (plain->count + USUAL_DISAGREEMENT >= versioned->count)
        return false;
    size_t shared = 0;
    FOR_EACH_ITEM (item, versioned)
        shared += value_find_item(plain, &(Item){.name = item->name}) != NULL;
    return shared + 1 >= plain->count;
}

/* A list over several lines is whole if the dump goes on unfiltered after it, or if its twin is no
 * longer. Only the extensions with versions can be the last list of a whole dump. */
static void check_lists(Dump *dump, Answers *answers, const Value *const *last, bool looks_filtered)
{
    FOR_EACH_PROPERTY (property) {
        const Value **list = &answers->of[property_id(property)];
        if (!*list || (*list)->is_error)
            continue;
        const Value *twin = NULL;
        if (property->twin) {
            PropertyId id = property_id(property_by_key(property->scope, property->twin));
            twin = answers_value(answers, id);
            if (twin && property->judgement == JUDGE_EXTENSIONS && is_cut_short(twin, *list)) {
                dump_mark_incomplete(dump, "a list of %s is cut short", property->twin);
                answers->of[id] = NULL;
            }
        }
        bool has_all = twin && twin->count <= (*list)->count;
        bool spans_lines = may_span_lines(dump->report->source, property);
        if (list == last &&
            (property_id(property) == DEVICE_extensions_with_version ? !has_all : spans_lines)) {
            dump_mark_incomplete(dump, "the dump may be cut inside a list of %s", property->key);
            *list = NULL;
        } else if (looks_filtered && spans_lines && !has_all) {
            *list = NULL;
        }
    }
}

static void check_device(Dump *dump, Answers *answers, const Value *const *last)
{
    const Value *sizes = answers_value(answers, DEVICE_max_work_item_sizes);
    if (sizes && dump->report->source == SOURCE_AMD_CLINFO &&
        sizes->count != answers_number(answers, DEVICE_max_work_item_dimensions, 0))
        answers->of[DEVICE_max_work_item_sizes] = NULL;
    check_lists(dump, answers, last,
                !answers->of[DEVICE_vendor_id] || !answers->of[DEVICE_profile] ||
                    !answers->of[DEVICE_extensions]);
}

void drop_partial_lists(Dump *dump, const Value *const *last)
{
    FOR_EACH (Platform, platform, dump->report->platforms) {
        Answers *answers = &platform->answers;
        check_lists(dump, answers, last,
                    !answers->of[PLATFORM_vendor] || !answers->of[PLATFORM_profile] ||
                        !answers->of[PLATFORM_extensions]);
        FOR_EACH (Device, device, platform->devices)
            check_device(dump, &device->answers, last);
    }
}
