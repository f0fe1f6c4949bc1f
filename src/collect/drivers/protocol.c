/* What passes between the parent and a worker. */
#include <stdlib.h>
#include <string.h>

#include "collect/drivers/internal.h"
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

bool assignment_bypasses_caches(const Assignment *assignment)
{
    return assignment->selection != SELECT_NONE && assignment->task != TASK_ASK &&
           assignment->task != TASK_MEASURE;
}

/* Both ends are the same program, so the structure travels as it is. Its strings follow it, and a
 * pointer in it says only whether there is one. */

static void pack(Text *orders, const char *text)
{
    if (text)
        text_add_bytes(orders, text, strlen(text) + 1);
}

static void unpack(const char **cursor, const char **text)
{
    if (*text) {
        *text = *cursor;
        *cursor += strlen(*cursor) + 1;
    }
}

void assignment_pack(Text *orders, const Assignment *assignment)
{
    const KernelSources *sources = &assignment->visit.sources;
    text_add_bytes(orders, assignment, sizeof *assignment);
    pack(orders, assignment->library);
    pack(orders, assignment->folder);
    pack(orders, assignment->visit.name);
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++)
        pack(orders, assignment->cache_folders.paths[i]);
    pack(orders, sources->options);
    FOR_EACH (const KernelSource, source, *sources) {
        pack(orders, source->file);
        pack(orders, source->text);
    }
}

Assignment assignment_unpack(Arena *arena, const Text *orders)
{
    Assignment assignment;
    KernelSources *sources = &assignment.visit.sources;
    const char *cursor = orders->data + sizeof assignment;
    memcpy(&assignment, orders->data, sizeof assignment);
    unpack(&cursor, &assignment.library);
    unpack(&cursor, &assignment.folder);
    unpack(&cursor, &assignment.visit.name);
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++)
        unpack(&cursor, &assignment.cache_folders.paths[i]);
    unpack(&cursor, &sources->options);
    KernelSource *items = ARENA_ARRAY(arena, KernelSource, sources->count);
    for (KernelSource *source = items; source < items + sources->count; source++) {
        *source = (KernelSource){.file = "", .text = ""};
        unpack(&cursor, &source->file);
        unpack(&cursor, &source->text);
    }
    sources->items = items;
    return assignment;
}
