/* Values and properties in words. */
#ifndef CLREPORT_MODEL_DISPLAY_H
#define CLREPORT_MODEL_DISPLAY_H

#include "model/value.h"

/* Values as short phrases. A result may contain a driver's text, so the caller must escape it. */

const char *display_number(Arena *arena, const Property *property, uint64_t number);
const char *display_bytes(Arena *arena, uint64_t bytes); /* "5.795 GiB", "48 KiB" */
/* Exactly `number` / `scale`, which is a power of ten. */
const char *display_decimal(Arena *arena, uint64_t number, uint32_t scale);
const char *display_build(Arena *arena, const Build *build);
const char *display_item(Arena *arena, const Property *property, const Item *item);

/* Writes out at most `limit` members of a list, and counts the rest. */
const char *display_value(Arena *arena, const Property *property, const Value *value, size_t limit);

/* The names of the set bits, lowest first. */
Strings display_flag_names(Arena *arena, const Vocabulary *vocabulary, uint64_t bits);

/* "image2d read_only", for each use whose bit is set. */
Strings display_image_uses(Arena *arena, uint64_t uses);

/* In GiB to six decimals, as in "79.178711" or "4.0". */
const char *display_gib(Arena *arena, Unit unit, uint64_t number);

/* For readers who do not know OpenCL's names. */

const char *property_plain_name(const Property *property);     /* "Largest allocation", or NULL */
const char *display_property(const Property *property);        /* that, or else its key */
const char *display_extension(Arena *arena, const char *name); /* with its purpose, if well known */

/* Descriptions of properties, for `explain`, the schema and the manual. */

const char *unit_name(Unit unit); /* NULL for UNIT_NONE */
const char *topic_name(Topic topic);
const char *type_description(const Property *property);
const char *judgement_description(Arena *arena, const Property *property);

/* The command-line option that the property needs to be recorded, or NULL. */
const char *probing_option(const Property *property);

/* "OpenCL 3.0 or cl_khr_extended_versioning" */
const char *gate_description(Arena *arena, const Property *property);

#endif
