/* Words for the columns of the property table, for `explain`, the schema and the manual. */
#ifndef CLREPORT_MODEL_DESCRIBE_H
#define CLREPORT_MODEL_DESCRIBE_H

#include "model/property.h"

const char *unit_name(Unit unit); /* NULL for UNIT_NONE */
const char *topic_name(Topic topic);
const char *type_description(const Property *property);
const char *judgement_description(Arena *arena, const Property *property);

/* The option without which it is not recorded, or NULL. */
const char *probing_option(const Property *property);

/* "OpenCL 3.0 or cl_khr_extended_versioning" */
const char *gate_description(Arena *arena, const Property *property);

#endif
