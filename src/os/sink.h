/* Where output goes. A regular file is replaced atomically when the sink is closed, and is left
 * as it was after any failure; see draft_close for the exception. A device, a FIFO or standard
 * output is written to directly. A symbolic link stays, and what it points to is replaced. One sink
 * may be open at a time. */
#ifndef CLREPORT_OS_SINK_H
#define CLREPORT_OS_SINK_H

#include "base/error.h"
#include "base/text.h"

typedef struct {
    int descriptor;
    int write_error; /* errno of the first failed write */
} Sink;

/* "-" is standard output. */
bool sink_open(Sink *sink, const char *path, Error *error);

/* Writes the text and empties it. After a failure it returns false; sink_close says why. */
bool sink_write(Sink *sink, Text *text);

bool sink_close(Sink *sink, Error *error);

#endif
