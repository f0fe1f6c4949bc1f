/* Splits a stream of concatenated reports and dumps, holding only one of them at a time. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "input/internal.h"
#include "os/file.h"

typedef enum { NO, YES, TOO_EARLY } Match;

/* What a report or clinfo's JSON starts with, as written and with sorted keys. */
static const char *const first_keys[] = {"schema",       "schema_version", "cards",
                                         "collected_at", "drivers",        "platforms"};

typedef struct {
    const char *start, *end;
    bool is_all;
} Bytes;

static Match match_literal(const Bytes *bytes, const char *at, const char *literal)
{
    size_t left = (size_t)(bytes->end - at), length = strlen(literal);
    if (memcmp(at, literal, MIN(left, length)) != 0)
        return NO;
    return left >= length ? YES : bytes->is_all ? NO : TOO_EARLY;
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

/* A document that was cut off never closes; it ends where the next one begins. An object is no
 * such beginning if the JSON both leads up to it and goes on after it. */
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
    JsonScan *object = &search->doubtful;
    bool was_closed = object->offset && !object->depth;
    JsonExtent extent =
        was_closed ? JSON_CLOSED : json_scan(object, brace, (size_t)(bytes->end - brace));
    const char *after =
        extent == JSON_CLOSED ? str_skip_blanks(brace + object->offset) : bytes->end;
    if (after == bytes->end && extent != JSON_TOO_DEEP && !bytes->is_all)
        return TOO_EARLY;
    *object = (JsonScan){0};
    return *after && strchr(",]}", *after) ? NO : YES;
}

/* Brackets and quotes in a build log are not the JSON's. */
static Match crosses_build_log(const BoundarySearch *search, const Bytes *bytes, const char *at)
{
    if (search->in_build_log)
        return match_literal(bytes, at, "\"" KERNEL_SYMBOL);
    return search->json.in_string ? NO : match_literal(bytes, at, BUILD_LOG_HEADING);
}

static size_t find_json_end(BoundarySearch *search, const Bytes *bytes)
{
    JsonScan *json = &search->json;
    for (const char *at = bytes->start + search->next_byte;; at++) {
        at += strcspn(at, search->in_build_log ? "{\"" : "{=");
        size_t offset = search->next_byte = (size_t)(at - bytes->start);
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
        if (match == TOO_EARLY)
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

/* A dump may be indented or have a log's prefix. So may a string in YAML, but no such prefix. */
static bool opens_dump(const BoundarySearch *search, const char *line)
{
    if (paste_find_opening(line) == line || paste_find_list_opening(line) == line)
        return true;
    if (search->is_yaml && !is_digit(*line) && *line != '[' && *line != '>')
        return false;
    return paste_find_opening(line) == str_skip_blanks(line) || paste_find_whole_opening(line);
}

/* Whether this line is the first of the next document. */
static bool follow_line(BoundarySearch *search, const char *line)
{
    bool is_opening = str_starts(line, "schema:") || opens_dump(search, line);
    bool is_divider = *line == '{' || (str_starts(line, "---") && !*str_skip_blanks(line + 3));
    if (search->has_opening && (is_opening || (is_divider && !search->in_build_log)))
        return true;
    search->is_yaml |= !search->has_opening && starts_with_first_key(line);
    search->has_opening |= is_opening;
    if (!search->is_yaml && strstr(line, BUILD_LOG_HEADING))
        search->in_build_log = true;
    else if (strstr(line, KERNEL_LABEL) || strstr(line, KERNEL_SYMBOL))
        search->in_build_log = false;
    return false;
}

static size_t find_lines_end(BoundarySearch *search, const Bytes *bytes)
{
    enum { ENOUGH_OF_A_LINE = 256 };
    for (const char *start = bytes->start + search->next_line; start < bytes->end;) {
        const char *newline = memchr(start, '\n', (size_t)(bytes->end - start));
        const char *end = newline ? newline + 1 : bytes->end;
        Match is_json = search->in_build_log && *start == '{' ? has_first_key(bytes, start) : NO;
        if ((!newline && !bytes->is_all) || is_json == TOO_EARLY)
            break;
        char head[ENOUGH_OF_A_LINE] = "";
        const char *line = memcpy(head, start, MIN((size_t)(end - start), sizeof head - 1));
        scan_literal(&line, "\xef\xbb\xbf");
        if (is_json == YES || follow_line(search, line))
            return search->next_line;
        search->next_line = (size_t)(end - bytes->start);
        start = end;
    }
    return BOUNDARY_NOT_FOUND;
}

size_t boundary_find(BoundarySearch *search, const Text *buffer, size_t first, bool is_all)
{
    Bytes bytes = {buffer->data, buffer->data + buffer->length, is_all};
    return (buffer->data[first] == '{' ? find_json_end : find_lines_end)(search, &bytes);
}

static bool read_more(Stream *stream, Error *error)
{
    if (stream->buffer.length > MAX_INPUT_BYTES)
        return file_refuse_size(error);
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
    while (scan_literal(&at, "\xef\xbb\xbf"));
    return (size_t)(at - buffer->data);
}

static StreamStatus take(Stream *stream, size_t length, Text *document)
{
    text_add_bytes(document, stream->buffer.data, length);
    text_drop_front(&stream->buffer, length);
    return STREAM_DOCUMENT;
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
        bool is_all = stream->at_end || buffer->length > MAX_INPUT_BYTES;
        size_t end = boundary_find(&search, buffer, first, is_all);
        if (end != BOUNDARY_NOT_FOUND || stream->at_end)
            return take(stream, MIN(end, buffer->length), document);
    }
    text_truncate(buffer, 0);
    stream->at_end = true;
    return STREAM_FAILED;
}
