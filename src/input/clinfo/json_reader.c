#include "input/clinfo/json_reader.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "format/json.h"
#include "format/shape.h"
#include "input/clinfo/build_log.h"
#include "input/clinfo/failed_call.h"
#include "input/clinfo/messages.h"
#include "input/clinfo/parse_value.h"
#include "input/clinfo/repair/json_mend.h"
#include "model/identity.h"

/* The number is the one thing in such an object that clinfo never garbles. */
static bool raw_number(const Node *object, uint64_t *number)
{
    const Node *raw = node_get(object, "raw");
    return node_to_uint(raw ? raw : node_get(object, " raw "), number);
}

static bool read_queue_family(Arena *arena, const Node *family, Value *draft)
{
    const Node *properties = node_get(family, "proprerties");
    Item item = {.name = family->key};
    if (!node_to_uint(node_get(family, "count"), &item.number) ||
        !raw_number(properties ? properties : node_get(family, "properties"),
                    &item.queue_properties))
        return false;
    /* See queue_families.h. */
    if (!raw_number(node_get(family, "capabilities"), &item.queue_capabilities) ||
        item.queue_capabilities == item.queue_properties)
        item.queue_capabilities = QUEUE_CAPABILITIES_UNKNOWN;
    *VECTOR_PUSH(arena, *draft) = item;
    return true;
}

static bool read_object(Arena *arena, const Property *property, const Node *object, Value *draft)
{
    if (property->type == TYPE_FLAGS || property->type == TYPE_NUMBER ||
        property->type == TYPE_VERSION)
        return raw_number(object, &draft->number) &&
               (property->type != TYPE_VERSION || draft->number <= UINT32_MAX);
    if (property->type != TYPE_VERSIONED_NAMES && property->type != TYPE_QUEUE_FAMILIES)
        return false;
    FOR_EACH_CHILD (member, object) {
        uint64_t version;
        if (property->type == TYPE_VERSIONED_NAMES && raw_number(member, &version) &&
            version <= UINT32_MAX)
            value_add_item(arena, draft, member->key, version);
        else if (property->type != TYPE_QUEUE_FAMILIES || !read_queue_family(arena, member, draft))
            return false;
    }
    return true;
}

static bool read_value(Arena *arena, const Property *property, const Node *node,
                       const Value **value)
{
    Value draft = {0};
    if (node->kind == NODE_MAP) {
        *value = read_object(arena, property, node, &draft) ? value_finish(arena, property, draft)
                                                            : NULL;
        return *value != NULL;
    }
    if (node->kind != NODE_LIST)
        return node->kind != NODE_NULL && parse_value(arena, property, node->text, value);
    Text joined = {0};
    FOR_EACH_CHILD (element, node)
        text_printf(&joined, "%s%s", joined.length ? ", " : "", str_or(element->text, "?"));
    return parse_value(arena, property, text_finish(&joined, arena), value);
}

static void read_answers(Dump *dump, const Node *object, bool of_platform, Answers *answers)
{
    FOR_EACH_CHILD (member, node_is(object, NODE_MAP) ? object : NULL) {
        const Property *property = property_by_opencl_name(member->key);
        const Value *value = NULL;
        if (str_equal(member->key, BUILD_LOG_NAME))
            continue;
        if (property && (property->scope == SCOPE_PLATFORM) == of_platform &&
            read_value(dump->arena, property, member, &value))
            answers->of[property_id(property)] = value;
        else
            *VECTOR_PUSH(dump->arena, *dump->not_understood) =
                (Line){.text = member->key, .number = member->place.line};
    }
}

/* Lists of versions repeat one key. jq keeps only the last, which would read as a loss. */
static void drop_collapsed_lists(Answers *answers)
{
    const Value *languages = answers_value(answers, DEVICE_opencl_c_all_versions);
    const Value *versioned = answers_value(answers, DEVICE_ils_with_version),
                *plain = answers_value(answers, DEVICE_il_version);
    /* Every driver with this query must list OpenCL C 1.0 and at least one more. */
    if (languages && languages->count == 1)
        answers->of[DEVICE_opencl_c_all_versions] = NULL;
    if (versioned && versioned->count && (!plain || versioned->count < plain->count))
        answers->of[DEVICE_ils_with_version] = NULL;
}

static bool read_device(Dump *dump, Platform *platform, const Node *object)
{
    Device *device = dump_add_device(dump, platform);
    if (!device)
        return false;
    read_answers(dump, object, false, &device->answers);
    drop_collapsed_lists(&device->answers);
    const char *printed = node_string(node_get(object, KERNEL_SYMBOL));
    if (printed)
        probe_record_printed(dump->arena, &device->answers, printed,
                             node_string(node_get(object, BUILD_LOG_NAME)));
    return true;
}

/* No count in the JSON shows that an option left something out, but the platform's object does. */
static bool is_described(const Platform *platform)
{
    static const PropertyId always_printed[] = {PLATFORM_name, PLATFORM_vendor, PLATFORM_version,
                                                PLATFORM_profile, PLATFORM_extensions};
    for (size_t i = 0; i < COUNT_OF(always_printed); i++)
        if (!platform->answers.of[always_printed[i]])
            return false;
    return true;
}

static bool read_platform(Dump *dump, const Node *properties, const Node *devices)
{
    Platform *platform = dump_add_platform(dump);
    if (!platform)
        return false;
    read_answers(dump, properties, true, &platform->answers);
    const Node *online = node_get(devices, "online");
    if (!shape_expect(online, NODE_LIST, dump->error))
        return false;
    if (!online)
        dump_mark_incomplete(dump, "the dump does not list the devices of %s",
                             platform_name(platform));
    else if (!is_described(platform))
        dump_mark_incomplete(dump, "the dump does not describe every platform" PARTIAL_RUN);
    FOR_EACH_CHILD (object, online) {
        if (!object->first)
            dump_mark_incomplete(dump, "the dump does not describe every device" PARTIAL_RUN);
        else if (!read_device(dump, platform, object))
            return false;
    }
    return true;
}

static void read_loader(Dump *dump, const Node *object)
{
    FOR_EACH_CHILD (member, node_is(object, NODE_MAP) ? object : NULL) {
        const Fact *fact = loader_fact_by_opencl_name(member->key);
        if (fact)
            dump_add_loader_fact(dump, fact, node_string(member));
    }
}

bool dump_read_json(Dump *dump, const Lines *lines)
{
    MendedJson mended = json_mend(dump->arena, lines, dump->not_understood);
    const Node *root = json_read(dump->arena, mended.json, KEYS_MAY_REPEAT, dump->error);
    const Node *platforms = node_get(root, "platforms"), *devices = node_get(root, "devices");
    if (!root || !shape_expect(platforms, NODE_LIST, dump->error) ||
        !shape_expect(devices, NODE_LIST, dump->error))
        return false;
    dump->report->source = SOURCE_CLINFO_JSON;
    if (mended.was_cut)
        dump_mark_incomplete(dump, "the JSON is cut off, or has a message inside a value");
    else if (!platforms)
        dump_mark_incomplete(dump, "the dump lacks its list of platforms");
    /* The two lists run side by side. */
    for (const Node *platform = node_first(platforms), *group = node_first(devices);
         platform || group;) {
        if (!read_platform(dump, platform, group))
            return false;
        platform = platform ? platform->next : NULL;
        group = group ? group->next : NULL;
    }
    read_loader(dump, node_get(root, "icd_loader"));
    if (!dump_finish(dump))
        return false;
    uint32_t last_line = 0;
    FOR_EACH (const Line, line, *lines)
        last_line = strstr(line->text, "\"CL_") ? line->number : last_line;
    dump_note_crash(dump, lines, last_line);
    return true;
}
