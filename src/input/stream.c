/* Splits a stream of concatenated reports and dumps, holding only one of them at a time. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "input/internal.h"
#include "os/file.h"

/* NEED_MORE means that the answer depends on bytes that have not arrived yet. */
typedef enum { NO, YES, NEED_MORE } Match;

/* The first key of a report or of clinfo's JSON, as written and with the keys sorted. */
static const char *const first_keys[] = {"schema",       "schema_version", "cards",
                                         "collected_at", "drivers",        "platforms"};

typedef struct {
    const char *start, *end;
    bool at_end;
} Bytes;

static Match match_literal(const Bytes *bytes, const char *at, const char *literal)
{
    size_t left = (size_t)(bytes->end - at), length = strlen(literal);
    if (memcmp(at, literal, MIN(left, length)) != 0)
        return NO;
    return left >= length ? YES : bytes->at_end ? NO : NEED_MORE;
}

static Match has_first_key(const Bytes *bytes, const char *brace)
{
    const char *quote = str_skip_blanks(brace + 1);
    Match match = match_literal(bytes, quote, "\"");
    if (match != YES)
        return match;
    for (size_t i = 0; i < COUNT_OF(first_keys); i++) {
        match = match_literal(bytes, quote + 1, first_keys[i]);
        if (match == YES)
            match = match_literal(bytes, quote + 1 + strlen(first_keys[i]), "\"");
        if (match != NO)
            return match;
    }
    return NO;
}

/* Whether the object at `brace` is the next document, which ends one that was cut off and so never
 * closes. It is not if it stands where a value can, and the outer JSON continues after it. */
static Match begins_document(BoundarySearch *search, const Bytes *bytes, const char *brace)
{
    Match match = has_first_key(bytes, brace);
    if (match != YES)
        return match;
    const char *before = brace - 1;
    while (is_blank(*before))
        before--;
    if (search->json.in_string || !strchr(":,[", *before))
        return YES;
    JsonScan *object = &search->candidate;
    bool was_closed = object->offset && !object->depth;
    JsonExtent extent =
        was_closed ? JSON_CLOSED : json_scan(object, brace, (size_t)(bytes->end - brace));
    const char *after =
        extent == JSON_CLOSED ? str_skip_blanks(brace + object->offset) : bytes->end;
    if (after == bytes->end && extent != JSON_TOO_DEEP && !bytes->at_end)
        return NEED_MORE;
    *object = (JsonScan){0};
    return *after && strchr(",]}", *after) ? NO : YES;
}

/* Whether a build log begins or ends at `at`. Its brackets and quotes are not part of the JSON. */
static Match crosses_build_log(const BoundarySearch *search, const Bytes *bytes, const char *at)
{
    if (search->in_build_log)
        return match_literal(bytes, at, "\"" KERNEL_SYMBOL);
    return search->json.in_string ? NO : match_literal(bytes, at, BUILD_LOG_HEADING);
}

/* A JSON document ends where it closes, or where the next one begins. */
static size_t find_json_end(BoundarySearch *search, const Bytes *bytes)
{
    JsonScan *json = &search->json;
    for (const char *at = bytes->start + search->offset;; at++) {
        at += strcspn(at, search->in_build_log ? "{\"" : "{=");
        size_t offset = search->offset = (size_t)(at - bytes->start);
        if (search->in_build_log)
            json->offset = offset;
        while (json->offset < offset)
            if (json_scan(json, bytes->start, offset) == JSON_CLOSED)
                return json->offset;
        if (at == bytes->end)
            return BOUNDARY_NOT_FOUND;
        Match match = *at != '{'    ? crosses_build_log(search, bytes, at)
                      : json->depth ? begins_document(search, bytes, at)
                                    : NO;
        if (match == NEED_MORE)
            return BOUNDARY_NOT_FOUND;
        if (match == YES && *at == '{')
            return offset;
        search->in_build_log ^= match == YES;
    }
}

static bool starts_with_first_key(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(first_keys); i++)
        if (str_starts(line, first_keys[i]) && line[strlen(first_keys[i])] == ':')
            return true;
    return false;
}

/* A dump may be indented, or have a timestamp or a quote mark as a prefix. A string in YAML may be
 * indented too, so there only a prefix counts. */
static bool starts_dump(const BoundarySearch *search, const char *line)
{
    if (dump_find_start(line) == line || dump_find_list_start(line) == line)
        return true;
    if (search->is_yaml && !is_digit(*line) && *line != '[' && *line != '>')
        return false;
    return dump_find_start(line) == str_skip_blanks(line) || dump_find_counted_start(line);
}

/* Whether the line starts the next document. If not, the search notes what the line shows. */
static bool starts_next_document(BoundarySearch *search, const char *line)
{
    bool is_start = str_starts(line, "schema:") || starts_dump(search, line);
    bool is_divider = *line == '{' || (str_starts(line, "---") && !*str_skip_blanks(line + 3));
    if (search->has_start && (is_start || (is_divider && !search->in_build_log)))
        return true;
    search->is_yaml |= !search->has_start && starts_with_first_key(line);
    search->has_start |= is_start;
    if (!search->is_yaml && strstr(line, BUILD_LOG_HEADING))
        search->in_build_log = true;
    else if (strstr(line, KERNEL_LABEL) || strstr(line, KERNEL_SYMBOL))
        search->in_build_log = false;
    return false;
}

/* YAML and dumps in lines end only where the next document begins. */
static size_t find_lines_end(BoundarySearch *search, const Bytes *bytes)
{
    enum { MAX_LINE_START = 256 };
    for (const char *start = bytes->start + search->offset; start < bytes->end;) {
        const char *newline = memchr(start, '\n', (size_t)(bytes->end - start));
        const char *end = newline ? newline + 1 : bytes->end;
        Match is_json = search->in_build_log && *start == '{' ? has_first_key(bytes, start) : NO;
        if ((!newline && !bytes->at_end) || is_json == NEED_MORE)
            break;
        char head[MAX_LINE_START] = "";
        const char *line = memcpy(head, start, MIN((size_t)(end - start), sizeof head - 1));
        scan_literal(&line, UTF8_MARK);
        if (is_json == YES || starts_next_document(search, line))
            return search->offset;
        search->offset = (size_t)(end - bytes->start);
        start = end;
    }
    return BOUNDARY_NOT_FOUND;
}

size_t boundary_find(BoundarySearch *search, const Text *buffer, size_t first, bool at_end)
{
    Bytes bytes = {buffer->data, buffer->data + buffer->length, at_end};
    return buffer->data[first] == '{' ? find_json_end(search, &bytes)
                                      : find_lines_end(search, &bytes);
}

static bool read_more(Stream *stream, Error *error)
{
    if (stream->buffer.length > MAX_INPUT_BYTES)
        return file_fail_too_large(error);
    ptrdiff_t size = file_read_some(stream->descriptor, &stream->buffer);
    stream->at_end = size == 0;
    return size >= 0 || FAIL(error, "cannot read: %s", strerror(errno));
}

/* Boundaries are searched for in UTF-8, so a stream in UTF-16 is read whole and converted. */
static bool start(Stream *stream, Error *error)
{
    stream->started = true;
    while (!stream->at_end && (stream->buffer.length < 2 || encoding_is_utf16(&stream->buffer)))
        if (!read_more(stream, error))
            return false;
    return !encoding_is_utf16(&stream->buffer) || encoding_decode(&stream->buffer, error);
}

static size_t leading_space(const Text *buffer)
{
    const char *at = buffer->data;
    do
        at = str_skip_blanks(at);
    while (scan_literal(&at, UTF8_MARK));
    return (size_t)(at - buffer->data);
}

StreamStatus stream_next(Stream *stream, Text *document, Error *error)
{
    Text *buffer = &stream->buffer;
    BoundarySearch search = {0};
    for (bool readable = stream->started || start(stream, error); readable;
         readable = read_more(stream, error)) {
        size_t first = leading_space(buffer);
        if (first == buffer->length && stream->at_end)
            return STREAM_END;
        if (first == buffer->length)
            continue;
        bool at_end = stream->at_end || buffer->length > MAX_INPUT_BYTES;
        size_t end = boundary_find(&search, buffer, first, at_end);
        if (end == BOUNDARY_NOT_FOUND && !stream->at_end)
            continue;
        text_add_bytes(document, buffer->data, MIN(end, buffer->length));
        text_drop_front(buffer, MIN(end, buffer->length));
        return STREAM_DOCUMENT;
    }
    text_truncate(buffer, 0);
    stream->at_end = true;
    return STREAM_FAILED;
}
