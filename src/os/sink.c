#include "os/sink.h"

#include <errno.h>
#include <string.h>

#include "os/draft.h"
#include "os/file.h"

bool sink_open(Sink *sink, const char *path, Error *error)
{
    *sink = (Sink){.descriptor = draft_open(path)};
    return sink->descriptor >= 0 || FAIL(error, "cannot write: %s", strerror(errno));
}

bool sink_write(Sink *sink, Text *text)
{
    if (!sink->write_error && !file_write_all(sink->descriptor, text->data, text->length))
        sink->write_error = errno;
    text_truncate(text, 0);
    return !sink->write_error;
}

bool sink_close(Sink *sink, Error *error)
{
    if (!draft_close(sink->descriptor, !sink->write_error) && !sink->write_error)
        sink->write_error = errno;
    draft_discard();
    return !sink->write_error || FAIL(error, "cannot write: %s", strerror(sink->write_error));
}
