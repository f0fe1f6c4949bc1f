#include "collect/channel.h"

#include <stdlib.h>
#include <string.h>

#include "os/file.h"

void channel_send(Channel *channel, RecordKind kind, uint32_t subject, int32_t code,
                  const void *payload, size_t size)
{
    Record record = {RECORD_MAGIC, (uint16_t)kind, subject, code, (uint32_t)size};
    text_add_bytes(&channel->pending, &record, sizeof record);
    text_add_bytes(&channel->pending, payload, size);
}

void channel_send_text(Channel *channel, RecordKind kind, uint32_t subject, const char *text)
{
    channel_send(channel, kind, subject, 0, text, text ? strlen(text) : 0);
}

void channel_send_status(Channel *channel, DriverStatus status, const char *detail)
{
    channel_send_text(channel, RECORD_STATUS, status, detail);
}

void channel_announce(Channel *channel, const char *function, const char *argument)
{
    Text step = {0};
    text_printf(&step, argument ? "%s(%s)" : "%s", function, argument);
    channel_send_text(channel, RECORD_STEP, 0, step.data);
    text_free(&step);
    channel_flush(channel);
}

void channel_flush(Channel *channel)
{
    if (!file_write_all(channel->descriptor, channel->pending.data, channel->pending.length))
        _Exit(EXIT_FAILURE);
    text_truncate(&channel->pending, 0);
}
