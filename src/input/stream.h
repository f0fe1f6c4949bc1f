/* Splits a stream of concatenated reports and dumps, holding only one of them at a time. */
#ifndef CLREPORT_INPUT_STREAM_H
#define CLREPORT_INPUT_STREAM_H

#include "base/error.h"
#include "base/text.h"

/* Start it zeroed but for the descriptor, and free `buffer` afterwards. */
typedef struct {
    int descriptor;
    Text buffer;
    bool started, at_end;
} Stream;

typedef enum { STREAM_DOCUMENT, STREAM_END, STREAM_FAILED } StreamStatus;

/* Appends the next document's bytes. After a failure the stream is at its end. */
StreamStatus stream_next(Stream *stream, Text *document, Error *error);

#endif
