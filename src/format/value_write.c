/* Writes values and errors into a report's document. */
#include "format/format.h"
#include "model/display.h"

void quantity_write(Node *parent, const char *key, Unit unit, uint64_t number)
{
    if (unit == UNIT_NONE) {
        node_add_uint(parent, key, number);
        return;
    }
    Node *quantity = node_add_one_line(parent, key, NODE_MAP);
    if (unit_is_fractional(unit))
        node_add_number(quantity, "value", display_decimal(parent->arena, number, THOUSANDTHS));
    else
        node_add_uint(quantity, "value", number);
    node_add_string(quantity, "unit", unit_name(unit));
    if (unit == UNIT_CAPACITY || unit == UNIT_KIB)
        node_add_number(quantity, "gib", display_gib(parent->arena, unit, number));
}

static Node *write_bits(Node *parent, const char *key, const Vocabulary *vocabulary, uint64_t bits)
{
    Node *flags = node_add_one_line(parent, key, NODE_MAP);
    Strings names = display_flag_names(parent->arena, vocabulary, bits);
    node_add_uint(flags, "raw", bits);
    node_add_strings(flags, "flags", &names);
    return flags;
}

static void write_flags(Node *parent, const char *key, const Property *property, const Value *value)
{
    Node *flags = write_bits(parent, key, property->vocabulary, value->number);
    if (value->unknown_bits) {
        Strings names =
            display_flag_names(parent->arena, property->vocabulary, value->unknown_bits);
        node_add_strings(flags, "unknown", &names);
    }
    if (value->odd_size)
        node_add_uint(flags, "size", value->odd_size);
}

static void write_switches(Node *switches, const Vocabulary *vocabulary, uint64_t bits)
{
    for (size_t i = 0; i < vocabulary->count; i++)
        node_add_bool(switches, vocabulary->terms[i].name, bits & vocabulary->terms[i].value);
}

static void write_queue_family(Node *family, const Item *item)
{
    node_add_string(family, "name", item->name);
    node_add_uint(family, "count", item->number);
    write_bits(family, "properties", &queue_properties, item->queue_properties);
    if (item->queue_capabilities != QUEUE_CAPABILITIES_UNKNOWN)
        write_bits(family, "capabilities", &intel_queue_capabilities, item->queue_capabilities);
}

static void write_item(Node *list, const Property *property, const Item *item)
{
    if (property->type == TYPE_NAMES) {
        node_add_string(list, NULL, item->name);
    } else if (property->type == TYPE_VERSIONED_NAMES) {
        Node *entry = node_add(list, NULL, NODE_MAP);
        node_add_string(entry, "name", item->name);
        node_add_string(entry, "version", version_format(list->arena, item->number));
    } else if (property->type == TYPE_QUEUE_FAMILIES) {
        write_queue_family(node_add(list, NULL, NODE_MAP), item);
    } else if (property->type == TYPE_FLAGS_LIST) {
        write_bits(list, NULL, property->vocabulary, item->number);
    } else {
        quantity_write(list, NULL, property->unit, item->number);
    }
}

static void write_probe(Node *probe, const Value *value)
{
    node_add_string(probe, "status", probe_status_names[value->number]);
    node_add_string(probe, "step", value->step);
    if (value->code)
        node_add_int(probe, "code", value->code);
    node_add_string(probe, "message", value->text);
    node_add_string(probe, "log", value->log);
}

static void write_builds(Node *list, const Builds *builds)
{
    FOR_EACH (const Build, build, *builds) {
        Node *node = node_add(list, NULL, NODE_MAP);
        Value outcome = build_outcome(build);
        node_add_string(node, "file", build->file);
        node_add_string(node, "digest", build->digest);
        node_add_string(node, "source_digest", build->source_digest);
        write_probe(node, &outcome);
        Node *kernels = node_add(node, "kernels", NODE_LIST);
        FOR_EACH (const BuiltKernel, kernel, build->kernels) {
            Node *entry = node_add_one_line(kernels, NULL, NODE_MAP);
            node_add_string(entry, "name", kernel->name);
            for (size_t i = 0; i < KERNEL_FIGURES; i++) {
                const Property *figure = &property_table[kernel_figures[i]];
                if (kernel->figures[i] != FIGURE_UNKNOWN)
                    quantity_write(entry, figure->key, figure->unit, kernel->figures[i]);
            }
        }
    }
}

static void write_image_formats(Node *types, const Value *value)
{
    for (size_t type = 0; type < image_types.count; type++) {
        Node *accesses = NULL;
        for (size_t access = 0; access < image_accesses.count; access++) {
            Strings formats = {0};
            FOR_EACH_ITEM (format, value)
                if (format->number & image_use_bit(type, access))
                    strings_add(types->arena, &formats, format->name);
            if (formats.count && !accesses)
                accesses = node_add(types, image_types.terms[type].name, NODE_MAP);
            if (formats.count)
                node_add_strings(accesses, image_accesses.terms[access].name, &formats);
        }
    }
}

static void write_typed(Node *parent, const char *key, const Property *property, const Value *value)
{
    switch (property->type) {
    case TYPE_BOOL:
        node_add_bool(parent, key, value->number);
        break;
    case TYPE_NUMBER:
        quantity_write(parent, key, property->unit, value->number);
        if (property->judgement == JUDGE_MEASURED)
            node_add_number(parent->last, "spread",
                            display_decimal(parent->arena, value->spread, WHOLE_SPREAD));
        break;
    case TYPE_BUILDS:
        write_builds(node_add(parent, key, NODE_LIST), value->builds);
        break;
    case TYPE_VERSION:
        node_add_string(parent, key,
                        version_format_as(parent->arena, property->layout, value->number));
        break;
    case TYPE_FLAGS:
        write_flags(parent, key, property, value);
        break;
    case TYPE_SWITCHES:
        write_switches(node_add_one_line(parent, key, NODE_MAP), property->vocabulary,
                       value->number);
        break;
    case TYPE_TEXT:
        node_add_string(parent, key, value->text);
        break;
    case TYPE_PROBE:
        write_probe(node_add_one_line(parent, key, NODE_MAP), value);
        break;
    case TYPE_IMAGE_FORMATS:
        write_image_formats(node_add(parent, key, NODE_MAP), value);
        break;
    default: {
        Node *list = node_add_one_line(parent, key, NODE_LIST);
        FOR_EACH_ITEM (item, value)
            write_item(list, property, item);
    }
    }
}

void value_write(Node *parent, const char *key, const Property *property, const Value *value)
{
    if (value->verbatim) {
        node_add_copy(parent, key, value->verbatim)->one_line = true;
    } else if (value->is_error) {
        Node *error = node_add_one_line(parent, key, NODE_MAP);
        node_add_int(error, "code", value->code);
        node_add_string(error, "message", value->text);
    } else {
        write_typed(parent, key, property, value);
    }
}

const char *value_plain_text(Arena *arena, const Property *property, const Value *value)
{
    if (value->is_error)
        return value->text;
    Node *holder = node_new(arena, NODE_LIST);
    value_write(holder, NULL, property, value);
    return json_plain_text(arena, holder->first);
}
