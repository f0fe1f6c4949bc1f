#include "replay/driver/objects.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Objects objects;

/* NULL if the script cannot be read. */
static char *read_script(size_t *size)
{
    const char *path = getenv(SCRIPT_VARIABLE);
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file) {
        if (path)
            fprintf(stderr, "clreport: replay cannot read its answers in %s: %s\n", path,
                    strerror(errno));
        return NULL;
    }
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    char *script = length > 0 ? malloc((size_t)length) : NULL;
    rewind(file);
    *size = script ? fread(script, 1, (size_t)length, file) : 0;
    fclose(file);
    return script;
}

static const ScriptEntry *next_entry(const ScriptEntry *entry)
{
    return (const ScriptEntry *)((const char *)(entry + 1) + script_padded(entry->size));
}

static bool fits(const ScriptEntry *entry, const char *end)
{
    return (const char *)(entry + 1) <= end &&
           entry->size <= (size_t)(end - (const char *)(entry + 1));
}

void objects_load(const cl_icd_dispatch *dispatch)
{
    size_t size = 0, capacity = 0;
    const char *script = objects.script = read_script(&size);
    const ScriptEntry *first = (const ScriptEntry *)script;
    if (!script || !fits(first, script + size) || first->kind != ENTRY_PLATFORM)
        return;
    for (const ScriptEntry *entry = first; fits(entry, script + size); entry = next_entry(entry))
        capacity += entry->kind == ENTRY_PLATFORM || entry->kind == ENTRY_DEVICE;
    objects.items = calloc(capacity + 1, sizeof *objects.items);

    Object *platform = objects.items, *current = objects.items;
    for (const ScriptEntry *entry = first; objects.items && fits(entry, script + size);
         entry = next_entry(entry)) {
        if (entry->kind != ENTRY_PLATFORM && entry->kind != ENTRY_DEVICE) {
            current->entry_count++;
            continue;
        }
        current = &objects.items[objects.count++];
        current->dispatch = dispatch;
        current->entries = next_entry(entry);
        if (entry->kind == ENTRY_PLATFORM) {
            platform = current;
        } else {
            current->platform = platform;
            platform->device_count++;
        }
    }
}

const Objects *objects_all(void)
{
    return &objects;
}

static Object *object_of(const void *handle)
{
    const Objects *all = objects_all();
    uintptr_t offset = (uintptr_t)handle - (uintptr_t)all->items;
    return offset % sizeof(Object) == 0 && offset / sizeof(Object) < all->count
               ? &all->items[offset / sizeof(Object)]
               : NULL;
}

Object *object_platform(const void *handle)
{
    Object *object = object_of(handle ? handle : objects_all()->items);
    return object && !object->platform ? object : NULL;
}

Object *object_device(const void *handle)
{
    Object *object = object_of(handle);
    return object && object->platform ? object : NULL;
}

const ScriptEntry *object_find(const Object *object, cl_uint query)
{
    const ScriptEntry *entry = object->entries;
    for (size_t i = 0; i < object->entry_count; i++, entry = next_entry(entry))
        if (entry->query == query)
            return entry;
    return NULL;
}
