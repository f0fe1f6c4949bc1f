/* The replay driver's platforms and devices. They are built from the script once, and never change
 * or go away after that, so any thread may read them. The driver needs nothing but libc. */
#ifndef CLREPORT_REPLAY_DRIVER_OBJECTS_H
#define CLREPORT_REPLAY_DRIVER_OBJECTS_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "replay/script.h"

typedef struct Object Object;
struct Object {
    const cl_icd_dispatch *dispatch; /* first, as the loader requires */
    const ScriptEntry *entries;
    size_t entry_count;
    Object *platform;            /* NULL for a platform */
    size_t device_count;         /* of a platform; its devices follow it in memory */
    atomic_uint spent_stand_ins; /* a bit for each row of stand_ins in queries.c */
};

typedef struct {
    Object *items;
    size_t count;
    const char *script; /* which the entries point into */
} Objects;

/* Call it once, before any other. Without a script there are no objects. */
void objects_load(const cl_icd_dispatch *dispatch);
const Objects *objects_all(void);

/* NULL unless the handle is one of ours, and of that kind. */
Object *object_platform(const void *handle);
Object *object_device(const void *handle);

const ScriptEntry *object_find(const Object *object, cl_uint query);

#endif
