/* What the files of this folder share. */
#ifndef CLREPORT_SCHEMA_INTERNAL_H
#define CLREPORT_SCHEMA_INTERNAL_H

#include "base/node.h"

/* The short notation in which the schemas are written. A type is one of:
 *
 *     string, boolean, integer, number, any    as in JSON
 *     "=text"                                  exactly this string
 *     "a|b|c"                                  one of these strings
 *     "/pattern"                               a string that matches
 *     "[T" and "{T"                            a list of T, and a map from names to T
 *     "T,U"                                    either
 *     "#name"                                  the Shape of that name
 */

typedef struct {
    const char *key; /* ends with '?' if optional; NULL ends a table */
    const char *type;
    const char *meaning;
    const char *const *choices; /* in place of a type: names from one of the program's tables */
    size_t choice_count;
} Field;

/* clang-format off */
#define FIELD(key_, type_, meaning_) {.key = (key_), .type = (type_), .meaning = (meaning_)}
#define CHOICE(key, names, meaning) {key, NULL, meaning, names, COUNT_OF(names)}
#define FIELDS(...) .fields = (const Field[]){__VA_ARGS__, {0}}

typedef struct {
    const char *name; /* NULL ends a table */
    const char *meaning;
    const Field *fields;                         /* an object with these, */
    const char *type;                            /* or else this type, */
    void (*fill)(Node *schema, Strings *needed); /* or else whatever this adds */
} Shape;

/* Each notes in `needed` the names of the shapes that it refers to. */
void schema_add_type(Node *schema, const char *type, Strings *needed);
void schema_add_fields(Node *schema, const Field *fields, Strings *needed);

/* Makes `schema` a closed object, and returns its map of properties. */
Node *schema_open_object(Node *schema);
void schema_add_choices(Node *schema, const char *const *names, size_t count);

#endif
