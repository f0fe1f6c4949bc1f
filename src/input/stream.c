#include "input/stream.h"

#include <errno.h>
#include <string.h>

#include "base/bounds.h"
#include "base/str.h"
#include "input/boundary.h"
#include "input/encoding.h"
#include "os/file.h"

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
