/* The tables from which the schemas are generated. */
#ifndef CLREPORT_SCHEMA_INTERNAL_H
#define CLREPORT_SCHEMA_INTERNAL_H

#include "model/report.h"

/* The short notation in which the schemas are written. A type is one of:
 *
 *     string, boolean, integer, number, null, any    as in JSON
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
/* clang-format on */

#define TIMESTAMP_PATTERN "/^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$"

/* A named definition. Exactly one of `fields`, `type` and `generate` is set. */
typedef struct Shape Shape;
struct Shape {
    const char *name; /* NULL ends a table */
    const char *meaning;
    const Field *fields;
    const char *type;
    void (*generate)(Node *schema, const Shape *shape, Strings *needed);
    Scope scope;       /* an argument of `generate` */
    const Fact *facts; /* likewise */
};

extern const Shape report_shapes[], result_shapes[];

/* `needed` collects the names of the shapes that the type refers to. */
void schema_add_type(Node *schema, const char *type, Strings *needed);
void schema_add_fields(Node *schema, const Field *fields, Strings *needed);
void schema_add_choices(Node *schema, const char *const *names, size_t count);

/* Makes `schema` an object that allows no unlisted key, and returns its map of properties. */
Node *schema_begin_object(Node *schema);

#endif
