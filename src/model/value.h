/* Values, the builds of a user's kernels, and which of two values is better. */
#ifndef CLREPORT_MODEL_VALUE_H
#define CLREPORT_MODEL_VALUE_H

#include "base/node.h"
#include "model/property.h"

/* The outcome of a probe or a build. Database keys are hashed from these numbers, so they never
 * change. */
typedef enum {
    PROBE_SKIPPED = 0,
    PROBE_FAILED = 1,
    PROBE_PASSED = 2,
    PROBE_STATUS_COUNT
} ProbeStatus;

/* The result of building a user's OpenCL C on one device. */

enum { FIGURE_WORK_GROUP, FIGURE_PRIVATE_MEMORY, FIGURE_LOCAL_MEMORY, KERNEL_FIGURES };
enum { MAX_KERNEL_FILES = 256, MAX_KERNELS = 4096 /* in one file */ };
extern const PropertyId kernel_figures[KERNEL_FIGURES];

typedef struct {
    const char *name;
    uint64_t figures[KERNEL_FIGURES]; /* FIGURE_UNKNOWN where the driver gave none */
} BuiltKernel;

#define FIGURE_UNKNOWN UINT64_MAX

typedef struct {
    const char *file;   /* as it was given, with the name of a policy's set in brackets */
    const char *digest; /* of the source, the options and the included files */
    /* Without the included files, which is what `digest` is in format 1.1. It is NULL there, and
     * for a source that includes nothing. */
    const char *source_digest;
    ProbeStatus status;
    int32_t code;
    const char *step, *message, *log;
    VECTOR(BuiltKernel) kernels;
} Build;

typedef VECTOR(Build) Builds;

/* A file of OpenCL C that is to be built. */
typedef struct {
    const char *file, *text;
    const char *options;                /* for the compiler; may be empty */
    const char *folder;                 /* absolute; where the options' relative paths start */
    const char *digest, *source_digest; /* as in a Build */
    bool has_unknown_includes;          /* it may include a file that the digest does not cover */
} KernelSource;

typedef VECTOR(KernelSource) KernelSources;

/* A copy that needs nothing outside the arena, with its files and their kernels sorted. */
Builds *builds_copy(Arena *arena, const Builds *builds);

const Build *builds_find_path(const Builds *builds, const char *file); /* or NULL */
/* The build of this file. Jobs run in different folders, so failing that it is the only build with
 * the same base name whose path is not among `others`. NULL if there is none. */
const Build *builds_find(const Builds *builds, const char *file, const Builds *others);
/* Included files count only where both digests cover them. */
bool build_source_differs(const Build *one, const Build *other);
const BuiltKernel *build_find_kernel(const Build *build, const char *name);

/* The start of the first line that mentions an error, or else of the log. */
const char *build_log_find_error(const char *log);
/* That line, with the next one if it ends in a colon. NULL for an empty log, or none. */
const char *build_log_first_error(Arena *arena, const char *log);

/* One answer: a typed value, or the error that came instead. The property's Type says which members
 * count. A value is built on the stack, finished into an arena, and never changed again. */

typedef struct {
    const char *name;
    uint64_t number;
    uint64_t queue_properties, queue_capabilities; /* of a queue family */
} Item;

/* No driver sets every bit, so this marks a queue family's capabilities as not known. */
#define QUEUE_CAPABILITIES_UNKNOWN UINT64_MAX

extern const char *const probe_status_names[PROBE_STATUS_COUNT];

enum {
    WHOLE_SPREAD = 10000, /* a spread as large as the figure itself */
    MAX_SPREAD = 1000 * WHOLE_SPREAD,
};
#define MAX_MEASURED UINT64_C(1000000000000) /* in whole units */

typedef struct {
    bool is_error;
    uint8_t odd_size; /* bytes, where a driver gave flags in another size than specified */
    int32_t code;     /* of an error or a failed probe; 0 when no call returned one */
    uint32_t spread;  /* of a measured figure */
    uint64_t number;
    uint64_t unknown_bits; /* flags that an imported dump says nothing about */
    const char *text;      /* also the message of an error */
    Item *items;
    size_t count, capacity;
    const char *step, *log; /* of a failed probe */
    const Builds *builds;
    const Node *verbatim; /* the value as read, if it has members from a later release */
    uint64_t hash;        /* of all the above: two values of a property are equal if this is */
    /* Of what a program would get, without messages and logs. Fingerprints are made of it, so it
     * never changes. It equals `hash` where the value has nothing more. */
    uint64_t core_hash;
} Value;

#define FOR_EACH_ITEM(item, value) FOR_EACH (const Item, item, *(value))

void value_add_item(Arena *arena, Value *value, const char *name, uint64_t number);

/* Sorts a set, drops its repeats, and computes the hash. The draft's strings are borrowed. */
const Value *value_finish(Arena *arena, const Property *property, Value draft);

/* The message may be NULL. */
const Value *value_new_error(Arena *arena, int32_t code, const char *message);
const Value *value_finish_error(Arena *arena, Value draft); /* from code, text and verbatim */

/* A build's outcome as the unfinished value of a probe, and the reverse. */
Value build_outcome(const Build *build);
void build_set_outcome(Build *build, const Value *outcome);

/* A copy that needs nothing outside the arena. */
const Value *value_copy(Arena *arena, const Value *value);

/* The first item with this name in a sorted set, or NULL. */
const Item *value_find_name(const Value *value, const char *name);
const Item *value_find_item(const Value *value, const Item *wanted);

/* Zero, false or empty: how drivers say "none of this". */
bool value_is_empty(const Property *property, const Value *value);

/* An image format's bit for one use, by position in image_types and image_accesses. */
static inline uint64_t image_use_bit(size_t type, size_t access)
{
    return UINT64_C(1) << (type * image_accesses.count + access);
}

/* One member of a value: a flag, a name, a number, an image format, a queue family or a build. */
typedef struct {
    const Property *property;
    const Value *value;
    Item item;          /* a flag has its bit as the number, and a build its file as the name */
    const Build *build; /* NULL for any other member */
    size_t position;    /* of the flags in a list of flags; for others, of the next member */
} Member;

#define FOR_EACH_MEMBER(member, property_, value_)                                                 \
    for (Member member = {.property = (property_), .value = (value_)}; member_next(&member);)

bool member_next(Member *member);

/* Equal for the same member of two values, even if its revision or its uses differ. */
Key member_key(const Member *member);

/* The name that findings, policies and tables know it by. */
const char *member_name(Arena *arena, const Member *member);
const char *kernel_member_name(Arena *arena, const Build *build, const BuiltKernel *kernel);

/* Whether `other`, the same member in another value, has all of its revision, uses or queues. */
bool member_is_covered_by(const Member *member, const Item *other);

/* Finds the members of one value. Only a list that is not sorted needs a map for that. */
typedef struct {
    const Value *value;
    Map unsorted;
} MemberIndex;

MemberIndex member_index_of(Arena *arena, const Property *property, const Value *value);
const Item *member_index_find(const MemberIndex *index, const Member *wanted); /* or NULL */

bool property_has_flags(const Property *property);

/* Orders the values of one property: higher is better. Values that are neither better nor worse get
 * an arbitrary rank. */
uint64_t value_rank(const Property *property, const Value *value);
uint64_t number_rank(const Property *property, uint64_t number);
bool is_less_better(const Property *property);

#endif
