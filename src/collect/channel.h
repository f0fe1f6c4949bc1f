/* The worker's end of the stream. Records are buffered until the next announcement, which is
 * written out at once: whatever happens inside a driver, the parent has all that came before. */
#ifndef CLREPORT_COLLECT_CHANNEL_H
#define CLREPORT_COLLECT_CHANNEL_H

#include "base/text.h"
#include "collect/protocol.h"
#include "model/report.h"

typedef struct {
    int descriptor;
    Text pending;
} Channel;

void channel_send(Channel *channel, RecordKind kind, uint32_t subject, int32_t code,
                  const void *payload, size_t size);
void channel_send_text(Channel *channel, RecordKind kind, uint32_t subject, const char *text);
void channel_send_status(Channel *channel, DriverStatus status, const char *detail);

/* Call it before each call into a driver. The argument may be NULL. */
void channel_announce(Channel *channel, const char *function, const char *argument);

/* Ends the process if the parent is gone. */
void channel_flush(Channel *channel);

#endif
