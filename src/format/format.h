/* JSON and YAML, and reports in either of them. */
#ifndef CLREPORT_FORMAT_FORMAT_H
#define CLREPORT_FORMAT_FORMAT_H

#include "base/text.h"
#include "model/report.h"

/* Values and errors to and from their shape in a report. */

/* Adds the value, or the {code, message} of an error, on one line. */
void value_write(Node *parent, const char *key, const Property *property, const Value *value);

/* A bare number, or {value, unit} with `gib` for a capacity. */
void quantity_write(Node *parent, const char *key, Unit unit, uint64_t number);
bool quantity_read(const Node *node, Unit unit, uint64_t *number, Error *error);

/* NULL on a wrong shape. What is derived (`gib`, the names of flags) is not read but recomputed. */
const Value *value_read(Arena *arena, const Property *property, const Node *node, Error *error);

/* A document in either notation. */

/* Tells JSON from YAML by the contents. */
Node *document_read(Arena *arena, const char *text, Error *error);

bool document_is_json(const char *text);

/* Checks "schema_version": any minor version of FORMAT_MAJOR passes. */
bool document_check_version(const Node *version, Error *error);

/* Additions to the text of a JSON or YAML document that leave the rest of it as it is. */

typedef struct {
    size_t offset, removed; /* in bytes of the text */
    const char *added;
} Edit;
typedef VECTOR(Edit) Edits; /* in the order of their offsets */

/* Adds a key after the others at the top. Its value is a string, or for NULL an empty list. */
Edits edit_add_member(Arena *arena, const char *text, const char *key, const char *value);

/* Adds the elements of `list` to the list, or the null, under a key at the top. There
 * are no edits if that cannot be done. */
Edits edit_add_elements(Arena *arena, const char *text, const char *key, const Node *list);

/* Where the first comment of a YAML text is. The line is 0 if there is none. */
Place edit_find_comment(const char *text);

/* Checks that a document has the shape that a reader expects, with errors that name key and
 * place. A node that is NULL is an optional member that was left out, and passes. */

bool shape_refuse(const Node *node, const char *expected, Error *error);
bool shape_expect(const Node *node, NodeKind kind, Error *error);
bool shape_require(const Node *map, const char *key, const Node **member, Error *error);

bool shape_string(const Node *node, const char **text, Error *error);
bool shape_strings(Arena *arena, const Node *list, Strings *strings, Error *error);
bool shape_choice(const Node *node, const char *const *names, size_t count, int *index,
                  Error *error);

/* Refuses any such member. */
bool shape_only_members(const Node *map, const char *const *known, Error *error);

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool is_json_number(const char *text);

/* JSON text to and from a document tree, through cJSON. */

typedef enum { KEYS_UNIQUE, KEYS_MAY_REPEAT } KeyRule;

/* The text must be valid UTF-8, as encoding_normalise leaves it. The tree does not refer to it. */
Node *json_read(Arena *arena, const char *text, KeyRule key_rule, Error *error);

/* Indents what is not marked one_line, and ends with a newline. */
void json_write(Text *out, const Node *root);

/* The same without indentation or newline. */
void json_write_inline(Text *out, const Node *node);

/* Follows brackets and strings through a text that may arrive in pieces. Start it zeroed. */
typedef struct {
    size_t offset, depth;
    bool in_string;
} JsonScan;

typedef enum { JSON_UNFINISHED, JSON_CLOSED, JSON_TOO_DEEP } JsonExtent;

/* Advances to just past the bracket that closes the first one, or to the end of the text. */
JsonExtent json_scan(JsonScan *scan, const char *text, size_t length);

/* Reads many reports in JSON without parsing again what they repeat. Nearly all of a report is
 * the members of its "properties" and "errors", and nearly all of those are spelt, byte for byte,
 * as on the card or the host before. A zeroed JsonMemo is empty, and serves one thread. */

typedef struct {
    Arena arena;
    Map keys, members;
    size_t sections; /* seen so far */
} JsonMemo;

/* The tree that json_read makes with KEYS_UNIQUE, except that its places mean nothing. Part of it
 * is the memo's, and lasts until the next call. NULL if the text is wrong or unusual in any way:
 * json_read then has the last word. */
const Node *json_memo_read(JsonMemo *memo, Arena *arena, const char *text);

void json_memo_free(JsonMemo *memo);

/* YAML text to and from a document tree, through libyaml's events. */

/* Starts with "---", so that outputs can be concatenated into a stream. All but ASCII is escaped,
 * so that no shell or editor can spoil a report. */
void yaml_write(Text *out, const Node *root);

/* For a file that people edit: visible characters stay as they are. A part has no "---". */
void yaml_write_editable(Text *out, const Node *root);

/* A report to and from its document. The two share strings, so keep them in one arena. */

Node *report_write(Arena *arena, const Report *report);

/* NULL, with the place of the first thing that is wrong, unless the document is a report. The
 * memo is the one that made the document, or NULL. */
Report *report_read(Arena *arena, const Node *document, const JsonMemo *memo, Error *error);

const char *fingerprint_format(Arena *arena, uint64_t fingerprint);

#endif
