/* What is known about extensions and OpenCL C features from their names. */
#ifndef CLREPORT_MODEL_EXTENSION_H
#define CLREPORT_MODEL_EXTENSION_H

#include "model/answers.h"

bool is_extension_name(const char *name);
bool is_feature_name(const char *name);

/* The well-known extensions and features. NULL ends the list. */
extern const char *const well_known_names[];
bool extension_is_well_known(const char *name);

/* The property or extension that a user may have meant, such as cl_khr_fp64 for "fp64". */
const char *nearest_name(Arena *arena, const char *typed);

/* Whether the registry or the name marks the extension as provisional. */
bool extension_is_provisional(const char *name);
/* Whether it is provisional, or this device has a revision of it below 1.0. */
bool extension_is_experimental(const Answers *answers, const char *name);

/* The OpenCL version in which the extension became core, in words, or NULL. */
const char *extension_promotion(const char *name);
/* The extension or version that replaced it, or NULL. */
const char *extension_replacement(Arena *arena, const char *name);
/* That replacement if a device with these extensions has it, or NULL. */
const char *extension_successor(Arena *arena, const Value *extensions, const char *name);

/* The extensions or keys whose loss would explain the loss of this extension or feature. Call it
 * with `index` from 0 up, until it returns NULL. */
const char *extension_cause(const char *name, size_t index);
bool extension_is_cause(const char *cause); /* whether extension_cause can return it */

#endif
