/* What is known about extensions and OpenCL C features by their names. All of it is static. */
#ifndef CLREPORT_MODEL_EXTENSION_H
#define CLREPORT_MODEL_EXTENSION_H

#include "model/answers.h"

/* Whether the registry or its name marks it as not yet final. */
bool extension_is_draft(const char *name);
/* That, or its revision on this device does. */
bool extension_is_experimental(const Answers *answers, const char *name);

/* The version whose core took it in, in words, or NULL. */
const char *extension_promotion(const char *name);
/* The extension or version that took its place, or NULL. */
const char *extension_replacement(Arena *arena, const char *name);
/* The same, if a device with these extensions has it. */
const char *extension_successor(Arena *arena, const Value *extensions, const char *name);

/* The extension or key whose loss would explain the loss of this extension or feature. Tried in
 * turn with `attempt` from 0 until it returns NULL. */
const char *extension_cause(const char *name, size_t attempt);
bool extension_may_follow(const char *cause); /* whether that ever returns this */

/* The names of well-known extensions and features, for suggestions. NULL ends the list. */
extern const char *const well_known_names[];
bool extension_is_well_known(const char *name);
/* The property or the extension that someone may have meant, as cl_khr_fp64 for "fp64". */
const char *nearest_name(Arena *arena, const char *typed);

bool is_extension_name(const char *name);
bool is_feature_name(const char *name);

#endif
