/* The property table, and the names of flags, enum values and error codes. */
#ifndef CLREPORT_MODEL_PROPERTY_H
#define CLREPORT_MODEL_PROPERTY_H

#include "model/version.h"

/* The names of flag bits, enum values and error codes. All of it is static data. */

typedef struct {
    const char *name;
    uint64_t value;
} Term;

typedef struct {
    const Term *terms; /* where values have an order of merit, worst first */
    size_t count;
    uint64_t drawbacks; /* flag bits that a device is better without */
} Vocabulary;

#define DEVICE_TYPE_DEFAULT_BIT UINT64_C(1)

extern const Vocabulary device_types, profiles, fp_capabilities, fp_atomic_capabilities,
    cache_types, local_memory_types, execution_capabilities, queue_properties, svm_capabilities,
    unified_svm_capabilities, atomic_capabilities, enqueue_capabilities, partition_schemes,
    affinity_domains, fission_schemes, fission_domains, dot_product_inputs,
    dot_product_accelerations, kernel_clock_scopes, command_buffer_capabilities,
    platform_command_buffer_capabilities, mutable_dispatch_fields, terminate_capabilities,
    semaphore_types, semaphore_handles, memory_handles, intel_usm_capabilities, intel_features,
    intel_queue_capabilities, arm_svm_capabilities, arm_scheduling_controls,
    arm_termination_capabilities, img_memory_capabilities, img_scheduling_controls, image_types,
    image_accesses, channel_orders, channel_types;

const Term *vocabulary_find(const Vocabulary *vocabulary, const char *name);

/* The value's name, or its number in hex when it has none. */
const char *vocabulary_name(Arena *arena, const Vocabulary *vocabulary, uint64_t value);

/* The reverse of vocabulary_name. */
bool vocabulary_value(const Vocabulary *vocabulary, const char *name, uint64_t *value);

/* "CL_INVALID_VALUE" for -30. */
const char *error_code_name(Arena *arena, int32_t code);

/* The property table: everything that clreport knows about each OpenCL query. Collection, the
 * schema, diff, check, import, export and the manual are all driven by it. The rows are in
 * model/table/, and their order is the order of a report. */

/* Names such as DEVICE_max_mem_alloc_size, so that a search for a key finds its uses. */
typedef enum {
#define ROW(scope, key, ...) scope##_##key,
#include "model/table/rows.def"
#undef ROW
    PROPERTY_COUNT
} PropertyId;

typedef enum {
    SCOPE_PLATFORM,
    SCOPE_DEVICE,
    SCOPE_DEEP,   /* of a device, and found out only by running something on it */
    SCOPE_CARD,   /* of a card on the PCI bus, as the system tells it */
    SCOPE_KERNEL, /* of a kernel in a user's file; no Answers holds it, but a Build does */
} Scope;

/* Headings for people, who read them in this order. */
typedef enum {
    TOPIC_IDENTITY,
    TOPIC_VERSIONS,
    TOPIC_COMPUTE,
    TOPIC_WORK_GROUPS,
    TOPIC_MEMORY,
    TOPIC_ARITHMETIC,
    TOPIC_IMAGES,
    TOPIC_PROGRAMS,
    TOPIC_QUEUES,
    TOPIC_PARTITIONING,
    TOPIC_SHARING,
    TOPIC_EXTENSIONS,
    TOPIC_PROBES,
    TOPIC_SPEED,
    TOPIC_KERNELS,
    TOPIC_CARD,
    TOPIC_COUNT
} Topic;

/* The shape of a value, and which members of Value hold it. */
typedef enum {
    TYPE_BOOL,            /* number */
    TYPE_NUMBER,          /* number */
    TYPE_VERSION,         /* number, packed in the property's layout */
    TYPE_FLAGS,           /* number, unknown_bits */
    TYPE_SWITCHES,        /* number, a bit for each member of a struct of booleans */
    TYPE_TEXT,            /* text; also enums, UUIDs and PCI addresses */
    TYPE_PROBE,           /* number, a ProbeStatus; text, code, step and log say why */
    TYPE_NAMES,           /* item names, sorted */
    TYPE_VERSIONED_NAMES, /* item names and numbers, sorted */
    TYPE_NUMBERS,         /* item numbers, where position has a meaning */
    TYPE_NUMBER_SET,      /* item numbers, sorted */
    TYPE_FLAGS_LIST,      /* item numbers, where position has a meaning */
    TYPE_QUEUE_FAMILIES,  /* items; the number is how many queues the family has */
    TYPE_IMAGE_FORMATS,   /* item names, sorted; the number has an image_use_bit for each use */
    TYPE_BUILDS,          /* builds; the number is how many of them passed */
} Type;

/* How a driver lays the answer, or each element of it, out in memory. */
typedef enum {
    WIRE_NONE,
    WIRE_UINT32,
    WIRE_UINT64,
    WIRE_SIZE,
    WIRE_ZERO_ENDED, /* intptr_t elements; an empty list is a single zero */
    WIRE_STRING,
    WIRE_SPACED,     /* names in one string */
    WIRE_SEMICOLONS, /* likewise */
    WIRE_POINTERS,   /* to strings */
    WIRE_DEVICES,    /* handles */
    WIRE_UUID,
    WIRE_LUID,
    WIRE_PCI_KHR,
    WIRE_PCI_AMD,
    WIRE_STRUCT, /* the one that goes with the type */
} Wire;

typedef enum {
    UNIT_NONE,
    UNIT_BYTES,
    UNIT_CAPACITY, /* bytes of memory, also given in GiB */
    UNIT_KIB,      /* likewise, counted by the driver in KiB */
    UNIT_BITS,
    UNIT_PIXELS,
    UNIT_MHZ,
    UNIT_NS,
    UNIT_CELSIUS,
    /* A number counts thousandths of these. */
    UNIT_GFLOPS,
    UNIT_GB_PER_S,
    UNIT_MICROSECONDS,
} Unit;

/* How a change is judged. judgement_description has the words for each. */
typedef enum {
    JUDGE_LIMIT,
    JUDGE_CAPABILITY,
    JUDGE_LANGUAGES,
    JUDGE_EXTENSIONS,
    JUDGE_VERSION,
    JUDGE_ALIGNMENT,
    JUDGE_PROBE,
    JUDGE_BUILDS,
    JUDGE_MEASURED,
    JUDGE_SPEED,
    JUDGE_LANES,
    JUDGE_RESTRICTION,
    JUDGE_FIXED,
    JUDGE_INFO,
    JUDGE_IDENTITY,
    JUDGE_VOLATILE,
} Judgement;

/* How some drivers compute a limit from the allocation limit. */
typedef enum {
    DERIVED_NEVER,
    DERIVED_AS_BYTES,
    DERIVED_AS_PIXELS, /* of the largest format, that fill one allocation */
    DERIVED_AS_SIDE,   /* of a square of those, rounded to a power of two */
} Derivation;

enum { MAX_GATE_EXTENSIONS = 2 };

typedef struct Property Property;
struct Property {
    const char *key;
    const char *opencl_name; /* NULL for a probe, and for a fact of a card */
    const char *alias;
    const char *meaning;
    const char *cause; /* the extension or key whose loss would explain a loss here */
    const char *twin;  /* the key that says the same in an older form */
    const Vocabulary *vocabulary;
    const char *option; /* that records it, where --deep is not enough */

    /* The gate. Without either part, every driver has the query. */
    const char *extensions[MAX_GATE_EXTENSIONS];
    uint32_t since;

    uint32_t query;
    Scope scope;
    Topic topic;
    Type type;
    Wire wire;
    Unit unit;
    Judgement judgement;
    VersionLayout layout;
    Derivation derivation;
    uint8_t tolerance_percent; /* unless a policy gives another */
    bool less_is_better;
    bool any_width;           /* no specification fixes the integer's size */
    bool hides_size;          /* asked for its size, some driver refuses, understates it or dies */
    bool is_volatile_on_pocl; /* PoCL may give the figure of the moment for a processor */
    bool in_hex;              /* people know the number in hex */
    bool follows_memory;      /* not a capacity, but computed from one */
    bool names_features;      /* programs test for each member by name, as for an extension */
    bool counts_other_cards;  /* so it falls when one of those is lost */
    bool is_paired_on_rdna;   /* from RDNA on, AMD's own driver counts pairs of these */
    bool is_private;          /* it names one card in the world, as a UUID does */
    bool holds_version;       /* text that a requirement can compare as a version */
    uint64_t selecting_bits;  /* flags that programs choose a device by, so losing one is a loss */
    /* A version that fell is no loss while this list still has it under this name. */
    const Property *listed_in;
    const char *listed_as;
    /* Some drivers answer with the property `wraps` modulo 2^32, unless `wraps_with` is 0. */
    const Property *wraps, *wraps_with;
};

extern const Property property_table[PROPERTY_COUNT];

#define FOR_EACH_PROPERTY(property)                                                                \
    for (const Property *property = property_table; property < property_table + PROPERTY_COUNT;    \
         property++)

static inline PropertyId property_id(const Property *property)
{
    return (PropertyId)(property - property_table);
}

const Property *property_by_key(Scope scope, const char *key);

/* By key, OpenCL name or alias, in any letter case. Where a device and a platform share a key,
 * the bare key is the device's and "platform.KEY" is the platform's. A card's is "card.KEY". */
const Property *property_by_name(const char *name);
const Property *property_by_opencl_name(const char *name); /* likewise, but never by key */
const char *property_nearest_name(Arena *arena, const char *typed);

/* The key as property_by_name takes it. */
const char *property_full_key(Arena *arena, const Property *property);

/* Whether a Device holds its answer: it is a query of the device, or what a probe finds. */
bool property_is_of_device(const Property *property);

/* Whether this extension, or the property with this key, brings it or gives it its meaning. */
bool property_comes_with(const Property *property, const char *name);

bool property_has_items(const Property *property);
bool property_is_set(const Property *property); /* its items are sorted, and none repeats */
bool property_is_integer_list(const Property *property);

/* Whether each member is an extension or a feature, which programs test for by name. */
bool property_lists_features(const Property *property);

/* Whether a program can depend on it for more than speed, so that losing it is a regression. */
bool property_is_guarantee(const Property *property);

/* Whether equal cards differ in it a little, and so are given a tolerance. */
bool property_is_memory_size(const Property *property);

/* How far the numbers of equal cards may be apart and still say the same, in percent of the larger.
 */
uint32_t property_closeness(const Property *property);

/* The id under which Answers hold it, which for a kernel's figure is that of the builds. */
PropertyId property_container(const Property *property);

enum { THOUSANDTHS = 1000 };
bool unit_is_fractional(Unit unit); /* a number counts THOUSANDTHS of it */

/* Whether it describes the model and its driver, and not this card or this moment. */
bool property_is_comparable(const Property *property);

#endif
