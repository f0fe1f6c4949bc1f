/* Turns a driver's bytes into a typed value. */
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "model/device.h"
#include "model/wire.h"

typedef struct {
    Arena *arena;
    const Property *property;
    const char *bytes;
    size_t size;
    Value draft;
} AnswerDecoder;

static uint64_t integer_at(const char *bytes, size_t size)
{
    uint32_t narrow;
    uint64_t wide;
    memcpy(size == sizeof narrow ? (void *)&narrow : (void *)&wide, bytes, size);
    return size == sizeof narrow ? narrow : wide;
}

/* A missing NUL is tolerated, since the size says where the text ends. */
static const char *clean_text(Arena *arena, const char *bytes, size_t size)
{
    const char *text = utf8_repair(arena, bytes, size);
    return str_trim(arena, text, strlen(text));
}

static bool decode_integer(AnswerDecoder *decoder)
{
    const Property *property = decoder->property;
    Value *draft = &decoder->draft;
    size_t size = decoder->size;
    /* NVIDIA gives one 64-bit set of flags in 32 bits. Unlike a truncated number, that is harmless.
     */
    bool any_width = property->any_width || property->type == TYPE_FLAGS;
    if (any_width ? size != sizeof(uint32_t) && size != sizeof(uint64_t)
                  : size != wire_integer_size(property->wire))
        return false;
    uint64_t number = integer_at(decoder->bytes, size);
    if (property->type == TYPE_TEXT)
        draft->text = vocabulary_name(decoder->arena, property->vocabulary, number);
    else
        draft->number = property->type == TYPE_BOOL ? number != 0 : number;
    if (property->type == TYPE_FLAGS && size != sizeof(uint64_t))
        draft->odd_size = (uint8_t)size;
    return true;
}

static bool decode_integers(AnswerDecoder *decoder)
{
    const Property *property = decoder->property;
    size_t width = wire_integer_size(property->wire);
    if (decoder->size % width)
        return false;
    for (size_t at = 0; at < decoder->size; at += width) {
        uint64_t number = integer_at(decoder->bytes + at, width);
        if (number == 0 && property->wire == WIRE_ZERO_ENDED)
            continue;
        if (property->type == TYPE_NAMES)
            value_add_item(decoder->arena, &decoder->draft,
                           vocabulary_name(decoder->arena, property->vocabulary, number), 0);
        else
            value_add_item(decoder->arena, &decoder->draft, NULL, number);
    }
    return true;
}

static bool decode_separated_names(AnswerDecoder *decoder, const char *separators)
{
    Arena *arena = decoder->arena;
    Strings names = str_split(arena, utf8_repair(arena, decoder->bytes, decoder->size), separators);
    FOR_EACH (const char *, name, names)
        value_add_item(arena, &decoder->draft, *name, 0);
    return true;
}

static bool decode_consecutive_names(AnswerDecoder *decoder)
{
    for (size_t at = 0, length; at < decoder->size; at += length + 1) {
        length = strnlen(decoder->bytes + at, decoder->size - at);
        value_add_item(decoder->arena, &decoder->draft,
                       clean_text(decoder->arena, decoder->bytes + at, length), 0);
    }
    return true;
}

static bool decode_name_versions(AnswerDecoder *decoder)
{
    WireNameVersion entry;
    for (size_t at = 0; at + sizeof entry <= decoder->size; at += sizeof entry) {
        memcpy(&entry, decoder->bytes + at, sizeof entry);
        const char *name = clean_text(decoder->arena, entry.name, sizeof entry.name);
        if (*name)
            value_add_item(decoder->arena, &decoder->draft, name, entry.version);
    }
    return decoder->size % sizeof entry == 0;
}

static bool decode_queue_families(AnswerDecoder *decoder)
{
    WireQueueFamily family;
    for (size_t at = 0; at + sizeof family <= decoder->size; at += sizeof family) {
        memcpy(&family, decoder->bytes + at, sizeof family);
        *VECTOR_PUSH(decoder->arena, decoder->draft) =
            (Item){clean_text(decoder->arena, family.name, sizeof family.name), family.count,
                   family.properties, family.capabilities};
    }
    return decoder->size % sizeof family == 0;
}

static bool decode_switches(AnswerDecoder *decoder)
{
    const Vocabulary *switches = decoder->property->vocabulary;
    if (decoder->size != switches->count * sizeof(uint32_t))
        return false;
    for (size_t i = 0; i < switches->count; i++)
        if (integer_at(decoder->bytes + i * sizeof(uint32_t), sizeof(uint32_t)))
            decoder->draft.number |= switches->terms[i].value;
    return true;
}

static bool decode_image_formats(AnswerDecoder *decoder)
{
    Arena *arena = decoder->arena;
    ImageFormatRecord format;
    for (size_t at = 0; at + sizeof format <= decoder->size; at += sizeof format) {
        memcpy(&format, decoder->bytes + at, sizeof format);
        if (format.type >= image_types.count || format.access >= image_accesses.count)
            return false;
        const char *name = arena_printf(
            arena, "%s/%s", vocabulary_name(arena, &channel_orders, format.channel_order),
            vocabulary_name(arena, &channel_types, format.channel_type));
        value_add_item(arena, &decoder->draft, name, image_use_bit(format.type, format.access));
    }
    return decoder->size % sizeof format == 0;
}

static bool decode_measurement(AnswerDecoder *decoder)
{
    MeasurementRecord measurement;
    if (decoder->size != sizeof measurement)
        return false;
    memcpy(&measurement, decoder->bytes, sizeof measurement);
    decoder->draft.number = MIN(measurement.number, MAX_MEASURED * THOUSANDTHS);
    decoder->draft.spread = (uint32_t)MIN(measurement.spread, MAX_SPREAD);
    return true;
}

static bool decode_uuid(AnswerDecoder *decoder, size_t size)
{
    if (decoder->size == size)
        decoder->draft.text = uuid_format(decoder->arena, (const uint8_t *)decoder->bytes, size);
    return decoder->size == size;
}

static bool decode_pci_address(AnswerDecoder *decoder)
{
    PciAddress address;
    WireAmdTopology topology;
    if (decoder->property->wire == WIRE_PCI_KHR && decoder->size == sizeof address) {
        memcpy(&address, decoder->bytes, sizeof address);
    } else if (decoder->property->wire == WIRE_PCI_AMD && decoder->size == sizeof topology) {
        memcpy(&topology, decoder->bytes, sizeof topology);
        if (topology.type != AMD_TOPOLOGY_PCIE)
            return true;
        address = (PciAddress){0, topology.bus, topology.device, topology.function};
    } else {
        return false;
    }
    decoder->draft.text = pci_format(decoder->arena, address);
    return true;
}

/* Returns false if the answer has the wrong size for its type. */
static bool decode(AnswerDecoder *decoder)
{
    const Property *property = decoder->property;
    switch (property->wire) {
    case WIRE_NONE:
        if (property->judgement == JUDGE_MEASURED)
            return decode_measurement(decoder);
        return property->type == TYPE_IMAGE_FORMATS && decode_image_formats(decoder);
    case WIRE_STRING:
        decoder->draft.text = clean_text(decoder->arena, decoder->bytes, decoder->size);
        return true;
    case WIRE_SPACED:
        return decode_separated_names(decoder, BLANKS);
    case WIRE_SEMICOLONS:
        return decode_separated_names(decoder, ";");
    case WIRE_POINTERS:
        return decode_consecutive_names(decoder);
    case WIRE_UUID:
        return decode_uuid(decoder, UUID_SIZE);
    case WIRE_LUID:
        return decode_uuid(decoder, LUID_SIZE);
    case WIRE_PCI_KHR:
    case WIRE_PCI_AMD:
        return decode_pci_address(decoder);
    case WIRE_STRUCT:
        return property->type == TYPE_VERSIONED_NAMES  ? decode_name_versions(decoder)
               : property->type == TYPE_QUEUE_FAMILIES ? decode_queue_families(decoder)
                                                       : decode_switches(decoder);
    default:
        if (property->type == TYPE_NAMES || property_is_integer_list(property))
            return decode_integers(decoder);
        return decode_integer(decoder);
    }
}

const Value *decode_answer(Arena *arena, const Property *property, const void *bytes, size_t size)
{
    AnswerDecoder decoder = {.arena = arena, .property = property, .bytes = bytes, .size = size};
    if (!decode(&decoder))
        return value_new_error(
            arena, 0,
            arena_printf(arena, "the driver gave %zu byte%s, the wrong size for this query", size,
                         str_plural(size)));
    if (property->type == TYPE_TEXT && !decoder.draft.text)
        return NULL;
    return value_finish(arena, property, decoder.draft);
}
