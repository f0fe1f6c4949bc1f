/* What is known about extensions and OpenCL C features by their names. All of it is static. */
#ifndef CLREPORT_MODEL_EXTENSION_H
#define CLREPORT_MODEL_EXTENSION_H

#include "model/answers.h"

/* Whether the registry, its name or its revision on this device marks it as not yet final. */
bool extension_is_experimental(const Answers *answers, const char *name);

/* The extension in `extensions` that took this one's place, or NULL. */
const char *extension_successor(Arena *arena, const Value *extensions, const char *name);

/* The extension or key whose loss would explain the loss of this extension or feature. Tried in
 * turn with `attempt` from 0 until it returns NULL. */
const char *extension_cause(const char *name, size_t attempt);

/* The names of well-known extensions and features, for suggestions. NULL ends the list. */
extern const char *const well_known_names[];
bool extension_is_well_known(const char *name);

bool is_extension_name(const char *name);
bool is_feature_name(const char *name);

#endif
