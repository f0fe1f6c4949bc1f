/* The encoding of a worker's assignment, and the worker's end of the record stream. */
#include <stdlib.h>
#include <string.h>

#include "collect/internal.h"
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

void channel_send_when_unloaded(const Channel *channel)
{
    static const Record record = {RECORD_MAGIC, .kind = RECORD_UNLOADED};
    child_send_after_exit_handlers(channel->descriptor, &record, sizeof record);
}

bool assignment_bypasses_caches(const Assignment *assignment)
{
    return assignment->selection != SELECT_NONE && assignment->task != TASK_QUERY &&
           assignment->task != TASK_MEASURE;
}

/* Both ends are the same program, so the structure is sent as it is. Its strings follow it, and
 * each pointer in it says only whether that string is present. */

static void pack(Text *input, const char *text)
{
    if (text)
        text_add_bytes(input, text, strlen(text) + 1);
}

static void unpack(const char **cursor, const char **text)
{
    if (*text) {
        *text = *cursor;
        *cursor += strlen(*cursor) + 1;
    }
}

void assignment_pack(Text *input, const Assignment *assignment)
{
    const KernelSources *sources = &assignment->device_run.sources;
    text_add_bytes(input, assignment, sizeof *assignment);
    pack(input, assignment->library);
    pack(input, assignment->folder);
    pack(input, assignment->device_run.name);
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++)
        pack(input, assignment->cache_folders[i]);
    FOR_EACH (const KernelSource, source, *sources) {
        pack(input, source->options);
        pack(input, source->folder);
        pack(input, source->text);
    }
}

Assignment assignment_unpack(Arena *arena, const Text *input)
{
    Assignment assignment;
    KernelSources *sources = &assignment.device_run.sources;
    const char *cursor = input->data + sizeof assignment;
    memcpy(&assignment, input->data, sizeof assignment);
    unpack(&cursor, &assignment.library);
    unpack(&cursor, &assignment.folder);
    unpack(&cursor, &assignment.device_run.name);
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++)
        unpack(&cursor, &assignment.cache_folders[i]);
    KernelSource *items = ARENA_ARRAY(arena, KernelSource, sources->count);
    for (KernelSource *source = items; source < items + sources->count; source++) {
        *source = (KernelSource){.options = "", .folder = "", .text = ""};
        unpack(&cursor, &source->options);
        unpack(&cursor, &source->folder);
        unpack(&cursor, &source->text);
    }
    sources->items = items;
    return assignment;
}
