/* Which drivers an application would get. Loaders differ in what they read, so this follows the
 * one that is installed. */
#ifndef CLREPORT_COLLECT_DISCOVERY_H
#define CLREPORT_COLLECT_DISCOVERY_H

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

typedef struct {
    LoaderKind kind;
    const char *default_folder;
    bool reads_subfolders;
    bool is_nameless; /* CUDA's, ROCm's or an old one, which differ and cannot be told apart */
} Loader;

/* From what it says of itself, and from its file, which may be NULL. */
Loader loader_identify(Arena *arena, const Node *facts, const char *path);

/* Fails if a folder is there but cannot be read, since nobody can tell what it registers. */
bool discover_drivers(Arena *arena, const Loader *loader, Registrations *found, Error *error);

/* Where discover_drivers looks. */
const char *discovery_source(const Loader *loader);

#endif
