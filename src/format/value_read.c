/* Reads values and errors from a report's document. */
#include <stdlib.h>

#include "base/str.h"
#include "format/internal.h"
#include "model/display.h"

typedef struct {
    Arena *arena;
    const Property *property;
    Error *error;
    Value draft;
    bool has_newer_members; /* from a later format, so the value is written back as it was read */
} Reader;

static void note_newer_members(Reader *reader, const Node *map, const char *const *known)
{
    reader->has_newer_members |= shape_other_members(map, known) != NULL;
}

/* Reads a decimal as a count of 1 / `scale`, rounded. A NULL node passes. */
static bool read_decimal(const Node *node, uint32_t scale, double limit, uint64_t *number,
                         Error *error)
{
    double decimal = node_is(node, NODE_NUMBER) ? strtod(node->text, NULL) : -1;
    if (decimal >= 0 && decimal <= limit)
        *number = (uint64_t)(decimal * scale + 0.5);
    else if (node)
        return shape_refuse(node, arena_printf(node->arena, "a number from 0 to %g", limit), error);
    return true;
}

bool quantity_read(const Node *node, Unit unit, uint64_t *number, Error *error)
{
    if (unit == UNIT_NONE)
        return shape_uint(node, number, error);
    const Node *value, *name;
    if (node->kind != NODE_MAP)
        return shape_refuse(node, "{value, unit}", error);
    if (!shape_require(node, "value", &value, error) || !shape_require(node, "unit", &name, error))
        return false;
    if (!str_equal(node_string(name), unit_name(unit)))
        return shape_refuse(name, unit_name(unit), error);
    return unit_is_fractional(unit) ? read_decimal(value, THOUSANDTHS, MAX_MEASURED, number, error)
                                    : shape_uint(value, number, error);
}

static bool read_number(Reader *reader, const Node *node, uint64_t *number)
{
    if (!quantity_read(node, reader->property->unit, number, reader->error))
        return false;
    if (node->kind == NODE_MAP)
        note_newer_members(reader, node, KEYS("value", "unit", "gib"));
    return true;
}

static bool read_measurement(Reader *reader, const Node *node)
{
    uint64_t spread = 0;
    if (!quantity_read(node, reader->property->unit, &reader->draft.number, reader->error) ||
        !read_decimal(node_get(node, "spread"), WHOLE_SPREAD, (double)MAX_SPREAD / WHOLE_SPREAD,
                      &spread, reader->error))
        return false;
    note_newer_members(reader, node, KEYS("value", "unit", "spread"));
    reader->draft.spread = (uint32_t)spread;
    return true;
}

static bool read_version(Reader *reader, const Node *node, uint64_t *packed)
{
    return version_parse_as(reader->property->layout, str_or(node_string(node), ""), packed) ||
           shape_refuse(node, "a version such as \"3.0.0\"", reader->error);
}

static bool read_bits(Reader *reader, const Node *node, uint64_t *bits)
{
    const Node *raw;
    if (!shape_require(node, "raw", &raw, reader->error))
        return false;
    note_newer_members(reader, node, KEYS("raw", "flags", "unknown", "size"));
    return shape_uint(raw, bits, reader->error);
}

static bool read_flags(Reader *reader, const Node *node)
{
    Strings unknown = {0};
    uint64_t size = 0, bit;
    if (!read_bits(reader, node, &reader->draft.number) ||
        !shape_strings(reader->arena, node_get(node, "unknown"), &unknown, reader->error) ||
        !shape_uint(node_get(node, "size"), &size, reader->error))
        return false;
    reader->draft.odd_size = size == sizeof(uint32_t) ? sizeof(uint32_t) : 0;
    for (size_t i = 0; i < unknown.count; i++) {
        if (vocabulary_value(reader->property->vocabulary, unknown.items[i], &bit))
            reader->draft.unknown_bits |= bit;
        else
            reader->has_newer_members = true;
    }
    return true;
}

static bool read_switches(Reader *reader, const Node *node)
{
    if (!shape_expect(node, NODE_MAP, reader->error))
        return false;
    FOR_EACH_CHILD (member, node) {
        const Term *term = vocabulary_find(reader->property->vocabulary, member->key);
        if (!term)
            reader->has_newer_members = true;
        else if (!shape_expect(member, NODE_BOOL, reader->error))
            return false;
        else if (*member->text == 't')
            reader->draft.number |= term->value;
    }
    return true;
}

/* An older release wrote in hex what this one may have a name for. */
static bool read_name(Reader *reader, const Node *node, const char **name)
{
    const Vocabulary *vocabulary = reader->property->vocabulary;
    uint64_t number;
    if (!shape_string(node, name, reader->error))
        return false;
    if (vocabulary && str_starts(*name, "0x") && str_to_uint(*name, &number))
        *name = vocabulary_name(reader->arena, vocabulary, number);
    return true;
}

static bool read_versioned_name(Reader *reader, const Node *node, Item *item)
{
    const Node *version;
    if (!shape_require_string(node, "name", &item->name, reader->error) ||
        !shape_require(node, "version", &version, reader->error))
        return false;
    note_newer_members(reader, node, KEYS("name", "version"));
    return read_version(reader, version, &item->number);
}

static bool read_queue_family(Reader *reader, const Node *node, Item *item)
{
    const Node *count, *properties, *capabilities = node_get(node, "capabilities");
    Error *error = reader->error;
    if (!shape_require_string(node, "name", &item->name, error) ||
        !shape_require(node, "count", &count, error) ||
        !shape_require(node, "properties", &properties, error))
        return false;
    note_newer_members(reader, node, KEYS("name", "count", "properties", "capabilities"));
    item->queue_capabilities = QUEUE_CAPABILITIES_UNKNOWN;
    return shape_uint(count, &item->number, error) &&
           read_bits(reader, properties, &item->queue_properties) &&
           (!capabilities || read_bits(reader, capabilities, &item->queue_capabilities));
}

static bool read_item(Reader *reader, const Node *node, Item *item)
{
    switch (reader->property->type) {
    case TYPE_NAMES:
        return read_name(reader, node, &item->name);
    case TYPE_VERSIONED_NAMES:
        return read_versioned_name(reader, node, item);
    case TYPE_QUEUE_FAMILIES:
        return read_queue_family(reader, node, item);
    case TYPE_FLAGS_LIST:
        return read_bits(reader, node, &item->number);
    default:
        return read_number(reader, node, &item->number);
    }
}

static bool read_items(Reader *reader, const Node *list)
{
    Value *draft = &reader->draft;
    if (!shape_expect(list, NODE_LIST, reader->error))
        return false;
    draft->capacity = node_count(list);
    draft->items = ARENA_ARRAY(reader->arena, Item, draft->capacity);
    FOR_EACH_CHILD (element, list)
        if (!read_item(reader, element, &draft->items[draft->count++]))
            return false;
    return true;
}

#define OUTCOME_KEYS "status", "step", "code", "message", "log"

static bool read_outcome(const Node *node, Value *draft, Error *error)
{
    int index = 0;
    if (!shape_require_choice(node, "status", probe_status_names, PROBE_STATUS_COUNT, &index,
                              error))
        return false;
    draft->number = (uint64_t)index;
    return shape_string(node_get(node, "step"), &draft->step, error) &&
           shape_int(node_get(node, "code"), &draft->code, error) &&
           shape_string(node_get(node, "message"), &draft->text, error) &&
           shape_string(node_get(node, "log"), &draft->log, error);
}

static bool read_probe(Reader *reader, const Node *node)
{
    if (!read_outcome(node, &reader->draft, reader->error))
        return false;
    note_newer_members(reader, node, KEYS(OUTCOME_KEYS));
    return true;
}

static bool read_kernel(Reader *reader, const Node *node, BuiltKernel *kernel)
{
    size_t known = 1;
    if (!shape_require_string(node, "name", &kernel->name, reader->error))
        return false;
    for (size_t i = 0; i < KERNEL_FIGURES; i++) {
        const Property *figure = &property_table[kernel_figures[i]];
        const Node *member = node_get(node, figure->key);
        kernel->figures[i] = FIGURE_UNKNOWN;
        known += member != NULL;
        if (member && !quantity_read(member, figure->unit, &kernel->figures[i], reader->error))
            return false;
    }
    reader->has_newer_members |= node_count(node) > known;
    return true;
}

static bool read_build(Reader *reader, const Node *node, Build *build)
{
    Error *error = reader->error;
    Value outcome = {0};
    if (!shape_require_string(node, "file", &build->file, error) ||
        !shape_require_string(node, "digest", &build->digest, error) ||
        !shape_string(node_get(node, "source_digest"), &build->source_digest, error) ||
        !read_outcome(node, &outcome, error) ||
        !shape_list(node_get(node, "kernels"), MAX_KERNELS, error))
        return false;
    build_set_outcome(build, &outcome);
    note_newer_members(reader, node,
                       KEYS("file", "digest", "source_digest", "kernels", OUTCOME_KEYS));
    FOR_EACH_CHILD (kernel, node_get(node, "kernels"))
        if (!read_kernel(reader, kernel, VECTOR_PUSH(reader->arena, build->kernels)))
            return false;
    return true;
}

static bool read_builds(Reader *reader, const Node *list)
{
    Builds *builds = ARENA_NEW(reader->arena, Builds);
    reader->draft.builds = builds;
    if (!shape_list(list, MAX_KERNEL_FILES, reader->error))
        return false;
    FOR_EACH_CHILD (build, list)
        if (!read_build(reader, build, VECTOR_PUSH(reader->arena, *builds)))
            return false;
    return true;
}

static bool read_image_use(Reader *reader, const char *type_name, const Node *list)
{
    const Term *type = vocabulary_find(&image_types, type_name);
    const Term *access = vocabulary_find(&image_accesses, list->key);
    Strings formats = {0};
    if (!type || !access) {
        reader->has_newer_members = true;
        return true;
    }
    if (!shape_strings(reader->arena, list, &formats, reader->error))
        return false;
    uint64_t use =
        image_use_bit((size_t)(type - image_types.terms), (size_t)(access - image_accesses.terms));
    for (size_t i = 0; i < formats.count; i++)
        value_add_item(reader->arena, &reader->draft, formats.items[i], use);
    return true;
}

static bool read_image_formats(Reader *reader, const Node *types)
{
    if (!shape_expect(types, NODE_MAP, reader->error))
        return false;
    FOR_EACH_CHILD (type, types) {
        if (!shape_expect(type, NODE_MAP, reader->error))
            return false;
        FOR_EACH_CHILD (list, type)
            if (!read_image_use(reader, type->key, list))
                return false;
    }
    return true;
}

static bool read_typed(Reader *reader, const Node *node)
{
    Value *draft = &reader->draft;
    switch (reader->property->type) {
    case TYPE_BOOL:
        draft->number = node->kind == NODE_BOOL && *node->text == 't';
        return shape_expect(node, NODE_BOOL, reader->error);
    case TYPE_NUMBER:
        return reader->property->judgement == JUDGE_MEASURED
                   ? read_measurement(reader, node)
                   : read_number(reader, node, &draft->number);
    case TYPE_BUILDS:
        return read_builds(reader, node);
    case TYPE_VERSION:
        return read_version(reader, node, &draft->number);
    case TYPE_FLAGS:
        return read_flags(reader, node);
    case TYPE_SWITCHES:
        return read_switches(reader, node);
    case TYPE_TEXT:
        return read_name(reader, node, &draft->text);
    case TYPE_PROBE:
        return read_probe(reader, node);
    case TYPE_IMAGE_FORMATS:
        return read_image_formats(reader, node);
    default:
        return read_items(reader, node);
    }
}

const Value *value_read(Arena *arena, const Property *property, const Node *node, Error *error)
{
    Reader reader = {.arena = arena, .property = property, .error = error};
    if (!read_typed(&reader, node)) {
        if (!str_starts(error->cause, property->key))
            error_set(error, error->place, "%s: %s", property->key, error->cause);
        return NULL;
    }
    reader.draft.verbatim = reader.has_newer_members ? node : NULL;
    return value_finish(arena, property, reader.draft);
}

const Value *value_read_error(Arena *arena, const Node *node, Error *error)
{
    const Node *code_node;
    const char *message = NULL;
    int32_t code = 0;
    if (!shape_require(node, "code", &code_node, error) || !shape_int(code_node, &code, error) ||
        !shape_string(node_get(node, "message"), &message, error))
        return NULL;
    const Node *verbatim = shape_other_members(node, KEYS("code", "message")) ? node : NULL;
    return value_finish_error(arena, (Value){.code = code, .text = message, .verbatim = verbatim});
}
