/* Values as the clinfo programs print them, in any dialect. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "model/device.h"

/* Flags and enum values */

/* The phrases of both programs for one vocabulary, including their spelling mistakes. */
typedef struct {
    const Vocabulary *vocabulary;
    const Term *words; /* NULL ends the list */
} WordList;

/* clang-format off */
#define WORD_LIST(vocabulary, ...) {&(vocabulary), (const Term[]){__VA_ARGS__, {0}}}

#define SVM_WORDS \
    {"Coarse-grained buffer sharing", 1}, {"Coarse grain buffer", 1}, \
    {"Fine-grained buffer sharing", 2}, {"Fine grain buffer", 2}, \
    {"Fine-grained system sharing", 4}, {"Fine grain system", 4}, {"Atomics", 8}
/* clang-format on */

static const WordList word_lists[] = {
    WORD_LIST(device_types, {"Default", 1}, {"CPU", 2}, {"GPU", 4}, {"Accelerator", 8},
              {"CL_DEVICE_TYPE_ACCRLERATOR", 8}, {"Custom", 16}),
    WORD_LIST(cache_types, {"None", 0}, {"Read-Only", 1}, {"Read only", 1}, {"Read/Write", 2}),
    WORD_LIST(local_memory_types, {"None", 0}, {"Local", 1}, {"Scratchpad", 1}, {"Global", 2}),
    WORD_LIST(fp_capabilities, {"Denormals", 1}, {"Denorms", 1}, {"Infinity and NANs", 2},
              {"Quiet NaNs", 2}, {"Round to nearest", 4}, {"Round to nearest even", 4},
              {"Round to zero", 8}, {"Round to infinity", 16}, {"Round to +ve and infinity", 16},
              {"IEEE754-2008 fused multiply-add", 32}, {"Support is emulated in software", 64},
              {"Correctly-rounded divide and sqrt operations", 128}),
    WORD_LIST(fp_atomic_capabilities, {"Global Load/Store", 1}, {"Global Add", 2},
              {"Global Min/Max", 4}, {"Local Load/Store", 0x10000}, {"Local Add", 0x20000},
              {"Local Min/Max", 0x40000}, {"CL_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT", 1},
              {"CL_GLOBAL_FP_ATOMIC_ADD_EXT", 2}, {"CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT", 4},
              {"CL_LOCAL_FP_ATOMIC_LOAD_STORE_EXT", 0x10000},
              {"CL_LOCAL_FP_ATOMIC_ADD_EXT", 0x20000}, {"CL_LOCAL_FP_ATOMIC_MIN_MAX_EXT", 0x40000}),
    WORD_LIST(execution_capabilities, {"Run OpenCL kernels", 1}, {"Execute OpenCL kernels", 1},
              {"Run native kernels", 2}, {"Execute native function", 2}),
    WORD_LIST(queue_properties, {"Out-of-order execution", 1}, {"Out-of-Order", 1},
              {"Profiling", 2}),
    WORD_LIST(svm_capabilities, SVM_WORDS),
    WORD_LIST(arm_svm_capabilities, SVM_WORDS, {"CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", 1},
              {"CL_DEVICE_SVM_FINE_GRAIN_BUFFER", 2}, {"CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", 4},
              {"CL_DEVICE_SVM_ATOMICS", 8}),
    WORD_LIST(atomic_capabilities, {"relaxed", 1}, {"acquire/release", 2},
              {"sequentially-consistent", 4}, {"work-item scope", 8}, {"work-group scope", 16},
              {"device scope", 32}, {"all-devices scope", 64}),
    WORD_LIST(enqueue_capabilities, {"supported", 1}, {"replaceable default queue", 2}),
    WORD_LIST(partition_schemes, {"None", 0}, {"none specified", 0}, {"CL_NONE", 0},
              {"equally", 0x1086}, {"by counts", 0x1087}, {"by affinity domain", 0x1088},
              {"by names (Intel)", 0x4052}),
    WORD_LIST(fission_schemes, {"None", 0}, {"none specified", 0}, {"CL_NONE", 0},
              {"equally", 0x4050}, {"by counts", 0x4051}, {"by names (Intel)", 0x4052},
              {"CL_DEVICE_PARTITION_BY_NAMES_INTEL", 0x4052}, {"by affinity domain", 0x4053}),
    WORD_LIST(affinity_domains, {"NUMA", 1}, {"L4 cache", 2}, {"L3 cache", 4}, {"L2 cache", 8},
              {"L1 cache", 16}, {"next partitionable", 32}, {"next partitionalbe", 32}),
    WORD_LIST(fission_domains, {"L1 cache", 1}, {"L2 cache", 2}, {"L3 cache", 3}, {"L4 cache", 4},
              {"NUMA", 0x10}, {"next fissionable", 0x100}),
    WORD_LIST(command_buffer_capabilities, {"kernel printf", 1}, {"device side enqueue", 2},
              {"simultaneous use", 4}, {"out of order", 8}),
    WORD_LIST(mutable_dispatch_fields, {"Global Offset", 1}, {"Local Offset", 2},
              {"Global Size", 2}, {"Local Size", 4}, {"Arguments", 8}, {"Exec Info", 16}),
    WORD_LIST(terminate_capabilities, {"Context", 1}),
    WORD_LIST(semaphore_types, {"Binary", 1}),
    WORD_LIST(semaphore_handles, {"Opaque FD", 0x2055}, {"Opaque Win32", 0x2056},
              {"Opaque Win32 KMT", 0x2057}, {"Sync FD", 0x2058}, {"D3D12 Fence", 0x2059}),
    WORD_LIST(memory_handles, {"Opaque FD", 0x2060}, {"Opaque Win32", 0x2061},
              {"Opaqe Win32", 0x2061}, {"Opaque Win32 KMT", 0x2062}, {"D3D11 Texture", 0x2063},
              {"D3D11 Texture KMT", 0x2064}, {"D3D12 Heap", 0x2065}, {"D3D12 Resource", 0x2066},
              {"DMA buffer", 0x2067}),
    WORD_LIST(intel_usm_capabilities, {"USM access", 1}, {"USM atomic access", 2},
              {"USM concurrent access", 4}, {"USM concurrent atomic access", 8}),
    WORD_LIST(intel_features, {"DP4A", 1}, {"DPAS", 2}),
    WORD_LIST(arm_scheduling_controls, {"Kernel batching", 1}, {"Work-group batch size", 2},
              {"Work-group batch size modifier", 4}, {"Deferred flush", 8},
              {"Register allocation", 16}, {"Warp throttling", 32},
              {"Compute unit batch queue size", 64}, {"Compute unit limit", 128}),
    WORD_LIST(arm_termination_capabilities, {"Controlled Success", 1}, {"Controlled Failure", 2},
              {"Controlled Failurure", 2}, {"Query", 4}),
};

static const Term *find_word(const Vocabulary *vocabulary, const char *word)
{
    for (const WordList *list = word_lists; list < word_lists + COUNT_OF(word_lists); list++)
        for (const Term *term = list->words;
             (!vocabulary || list->vocabulary == vocabulary) && term->name; term++)
            if (str_equal_nocase(term->name, word))
                return term;
    return NULL;
}

bool flag_word_value(const Vocabulary *vocabulary, const char *word, uint64_t *value)
{
    const Term *term = find_word(vocabulary, word);
    if (term) {
        *value = term->value;
        return true;
    }
    /* clinfo prints a value that it has no name for as "<unknown> (0x40)". */
    const char *number = strstr(word, "<unknown> (");
    if (number && scan_literal(&number, "<unknown> ("))
        return scan_uint(&number, value);
    return vocabulary_value(vocabulary, word, value);
}

bool flag_word_is_known(const char *word)
{
    return find_word(NULL, word) != NULL;
}

/* clinfo prints the global flags in rising order, and then the local ones under the same names, so
 * a flag that does not rise starts the local half. If all rise, either half could be meant, and
 * they are unknown. */
static void split_fp_atomics(Value *flags, const Value *printed)
{
    uint64_t previous = 0, global_half = (UINT64_C(1) << LOCAL_FP_ATOMICS_SHIFT) - 1;
    uint32_t shift = 0;
    flags->number = 0;
    FOR_EACH_ITEM (item, printed) {
        shift = item->number <= previous ? LOCAL_FP_ATOMICS_SHIFT : shift;
        previous = item->number;
        flags->number |= item->number << shift;
    }
    if (flags->number <= global_half)
        *flags = (Value){.unknown_bits = flags->number | flags->number << LOCAL_FP_ATOMICS_SHIFT};
}

/* Adds the value of each phrase as an item. Returns false if one is not understood. */
static bool parse_terms(Arena *arena, const Vocabulary *vocabulary, const char *text, Value *terms)
{
    Strings phrases = str_split(arena, text, ",|");
    for (size_t i = 0; i < phrases.count; i++) {
        /* A missing comma in clinfo's source joins a run of filler names to one real name. */
        const char *phrase = phrases.items[i], *filler = strstr(phrase, "CL_UNKNOWN_");
        uint64_t value;
        if (!flag_word_value(vocabulary,
                             filler ? arena_substring(arena, phrase, (size_t)(filler - phrase))
                                    : phrase,
                             &value))
            return false;
        value_add_item(arena, terms, NULL, value);
    }
    return true;
}

static bool parse_flags(Arena *arena, const Vocabulary *vocabulary, const char *text, Value *flags)
{
    Value terms = {0};
    if (!parse_terms(arena, vocabulary, text, &terms))
        return false;
    FOR_EACH_ITEM (term, &terms)
        flags->number |= term->number;
    if (vocabulary == &fp_atomic_capabilities && strstr(text, "CL_GLOBAL_"))
        split_fp_atomics(flags, &terms);
    return true;
}

/* Intel's queue families */

#define PROPERTIES_LABEL "Queue properties"
#define CAPABILITIES_LABEL "Capabilities"

/* Parses a line such as "ccs   (1)", and returns where the name ends, or NULL. */
static const char *find_count(const char *line, uint64_t *count)
{
    const char *open = strrchr(line, '('), *at = open ? open + 1 : "";
    return scan_digits(&at, 10, count) && scan_literal(&at, ")") && !*str_skip_blanks(at) ? open
                                                                                          : NULL;
}

bool continues_queue_families(const char *line)
{
    uint64_t count;
    line = str_skip_blanks(line);
    return str_starts(line, PROPERTIES_LABEL) || str_starts(line, CAPABILITIES_LABEL) ||
           find_count(line, &count);
}

static bool set_family_properties(Arena *arena, Value *families, const char *text)
{
    Value flags = {0};
    if (families->count == 0 || !parse_flags(arena, &queue_properties, text, &flags))
        return false;
    families->items[families->count - 1].queue_properties = flags.number;
    return true;
}

/* clinfo repeats a family's properties in place of its capabilities, so those stay unknown. */
static void add_family(Arena *arena, Value *families, const char *name, uint64_t count)
{
    *VECTOR_PUSH(arena, *families) = (Item){name, count, 0, QUEUE_CAPABILITIES_UNKNOWN};
}

static bool read_family_lines(Arena *arena, const char *text, Value *families)
{
    Strings lines = str_split(arena, text, "\n");
    size_t described = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *name_end;
        uint64_t count;
        if (scan_literal(&line, PROPERTIES_LABEL))
            described += set_family_properties(arena, families, line);
        else if ((name_end = find_count(line, &count)))
            add_family(arena, families, str_trim(arena, line, (size_t)(name_end - line)), count);
    }
    return described == families->count;
}

/* Parses the raw form, "ccs:1:PROPERTY | PROPERTY:CAPABILITY | CAPABILITY bcs:1:...". */
static bool read_family_fields(Arena *arena, const char *text, Value *families)
{
    for (const char *colon; (colon = strchr(text, ':'));) {
        const char *name = colon, *at = colon + 1;
        uint64_t count;
        while (name > text && !is_blank(name[-1]))
            name--;
        if (!scan_digits(&at, 10, &count) || !scan_literal(&at, ":") || !(text = strchr(at, ':')))
            return false;
        add_family(arena, families, arena_substring(arena, name, (size_t)(colon - name)), count);
        if (!set_family_properties(arena, families,
                                   arena_substring(arena, at, (size_t)(text++ - at))))
            return false;
    }
    return true;
}

/* Values by type */

const Value *parse_query_error(Arena *arena, const char *text)
{
    const char *start = strchr(text, '<');
    if (!start || !str_ends(text, ">"))
        return NULL;
    if (strstr(start, " : size mismatch"))
        return value_new_error(arena, 0, "the driver gave the wrong size for this query");
    const char *rest = strstr(start, " : error ");
    int32_t code;
    return rest && scan_literal(&rest, " : error ") && scan_error_code(&rest, &code)
               ? value_new_error(arena, code, NULL)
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

/* Parses a series of "OpenCL C 0x402000 (1.2.0)" or of "OpenCL C:0x402000". */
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

/* Parses "PCI-E, 0000:04:00.0", or AMD's "PCI[ B#4, D#0, F#0 ]" with its signed decimal bytes. */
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
        return (strchr(text, ':') ? read_family_fields(arena, text, draft)
                                  : read_family_lines(arena, text, draft)) &&
               (draft->count || !*text);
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
