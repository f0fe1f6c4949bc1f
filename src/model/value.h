/* One answer: a typed value, or the error that came instead. The property's Type says which
 * members count. A value is built on the stack, sealed into an arena, and never changed again. */
#ifndef CLREPORT_MODEL_VALUE_H
#define CLREPORT_MODEL_VALUE_H

#include "base/node.h"
#include "model/build.h"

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
    /* Of what a program would get, without the how and why. Fingerprints are made of it, so it
     * never changes. It equals `hash` where the value has no more to say. */
    uint64_t core_hash;
} Value;

#define FOR_EACH_ITEM(item, value) FOR_EACH (const Item, item, *(value))

void value_add_item(Arena *arena, Value *value, const char *name, uint64_t number);

/* Sorts a set, drops its repeats, and computes the hash. The draft's strings are borrowed. */
const Value *value_finish(Arena *arena, const Property *property, Value draft);

/* The message may be NULL. */
const Value *value_new_error(Arena *arena, int32_t code, const char *message);
const Value *value_finish_error(Arena *arena, Value draft); /* from code, text and verbatim */

/* A build comes out as a probe does. The value is a draft. */
Value build_outcome(const Build *build);
void build_set_outcome(Build *build, const Value *outcome);

/* A copy that needs nothing outside the arena. */
const Value *value_copy(Arena *arena, const Value *value);

/* The first item with this name in a sorted set, or NULL. */
const Item *value_find_name(const Value *value, const char *name);
const Item *value_find_item(const Value *value, const Item *wanted);

/* Zero, false or empty: how drivers say "none of this". */
bool value_is_empty(const Property *property, const Value *value);

/* The order of sets: by name, then by number. */
int item_compare(const void *left, const void *right);

/* An image format's bit for one use, by position in image_types and image_accesses. */
static inline uint64_t image_use_bit(size_t type, size_t access)
{
    return UINT64_C(1) << (type * image_accesses.count + access);
}

#endif
