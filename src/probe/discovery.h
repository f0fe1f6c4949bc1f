/* Which drivers an application would get. Loaders differ in what they read, so this follows the
 * one that is installed. */
#ifndef CLREPORT_PROBE_DISCOVERY_H
#define CLREPORT_PROBE_DISCOVERY_H

#include "model/report.h"

typedef enum {
    LOADER_OCL_ICD,
    LOADER_KHRONOS, /* and those made from it, such as CUDA's */
} LoaderKind;

typedef struct {
    const char *library; /* the exact bytes that the loader would open */
    Driver driver;       /* DRIVER_OK unless there is no point in loading it */
} Registration;
typedef VECTOR(Registration) Registrations;

LoaderKind loader_kind(const Node *loader_facts);

Registrations discover_drivers(Arena *arena, LoaderKind loader);

/* Where discover_drivers looks, for a message about finding nothing. */
const char *discovery_source(LoaderKind loader);

#endif
