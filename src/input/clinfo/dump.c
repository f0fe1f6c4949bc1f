/* The report that the readers of a dump fill, and the checks of what they have read. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "model/device.h"

void dump_mark_incomplete(Dump *dump, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *reason = arena_vprintf(dump->arena, pattern, arguments);
    va_end(arguments);
    Strings *reasons = &dump->report->incomplete;
    if (!reasons->count || !str_equal(reasons->items[reasons->count - 1], reason))
        strings_add(dump->arena, reasons, reason);
}

bool dump_refuse_second_run(Dump *dump, uint32_t line)
{
    return FAIL_AT(dump->error, ((Place){line, 0}),
                   "the file holds two runs of clinfo, and the second starts here; save each in a "
                   "file of its own");
}

Platform *dump_add_platform(Dump *dump)
{
    if (dump->report->platforms.count < MAX_PLATFORMS)
        return VECTOR_PUSH(dump->arena, dump->report->platforms);
    error_set(dump->error, (Place){0}, "more platforms than the limit of %d", MAX_PLATFORMS);
    return NULL;
}

Device *dump_add_device(Dump *dump, Platform *platform)
{
    if (report_device_count(dump->report) < MAX_DEVICES)
        return VECTOR_PUSH(dump->arena, platform->devices);
    error_set(dump->error, (Place){0}, "more devices than the limit of %d", MAX_DEVICES);
    return NULL;
}

void dump_add_loader_fact(Dump *dump, const Fact *fact, const char *text)
{
    if (!node_get(dump->report->loader, fact->key))
        node_add_string(dump->report->loader, fact->key, text);
}

/* Partial lists */

/* The text dialect prints each member of a list with versions on a line of its own. The built-in
 * kernels are one long word, so nothing shows whether a terminal wrapped them. */
static bool may_span_lines(Source source, const Property *property)
{
    if (property->wire == WIRE_SEMICOLONS)
        return true;
    return source == SOURCE_CLINFO_TEXT &&
           (property->type == TYPE_VERSIONED_NAMES || property->type == TYPE_QUEUE_FAMILIES);
}

/* Drivers let the extensions with and without versions differ by a name or two. A truncated list
 * lacks more than that, and has no name of its own except the one that was cut in half. */
static bool is_truncated(const Value *plain, const Value *versioned)
{
    enum { MAX_USUAL_DIFFERENCE = 2 };
    if (plain->count + MAX_USUAL_DIFFERENCE >= versioned->count)
        return false;
    size_t shared = 0;
    FOR_EACH_ITEM (item, versioned)
        shared += value_find_item(plain, &(Item){.name = item->name}) != NULL;
    return shared + 1 >= plain->count;
}

/* A list over several lines may have lost some of them if the dump ends with it, or if a filter
 * such as grep was used. It is then kept only if it is as long as its twin, the same list without
 * versions. At the end that helps only the extensions, since no other list ends a whole dump. */
static void drop_partial_lists(Dump *dump, Answers *answers, const Value *const *last,
                               bool is_filtered)
{
    FOR_EACH_PROPERTY (property) {
        const Value **list = &answers->of[property_id(property)];
        if (!*list || (*list)->is_error)
            continue;
        const Value *twin = NULL;
        if (property->twin) {
            PropertyId id = property_id(property_by_key(property->scope, property->twin));
            twin = answers_value(answers, id);
            if (twin && property->judgement == JUDGE_EXTENSIONS && is_truncated(twin, *list)) {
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
        } else if (is_filtered && spans_lines && !has_all) {
            *list = NULL;
        }
    }
}

void dump_drop_partial_lists(Dump *dump, const Value *const *last)
{
    FOR_EACH (Platform, platform, dump->report->platforms) {
        const Value **of = platform->answers.of;
        drop_partial_lists(dump, &platform->answers, last,
                           !of[PLATFORM_vendor] || !of[PLATFORM_profile] ||
                               !of[PLATFORM_extensions]);
        FOR_EACH (Device, device, platform->devices) {
            Answers *answers = &device->answers;
            of = answers->of;
            /* AMD's program prints each work item size on a line of its own. */
            const Value *sizes = answers_value(answers, DEVICE_max_work_item_sizes);
            if (sizes && dump->report->source == SOURCE_AMD_CLINFO &&
                sizes->count != answers_number(answers, DEVICE_max_work_item_dimensions, 0))
                of[DEVICE_max_work_item_sizes] = NULL;
            drop_partial_lists(dump, answers, last,
                               !of[DEVICE_vendor_id] || !of[DEVICE_profile] ||
                                   !of[DEVICE_extensions]);
        }
    }
}

/* The final checks */

/* A failed build is no fault of a device that is not available, or has no compiler. */
static void drop_probe_without_compiler(Answers *answers)
{
    enum { COMPILER_NOT_AVAILABLE = -3 };
    const Value *probe = answers->of[DEEP_probe_kernel];
    if (probe && !(answers_number(answers, DEVICE_available, true) &&
                   answers_number(answers, DEVICE_compiler_available,
                                  probe->code != COMPILER_NOT_AVAILABLE)))
        answers->of[DEEP_probe_kernel] = NULL;
}

/* clinfo always prints the properties of OpenCL 1.0, except those of images, cache and local memory
 * on a device without them. */
static bool is_always_printed(const Property *property, const Answers *answers)
{
    PropertyId id = property_id(property);
    if (id == DEVICE_extensions_with_version)
        return answers->of[DEVICE_numeric_version] != NULL;
    if (property->topic == TOPIC_IMAGES && id != DEVICE_image_support &&
        !answers_number(answers, DEVICE_image_support, false))
        return false;
    return property->scope == SCOPE_DEVICE && !property->since && !property->extensions[0] &&
           id != DEVICE_global_mem_cache_size && id != DEVICE_global_mem_cacheline_size &&
           id != DEVICE_local_mem_size;
}

/* Every extension and feature is one word with an underscore. Anything else is a message that
 * another program wrote into the list, or a mark such as "..." for what was left out. */
static void drop_lists_with_other_words(Dump *dump, Answers *answers)
{
    FOR_EACH_PROPERTY (property) {
        const Value *list = answers_value(answers, property_id(property));
        if (!list || !property_lists_features(property))
            continue;
        FOR_EACH_ITEM (item, list) {
            if (str_is_word(item->name) && strchr(item->name, '_'))
                continue;
            dump_mark_incomplete(dump, "a list of %s is cut, or has a message in it",
                                 property->key);
            answers->of[property_id(property)] = NULL;
        }
    }
}

static void check_required_properties(Dump *dump, const Device *device)
{
    Strings missing = {0};
    FOR_EACH_PROPERTY (property)
        if (!device->answers.of[property_id(property)] &&
            is_always_printed(property, &device->answers))
            strings_add(dump->arena, &missing, property->key);
    if (missing.count)
        dump_mark_incomplete(dump, "%s lacks %s", device_name(device),
                             strings_join(dump->arena, &missing, 3));
}

/* A physical device has the same name under two drivers. Without the names of the platforms, a diff
 * could pair the wrong listings and report losses. */
static bool check_device_names(Dump *dump)
{
    typedef struct {
        const Platform *platform;
        const Device *device;
    } Listed;
    Map first_by_name = {0};
    FOR_EACH (const Platform, platform, dump->report->platforms) {
        FOR_EACH (const Device, device, platform->devices) {
            const char *name = answers_text(&device->answers, DEVICE_name);
            if (!name || platform->answers.of[PLATFORM_name])
                continue;
            Listed *first =
                map_get_or_add(dump->arena, &first_by_name, text_key(name), sizeof *first);
            if (!first->device)
                *first = (Listed){platform, device};
            else if (first->platform != platform &&
                     device_shared_hash(first->device) != device_shared_hash(device))
                return FAIL(dump->error,
                            "the dump does not name its platforms, as after `clinfo --prop`, and "
                            "two of them list a device of one name; run clinfo without options");
        }
    }
    return true;
}

bool dump_finish(Dump *dump, uint32_t last_line)
{
    FOR_EACH (Platform, platform, dump->report->platforms) {
        drop_lists_with_other_words(dump, &platform->answers);
        FOR_EACH (Device, device, platform->devices) {
            drop_lists_with_other_words(dump, &device->answers);
            answers_drop_invalid(&device->answers);
            drop_probe_without_compiler(&device->answers);
            check_required_properties(dump, device);
        }
    }
    if (dump->report->incomplete.count)
        dump_record_crash(dump, last_line);
    return check_device_names(dump);
}
