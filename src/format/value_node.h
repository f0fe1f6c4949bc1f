/* Values and errors to and from their shape in a report. */
#ifndef CLREPORT_FORMAT_VALUE_NODE_H
#define CLREPORT_FORMAT_VALUE_NODE_H

#include "model/value.h"

/* Adds the value, or the {code, message} of an error, on one line. */
void value_write(Node *parent, const char *key, const Property *property, const Value *value);

/* A bare number, or {value, unit} with `gib` for a capacity. */
void quantity_write(Node *parent, const char *key, Unit unit, uint64_t number);
bool quantity_read(const Node *node, Unit unit, uint64_t *number, Error *error);

/* NULL on a wrong shape. What is derived (`gib`, the names of flags) is not read but recomputed. */
const Value *value_read(Arena *arena, const Property *property, const Node *node, Error *error);
const Value *value_read_error(Arena *arena, const Node *node, Error *error);

#endif
