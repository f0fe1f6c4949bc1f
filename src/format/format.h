/* JSON and YAML, and reports in either of them. */
#ifndef CLREPORT_FORMAT_FORMAT_H
#define CLREPORT_FORMAT_FORMAT_H

#include "base/text.h"
#include "model/report.h"

/* Documents in either notation. Texts must be valid UTF-8, and no tree refers to its text. */

bool document_is_json(const char *text);
Node *document_read(Arena *arena, const char *text, Error *error);

/* Checks "schema_version": any minor version of FORMAT_MAJOR passes. */
bool document_check_version(const Node *version, Error *error);

/* JSON */

typedef enum { KEYS_UNIQUE, KEYS_MAY_REPEAT } KeyRule;

Node *json_read(Arena *arena, const char *text, KeyRule key_rule, Error *error);
bool is_json_number(const char *text);

/* Indents what is not marked one_line, and ends with a newline. */
void json_write(Text *out, const Node *root);

/* Writes one line, without a newline. */
void json_write_inline(Text *out, const Node *node);

/* For a cell of a table: the text of a scalar or of a quantity's value, or else the node as JSON.
 */
const char *json_plain_text(Arena *arena, const Node *node);

/* Follows brackets and strings through a text that may arrive in pieces. Start it zeroed. */
typedef struct {
    size_t offset, depth;
    bool in_string;
} JsonScan;

typedef enum { JSON_UNFINISHED, JSON_CLOSED, JSON_TOO_DEEP } JsonExtent;

/* Advances to just past the bracket that closes the first one, or to the end of the text. */
JsonExtent json_scan(JsonScan *scan, const char *text, size_t length);

/* YAML */

/* Starts with "---", so that outputs can be concatenated into a stream. All but ASCII is escaped,
 * so that no shell or editor can corrupt a report by changing its encoding. */
void yaml_write(Text *out, const Node *root);

/* The same for a file that people edit: visible characters are not escaped. */
void yaml_write_editable(Text *out, const Node *root);

/* Edits that add to the text of a document, and leave the rest of it as it is. The text must hold a
 * map, or only comments. YAML's aliases can give an edit a second effect, so the caller must parse
 * the result and check it. */

typedef struct {
    size_t offset, removed; /* in bytes of the text */
    const char *added;
} Edit;
typedef VECTOR(Edit) Edits; /* in the order of their offsets */

/* Adds a top-level key after the others. Its value is a scalar, or for NULL an empty list. */
Edits edit_add_member(Arena *arena, const char *text, const char *key, const Node *value);

/* Adds the elements of `list` to the list, or the null, under a top-level key. There are no edits
 * if that cannot be done. */
Edits edit_add_elements(Arena *arena, const char *text, const char *key, const Node *list);

/* Where the first comment of a YAML text is. The line is 0 if there is none. */
Place edit_find_comment(const char *text);

/* Checks of a document's shape, with errors that name the key and the place. A NULL node is an
 * optional member that was left out, and passes. */

bool shape_refuse(const Node *node, const char *expected, Error *error); /* returns false */
bool shape_expect(const Node *node, NodeKind kind, Error *error);
bool shape_require(const Node *map, const char *key, const Node **member, Error *error);
bool shape_string(const Node *node, const char **text, Error *error);
bool shape_strings(Arena *arena, const Node *list, Strings *strings, Error *error);
bool shape_choice(const Node *node, const char *const *names, size_t count, int *index,
                  Error *error);

/* Refuses a member whose key is not among `known`, which KEYS makes. */
bool shape_only_members(const Node *map, const char *const *known, Error *error);
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Values */

/* A quantity is a bare number, or {value, unit} with `gib` for a capacity. */
void quantity_write(Node *parent, const char *key, Unit unit, uint64_t number);
bool quantity_read(const Node *node, Unit unit, uint64_t *number, Error *error);

/* Adds the value, or the {code, message} of an error. */
void value_write(Node *parent, const char *key, const Property *property, const Value *value);

/* The value as json_plain_text gives it, or the message of an error. */
const char *value_plain_text(Arena *arena, const Property *property, const Value *value);

/* Returns NULL on a wrong shape. Derived members, such as `gib` and flag names, are ignored. */
const Value *value_read(Arena *arena, const Property *property, const Node *node, Error *error);

const char *fingerprint_format(Arena *arena, uint64_t fingerprint);

/* Reports. A report and its document share strings, so keep them in one arena. */

/* The parsed members that JSON reports repeat. A zeroed cache is empty, and serves one thread. */
typedef struct {
    Arena arena;
    Map keys;        /* the spellings of the members with each key */
    Map members;     /* the CachedMember for each node */
    size_t sections; /* how many have been read */
} JsonCache;

void json_cache_free(JsonCache *cache);

Node *report_write(Arena *arena, const Report *report);

/* A copy that needs nothing outside the arena. */
Report *report_copy(Arena *arena, const Report *report);

/* Returns NULL, with the place of the first mistake, unless the text is a report. With a cache, the
 * report is valid only until the cache's next use. */
Report *report_parse(Arena *arena, const char *text, JsonCache *cache, Error *error);

#endif
