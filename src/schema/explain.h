/* The property table and the rules, for people. */
#ifndef CLREPORT_SCHEMA_EXPLAIN_H
#define CLREPORT_SCHEMA_EXPLAIN_H

#include "policy/rule.h"
#include "render/terminal.h"

void explain_property(Arena *arena, const Terminal *terminal, const Property *property);
void explain_extension(Arena *arena, const Terminal *terminal, const char *name); /* or feature */
void explain_rule(Arena *arena, const Terminal *terminal, Rule rule);

/* One line for each property. */
void explain_all(Arena *arena, const Terminal *terminal);

#endif
