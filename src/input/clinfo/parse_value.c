#include "input/clinfo/parse_value.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "input/clinfo/flag_words.h"
#include "input/clinfo/parse_flags.h"
#include "input/clinfo/queue_families.h"
#include "model/identity.h"

const Value *parse_query_error(Arena *arena, const char *text)
{
    const char *start = strchr(text, '<');
    if (!start || !str_ends(text, ">"))
        return NULL;
    if (strstr(start, " : size mismatch"))
        return value_new_error(arena, 0, "the driver gave the wrong size for this query");
    const char *code = strstr(start, " : error ");
    uint64_t number;
    if (!code || !scan_literal(&code, " : error "))
        return NULL;
    int32_t sign = scan_literal(&code, "-") ? -1 : 1;
    return scan_digits(&code, 10, &number) && number <= INT32_MAX
               ? value_new_error(arena, sign * (int32_t)number, NULL)
               : NULL;
}

static bool is_unit(const char *text)
{
    static const char *const units[] = {"", "bytes", "bits", "pixels", "images", "MHz", "ns", "C"};
    size_t length = 0;
    char unit[8] = "";
    for (; is_letter(text[length]); length++)
        if (length + 1 < sizeof unit)
            unit[length] = text[length];
    text = str_skip_blanks(text + length);
    return str_index(unit, units, COUNT_OF(units)) >= 0 && (!*text || *text == '(');
}

bool parse_numbers(Arena *arena, const char *text, Value *numbers)
{
    for (uint64_t number; *text; text += strspn(text, BLANKS "x,/.")) {
        if (*text == '(' && strchr(text, ')'))
            text = strchr(text, ')') + 1;
        else if (scan_digits(&text, 10, &number))
            value_add_item(arena, numbers, NULL, number);
        else
            return is_unit(text);
    }
    return true;
}

static bool read_number(const Property *property, const char *text, uint64_t *number)
{
    if (property_id(property) == DEVICE_vendor_id && str_ends(text, "h"))
        return scan_digits(&text, 16, number) && str_equal(text, "h");
    return scan_uint(&text, number) && is_unit(str_skip_blanks(text));
}

static bool read_bool(const char *text, uint64_t *truth)
{
    static const char *const words[] = {"No",   "Yes", "CL_FALSE", "CL_TRUE", "false",
                                        "true", "0",   "1",        "Big",     "Little"};
    int index = str_index(text, words, COUNT_OF(words));
    *truth = index % 2 == 1;
    return index >= 0;
}

static bool read_names(Arena *arena, const Property *property, const char *text, Value *draft)
{
    Value terms = {0};
    if (!property->vocabulary) {
        Strings names = str_split(arena, text, property->wire == WIRE_SEMICOLONS ? ";" : BLANKS);
        for (size_t i = 0; i < names.count; i++)
            value_add_item(arena, draft, names.items[i], 0);
        return true;
    }
    if (!parse_terms(arena, property->vocabulary, text, &terms))
        return false;
    FOR_EACH_ITEM (term, &terms)
        if (term->number)
            value_add_item(arena, draft, vocabulary_name(arena, property->vocabulary, term->number),
                           0);
    return true;
}

/* "OpenCL C 0x402000 (1.2.0)" or "OpenCL C:0x402000", over and over. */
static bool read_versioned_names(Arena *arena, const char *text, Value *draft)
{
    Strings words = str_split(arena, text, BLANKS ":");
    Text name = {0};
    for (size_t i = 0; i < words.count; i++) {
        uint64_t version;
        if (name.length && str_to_uint(words.items[i], &version) && version <= UINT32_MAX)
            value_add_item(arena, draft, text_finish(&name, arena), version);
        else if (*words.items[i] != '(')
            text_printf(&name, "%s%s", name.length ? " " : "", words.items[i]);
    }
    return !*text_finish(&name, arena);
}

/* "PCI-E, 0000:04:00.0", or in AMD's program "PCI[ B#4, D#0, F#0 ]" with signed decimal bytes. */
static bool read_pci_address(Arena *arena, const char *text, Value *draft)
{
    PciAddress address = {0};
    if (scan_literal(&text, "PCI[")) {
        uint32_t *parts[] = {&address.bus, &address.device, &address.function};
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            uint64_t number;
            text = str_find_or_end(text, '#');
            bool negative = scan_literal(&text, "#") && scan_literal(&text, "-");
            if (!scan_digits(&text, 10, &number))
                return false;
            *parts[i] = (uint8_t)(negative ? -number : number);
        }
    } else if (!scan_literal(&text, "PCI-E,") || !pci_parse(str_skip_blanks(text), &address)) {
        return false;
    }
    /* Older releases sign-extend a bus above 127. */
    address.bus &= UINT8_MAX;
    draft->text = pci_format(arena, address);
    return true;
}

static bool read_text(Arena *arena, const Property *property, const char *text, Value *draft)
{
    uint8_t bytes[UUID_SIZE];
    size_t size = property->wire == WIRE_UUID ? UUID_SIZE : LUID_SIZE;
    uint64_t number;
    switch (property->wire) {
    case WIRE_STRING:
        draft->text = text;
        return true;
    case WIRE_UUID:
    case WIRE_LUID:
        draft->text = uuid_parse(text, bytes, size) ? uuid_format(arena, bytes, size) : NULL;
        return draft->text != NULL;
    case WIRE_PCI_KHR:
    case WIRE_PCI_AMD:
        return !*text || read_pci_address(arena, text, draft);
    default:
        if (!flag_word_value(property->vocabulary, text, &number))
            return false;
        draft->text = vocabulary_name(arena, property->vocabulary, number);
        return true;
    }
}

/* clinfo names correctly rounded division only for single precision, but PoCL has it for double. */
static uint64_t unprinted_flags(const Property *property)
{
    bool leaves_out = property->vocabulary == &fp_capabilities &&
                      property_id(property) != DEVICE_single_fp_config;
    return leaves_out
               ? vocabulary_find(&fp_capabilities, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT")->value
               : 0;
}

static bool read_typed(Arena *arena, const Property *property, const char *text, Value *draft)
{
    switch (property->type) {
    case TYPE_BOOL:
        return read_bool(text, &draft->number);
    case TYPE_NUMBER:
        return read_number(property, text, &draft->number);
    case TYPE_VERSION:
        return read_number(property, text, &draft->number) && draft->number <= UINT32_MAX;
    case TYPE_FLAGS:
        draft->unknown_bits = unprinted_flags(property);
        return parse_flags(arena, property->vocabulary, text, draft);
    case TYPE_TEXT:
        return read_text(arena, property, text, draft);
    case TYPE_NAMES:
        return read_names(arena, property, text, draft);
    case TYPE_VERSIONED_NAMES:
        return read_versioned_names(arena, text, draft);
    case TYPE_NUMBERS:
    case TYPE_NUMBER_SET:
        return parse_numbers(arena, text, draft);
    case TYPE_QUEUE_FAMILIES:
        return parse_queue_families(arena, text, draft);
    default:
        return false;
    }
}

bool parse_value(Arena *arena, const Property *property, const char *text, const Value **value)
{
    Value draft = {0};
    text = str_trim(arena, text, strlen(text));
    *value = parse_query_error(arena, text);
    if (str_equal(text, "(n/a)"))
        text = "";
    if (*value || (property->wire == WIRE_DEVICES && *text))
        return true;
    if (!read_typed(arena, property, text, &draft))
        return false;
    if (property->type != TYPE_TEXT || draft.text)
        *value = value_finish(arena, property, draft);
    return true;
}
