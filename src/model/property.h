/* The property table, and the names of flags, enum values and error codes. */
#ifndef CLREPORT_MODEL_PROPERTY_H
#define CLREPORT_MODEL_PROPERTY_H

#include "model/version.h"

/* A vocabulary has the names of a property's flag bits or enum values. */

typedef struct {
    const char *name;
    uint64_t value;
} Term;

typedef struct {
    const Term *terms; /* worst first, if some values are better than others */
    size_t count;
    uint64_t drawbacks; /* flag bits that a device is better without */
} Vocabulary;

enum {
    DEVICE_TYPE_DEFAULT_BIT = 1 << 0,
    DEVICE_TYPE_CPU_BIT = 1 << 1,
    DEVICE_TYPE_GPU_BIT = 1 << 2,
    DEVICE_TYPE_ACCELERATOR_BIT = 1 << 3,
    DEVICE_TYPE_CUSTOM_BIT = 1 << 4,
};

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

/* The property table, in model/table/, holds everything that clreport knows about each OpenCL
 * query. It drives collection, the schema, diff, check, import, export and the manual. */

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
    SCOPE_DEEP,   /* of a device, and found by running a probe on it */
    SCOPE_CARD,   /* of a card on the PCI bus, as the operating system reports it */
    SCOPE_KERNEL, /* of a kernel in a user's file; held by a Build, not by Answers */
} Scope;

/* The headings under which properties are shown, in this order. */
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

/* The memory layout of a driver's answer, or of each of its elements. */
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
    WIRE_STRUCT, /* the struct in wire.h for the property's type */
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
    UNIT_WATTS,
    /* A number counts thousandths of these. */
    UNIT_GFLOPS,
    UNIT_GB_PER_S,
    UNIT_MICROSECONDS,
} Unit;

enum { THOUSANDTHS = 1000 };
bool unit_is_fractional(Unit unit); /* whether a number counts THOUSANDTHS of the unit */

/* How a diff judges a change. judgement_description explains each. */
typedef enum {
    /* Those up to JUDGE_PROBE are guarantees; see property_is_guarantee. */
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
    DERIVED_AS_PIXELS, /* the pixels of the largest format that fit in one allocation */
    DERIVED_AS_SIDE,   /* the side of a square of those pixels, rounded to a power of two */
} Derivation;

/* What decides a value of a processor, for --any-machine. */
typedef enum {
    DECIDED_BY_DRIVER,
    DECIDED_BY_MACHINE,
    DECIDED_FROM_CORES, /* by the driver, from the number of cores */
    DECIDED_FROM_MODEL, /* by the driver, from the caches or the instruction set */
} Decider;

enum { MAX_GATE_EXTENSIONS = 2 };

typedef struct Property Property;
struct Property {
    const char *key;
    const char *opencl_name; /* NULL for a probe, and for a property of a card */
    const char *alias;
    const char *meaning;
    Scope scope;
    Topic topic;

    /* How it is collected. The query needs the version `since` or one of the extensions. If
     * neither is given, every driver has it. */
    uint32_t query;
    uint32_t since;
    const char *extensions[MAX_GATE_EXTENSIONS];
    const char *option; /* the option that records it, if --deep is not enough */
    Wire wire;
    bool any_width;  /* no specification fixes the integer's size */
    bool hides_size; /* some driver fails, crashes or answers too little when asked for its size */

    /* What its value is. */
    Type type;
    Unit unit;
    VersionLayout layout;
    bool in_hex;        /* the number is usually written in hex */
    bool is_private;    /* it identifies one card worldwide, as a UUID does */
    bool holds_version; /* it is text that a requirement can compare as a version */
    const Vocabulary *vocabulary;

    /* How a change is judged. */
    Judgement judgement;
    Derivation derivation;
    Decider decider;
    const char *cause;         /* the extension or key whose loss would explain a loss here */
    const char *twin;          /* the key that has the same information in an older form */
    uint8_t tolerance_percent; /* the default, which a policy can override */
    bool less_is_better;
    bool is_volatile_on_pocl;  /* for a CPU, PoCL may report the current value */
    bool follows_memory;       /* it is not a memory size, but is computed from one */
    bool may_hold_pci_id;      /* AMD's own driver answers with the card's PCI id */
    bool names_features;       /* programs test for each member by name, as for an extension */
    bool counts_other_devices; /* it counts other devices, so it falls when one is lost */
    bool is_paired_on_rdna;    /* from RDNA on, AMD's own driver counts pairs of these */
    uint64_t selecting_bits; /* flags that programs choose a device by, so they must not be lost */
    /* A lower version is not a loss while the list `listed_in` has the old one as `listed_as`. */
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

/* Looking up properties */

const Property *property_by_key(Scope scope, const char *key);

/* By key, OpenCL name or alias, in any letter case. Where a device and a platform share a key,
 * the bare key is the device's and "platform.KEY" is the platform's. A card's is "card.KEY". */
const Property *property_by_name(const char *name);
const Property *property_by_opencl_name(const char *name); /* likewise, but never by key */
const char *property_nearest_name(Arena *arena, const char *typed);

/* The key with the prefix that property_by_name expects. */
const char *property_full_key(Arena *arena, const Property *property);

/* The id under which Answers hold the property. For a kernel's, that is the id of the builds. */
PropertyId property_container(const Property *property);

/* Classes of properties */

bool property_is_of_device(const Property *property); /* a device query or a probe */
bool property_has_items(const Property *property);
bool property_is_set(const Property *property); /* its items are sorted and unique */
bool property_is_integer_list(const Property *property);

/* Whether the property depends on the extension, or the other property, with this name. */
bool property_comes_with(const Property *property, const char *name);

/* Whether each member is an extension or a feature, which programs test for by name. */
bool property_lists_features(const Property *property);

/* Whether a program's correctness can depend on it, so that losing it is a regression. */
bool property_is_guarantee(const Property *property);

/* Whether it describes the model and its driver, rather than one device or one moment. */
static inline bool property_is_comparable(const Property *property)
{
    return property->judgement != JUDGE_IDENTITY && property->judgement != JUDGE_VOLATILE;
}

/* Memory sizes differ a little between identical devices, so they are compared with a tolerance. */
static inline bool property_is_memory_size(const Property *property)
{
    return (property->unit == UNIT_CAPACITY && property->scope != SCOPE_CARD) ||
           property->follows_memory;
}

/* How far two values may differ and still count as equal, in percent of the larger. */
uint32_t property_closeness(const Property *property);

/* Some of the table's rows, for a loop that runs for every device of a fleet. */
typedef struct {
    PropertyId ids[PROPERTY_COUNT];
    size_t count;
} PropertyList;

/* Fills the list unless it is filled already, and returns it. */
const PropertyList *property_list_fill(PropertyList *list, bool (*chosen)(const Property *));

#endif
