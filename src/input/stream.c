#include "input/stream.h"

#include <errno.h>
#include <string.h>

#include "base/bounds.h"
#include "base/str.h"
#include "format/json.h"
#include "input/clinfo/repair/paste.h"
#include "input/encoding.h"
#include "os/file.h"
#include "os/search.h"

#define NOT_FOUND SIZE_MAX

/* How far the search for the current document's end has come. */
typedef struct {
    JsonScan json;
    size_t offset;
    bool has_opening;
} Search;

static bool read_more(Stream *stream, Error *error)
{
    if (stream->buffer.length > MAX_INPUT_BYTES)
        return file_refuse_size(error);
    ptrdiff_t size = file_read_some(stream->descriptor, &stream->buffer);
    stream->at_end = size == 0;
    return size >= 0 || FAIL(error, "cannot read: %s", strerror(errno));
}

/* UTF-16 cannot be split as it stands, so such a stream is taken in whole. */
static bool start(Stream *stream, Error *error)
{
    stream->started = true;
    while (!stream->at_end && (stream->buffer.length < 8 || encoding_is_wide(&stream->buffer)))
        if (!read_more(stream, error))
            return false;
    return !encoding_is_wide(&stream->buffer) || encoding_normalise(&stream->buffer, error);
}

static size_t leading_space(const Text *buffer)
{
    const char *at = buffer->data;
    do
        at = str_skip_blanks(at);
    while (scan_literal(&at, "\xef\xbb\xbf"));
    return (size_t)(at - buffer->data);
}

/* A report that was cut off never closes; it ends where the next one begins. */
static size_t find_next_report(const Text *buffer, Search *search)
{
    static const char marker[] = "\"schema_version\"";
    for (;;) {
        const char *found =
            search_bytes(buffer->data + search->offset, buffer->length - search->offset, marker);
        if (!found)
            break;
        search->offset = (size_t)(found - buffer->data) + 1;
        const char *brace = search_last_byte(buffer->data, '{', search->offset);
        if (search->has_opening && brace && (size_t)(brace - buffer->data) > leading_space(buffer))
            return (size_t)(brace - buffer->data);
        search->has_opening = true;
    }
    if (buffer->length > search->offset + sizeof marker)
        search->offset = buffer->length - sizeof marker;
    return NOT_FOUND;
}

static size_t find_json_end(const Text *buffer, Search *search)
{
    if (json_scan(&search->json, buffer->data, buffer->length) == JSON_CLOSED)
        return search->json.offset;
    return find_next_report(buffer, search);
}

static size_t find_lines_end(const Text *buffer, Search *search)
{
    enum { ENOUGH_OF_A_LINE = 256 };
    for (const char *end;
         (end = memchr(buffer->data + search->offset, '\n', buffer->length - search->offset));) {
        size_t start = search->offset;
        char head[ENOUGH_OF_A_LINE] = "";
        const char *line = memcpy(head, buffer->data + start,
                                  SMALLER((size_t)(end - buffer->data) - start, sizeof head - 1));
        scan_literal(&line, "\xef\xbb\xbf");
        bool is_opening = str_starts(line, "schema:") || paste_find_opening(line);
        if (search->has_opening && (is_opening || *line == '{' ||
                                    (str_starts(line, "---") && !*str_skip_blanks(line + 3))))
            return start;
        search->has_opening |= is_opening;
        search->offset = (size_t)(end - buffer->data) + 1;
    }
    return NOT_FOUND;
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
    Search search = {0};
    for (bool readable = stream->started || start(stream, error); readable;
         readable = read_more(stream, error)) {
        size_t first = leading_space(buffer);
        if (first == buffer->length && stream->at_end)
            return STREAM_END;
        if (first == buffer->length)
            continue;
        size_t end = (buffer->data[first] == '{' ? find_json_end : find_lines_end)(buffer, &search);
        if (end != NOT_FOUND || stream->at_end)
            return take(stream, SMALLER(end, buffer->length), document);
    }
    text_truncate(buffer, 0);
    stream->at_end = true;
    return STREAM_FAILED;
}
