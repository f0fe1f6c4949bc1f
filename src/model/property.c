/* The property table, and the names of flags, enum values and error codes. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/property.h"
#include "os/thread.h"

#define BIT(position) (UINT64_C(1) << (position))
#define TERMS(...)                                                                                 \
    .terms = (const Term[]){__VA_ARGS__}, .count = COUNT_OF(((const Term[]){__VA_ARGS__}))

#include "model/table/terms.def"

const Term *vocabulary_find(const Vocabulary *vocabulary, const char *name)
{
    for (size_t i = 0; i < vocabulary->count; i++)
        if (str_equal_nocase(vocabulary->terms[i].name, name))
            return &vocabulary->terms[i];
    return NULL;
}

static const char *name_of(const Vocabulary *vocabulary, uint64_t value)
{
    for (size_t i = 0; i < vocabulary->count; i++)
        if (vocabulary->terms[i].value == value)
            return vocabulary->terms[i].name;
    return NULL;
}

const char *vocabulary_name(Arena *arena, const Vocabulary *vocabulary, uint64_t value)
{
    const char *name = name_of(vocabulary, value);
    return name ? name : arena_printf(arena, "0x%" PRIx64, value);
}

bool vocabulary_value(const Vocabulary *vocabulary, const char *name, uint64_t *value)
{
    const Term *term = vocabulary_find(vocabulary, name);
    if (term)
        *value = term->value;
    return term || (str_starts(name, "0x") && str_to_uint(name, value));
}

const char *error_code_name(Arena *arena, int32_t code)
{
    const char *name = name_of(&negated_error_codes, (uint64_t) - (int64_t)code);
    return name ? name : arena_printf(arena, "OpenCL error %" PRId32, code);
}

#define PLATFORM_PREFIX "platform."
#define CARD_PREFIX "card."

/* The macros that the rows of the table are written with. Each row has one of these types. */
#define BOOL .type = TYPE_BOOL, .wire = WIRE_UINT32
#define UINT .type = TYPE_NUMBER, .wire = WIRE_UINT32
#define ULONG .type = TYPE_NUMBER, .wire = WIRE_UINT64
#define SIZE .type = TYPE_NUMBER, .wire = WIRE_SIZE
#define PACKED_VERSION .type = TYPE_VERSION, .wire = WIRE_UINT32
#define STRING .type = TYPE_TEXT, .wire = WIRE_STRING
#define SPACED_NAMES .type = TYPE_NAMES, .wire = WIRE_SPACED
#define NAME_VERSIONS .type = TYPE_VERSIONED_NAMES, .wire = WIRE_STRUCT
#define FLAGS(terms) AS(FLAGS, UINT64), OF(terms)
#define ENUM(terms) AS(TEXT, UINT32), OF(terms)
#define ENUMS(terms) AS(NAMES, UINT32), OF(terms)
#define AS(type_, wire_) .type = TYPE_##type_, .wire = WIRE_##wire_

/* The options that a row may add to its type. */
#define OF(terms) .vocabulary = &(terms)
#define IN(unit_) .unit = UNIT_##unit_
#define SINCE(major, minor) .since = VERSION_OF(major, minor, 0)
#define WITH(...) .extensions = {__VA_ARGS__}
#define ALIAS(name) .alias = (name)
#define CAUSE(name) .cause = (name)
#define TWIN(key) .twin = #key
#define ANY_WIDTH .any_width = true
#define PACKED_AS(layout_) .layout = LAYOUT_##layout_
#define HIDES_SIZE .hides_size = true
#define VOLATILE_ON_POCL .is_volatile_on_pocl = true
#define IS_PRIVATE .is_private = true
#define IN_HEX .in_hex = true
#define FOLLOWS_MEMORY .follows_memory = true
#define DERIVED(how) .derivation = DERIVED_AS_##how
#define BY(option_) .option = (option_)
#define WITHIN(percent) .tolerance_percent = (percent)
#define LESS_IS_BETTER .less_is_better = true
#define OF_MACHINE .decider = DECIDED_BY_MACHINE
#define FROM_CORES .decider = DECIDED_FROM_CORES
#define FROM_MODEL .decider = DECIDED_FROM_MODEL
#define PCI_ID_ON_AMD .may_hold_pci_id = true
#define NAMES_FEATURES .names_features = true
#define HOLDS_VERSION .holds_version = true
#define COUNTS_OTHER_DEVICES .counts_other_devices = true
#define PAIRED_ON_RDNA .is_paired_on_rdna = true
#define SELECTS_BY(bits) .selecting_bits = (bits)
#define LISTED_IN(key, name) .listed_in = &property_table[DEVICE_##key], .listed_as = (name)
#define WRAPS(key, with)                                                                           \
    .wraps = &property_table[DEVICE_##key], .wraps_with = &property_table[DEVICE_##with]

const Property property_table[PROPERTY_COUNT] = {
#define ROW(scope_, key_, name, number, topic_, judgement_, meaning_, ...)                         \
    {.scope = SCOPE_##scope_,                                                                      \
     .key = #key_,                                                                                 \
     .opencl_name = (name),                                                                        \
     .query = (number),                                                                            \
     .topic = TOPIC_##topic_,                                                                      \
     .judgement = JUDGE_##judgement_,                                                              \
     .meaning = (meaning_),                                                                        \
     __VA_ARGS__},
#include "model/table/rows.def"
#undef ROW
};

/* Reading a fleet looks up millions of keys, so they have an index. */
enum { INDEX_SIZE = 1024 };
_Static_assert(PROPERTY_COUNT < INDEX_SIZE / 2, "the index of keys must stay sparse");
static const Property *key_index[INDEX_SIZE];

static size_t index_slot(Scope scope, const char *key)
{
    size_t slot = (size_t)(hash_string(scope, key) % INDEX_SIZE);
    while (key_index[slot] &&
           (key_index[slot]->scope != scope || strcmp(key_index[slot]->key, key) != 0))
        slot = (slot + 1) % INDEX_SIZE;
    return slot;
}

static void build_index(void)
{
    FOR_EACH_PROPERTY (property)
        key_index[index_slot(property->scope, property->key)] = property;
}

const Property *property_by_key(Scope scope, const char *key)
{
    static Once once = ONCE_INIT;
    run_once(&once, build_index);
    return key_index[index_slot(scope, key)];
}

const Property *property_by_name(const char *name)
{
    bool of_platform = str_starts_nocase(name, PLATFORM_PREFIX);
    bool of_card = str_starts_nocase(name, CARD_PREFIX);
    name += of_platform ? strlen(PLATFORM_PREFIX) : of_card ? strlen(CARD_PREFIX) : 0;
    const Property *found = NULL;
    FOR_EACH_PROPERTY (property) {
        if ((of_platform && property->scope != SCOPE_PLATFORM) ||
            of_card != (property->scope == SCOPE_CARD))
            continue;
        bool is_named = str_equal_nocase(name, property->key) ||
                        str_equal_nocase(name, property->alias) ||
                        str_equal_nocase(name, property->opencl_name);
        if (is_named && (!found || found->scope == SCOPE_PLATFORM))
            found = property;
    }
    return found;
}

const Property *property_by_opencl_name(const char *name)
{
    return str_starts(name, "CL_") ? property_by_name(name) : NULL;
}

const char *property_nearest_name(Arena *arena, const char *typed)
{
    Suggestion suggestion = {.typed = typed};
    FOR_EACH_PROPERTY (property) {
        suggestion_add(&suggestion, property_full_key(arena, property));
        suggestion_add(&suggestion, property->opencl_name);
        suggestion_add(&suggestion, property->alias);
    }
    return suggestion.nearest;
}

const char *property_full_key(Arena *arena, const Property *property)
{
    if (property->scope == SCOPE_PLATFORM)
        return arena_printf(arena, PLATFORM_PREFIX "%s", property->key);
    if (property->scope == SCOPE_CARD)
        return arena_printf(arena, CARD_PREFIX "%s", property->key);
    return property->key;
}

bool property_is_of_device(const Property *property)
{
    return property->scope == SCOPE_DEVICE || property->scope == SCOPE_DEEP;
}

bool property_is_set(const Property *property)
{
    Type type = property->type;
    return type == TYPE_NAMES || type == TYPE_VERSIONED_NAMES || type == TYPE_NUMBER_SET ||
           type == TYPE_IMAGE_FORMATS;
}

bool property_comes_with(const Property *property, const char *name)
{
    for (size_t i = 0; i < MAX_GATE_EXTENSIONS; i++)
        if (str_equal(property->extensions[i], name))
            return true;
    return str_equal(property->cause, name);
}

bool property_has_items(const Property *property)
{
    return property_is_set(property) || property_is_integer_list(property) ||
           property->type == TYPE_QUEUE_FAMILIES;
}

bool property_lists_features(const Property *property)
{
    return property->judgement == JUDGE_EXTENSIONS || property->names_features;
}

bool property_is_guarantee(const Property *property)
{
    return property->judgement <= JUDGE_PROBE;
}

bool property_is_integer_list(const Property *property)
{
    return property->type == TYPE_NUMBERS || property->type == TYPE_NUMBER_SET ||
           property->type == TYPE_FLAGS_LIST;
}

const PropertyList *property_list_fill(PropertyList *list, bool (*chosen)(const Property *))
{
    if (list->count == 0)
        FOR_EACH_PROPERTY (property)
            if (chosen(property))
                list->ids[list->count++] = property_id(property);
    return list;
}

bool unit_is_fractional(Unit unit)
{
    return unit == UNIT_GFLOPS || unit == UNIT_GB_PER_S || unit == UNIT_MICROSECONDS;
}

uint32_t property_closeness(const Property *property)
{
    uint32_t tolerance = property->tolerance_percent;
    if (property_is_memory_size(property))
        return 1;
    return property->less_is_better ? 100 * tolerance / (100 + tolerance) : tolerance;
}

PropertyId property_container(const Property *property)
{
    return property->scope == SCOPE_KERNEL ? DEEP_user_kernels : property_id(property);
}
