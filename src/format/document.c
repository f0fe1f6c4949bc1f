#include "format/document.h"

#include "base/str.h"
#include "format/json.h"
#include "format/yaml.h"
#include "model/report.h"

bool document_is_json(const char *text)
{
    text = str_skip_blanks(text);
    /* A bare key after the brace is YAML's flow style. */
    return *text == '[' || (*text == '{' && !is_letter(*str_skip_blanks(text + 1)));
}

Node *document_read(Arena *arena, const char *text, Error *error)
{
    return document_is_json(text) ? json_read(arena, text, KEYS_UNIQUE, error)
                                  : yaml_read(arena, text, error);
}

bool document_check_version(const Node *version, Error *error)
{
    const char *text = str_or(node_string(version), ""), *at = text;
    uint64_t major, minor;
    if (!scan_digits(&at, 10, &major) || !scan_literal(&at, ".") || !scan_digits(&at, 10, &minor) ||
        *at)
        return FAIL_AT(error, version->place, "schema_version must be text such as \"%s\"",
                       FORMAT_VERSION);
    if (major > FORMAT_MAJOR)
        return FAIL_AT(error, version->place,
                       "format version %s is newer than %s can read (%d.x); upgrade clreport", text,
                       PACKAGE_STRING, FORMAT_MAJOR);
    return major == FORMAT_MAJOR ||
           FAIL_AT(error, version->place, "there is no format version %s", text);
}
