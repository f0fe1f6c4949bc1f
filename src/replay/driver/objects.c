#include "replay/driver/objects.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static Objects objects;

static const char *map_script(size_t *size)
{
    const char *path = getenv(SCRIPT_VARIABLE);
    int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    struct stat status;
    if (descriptor < 0)
        return NULL;
    *size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    const char *script = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return script == MAP_FAILED ? NULL : script;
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

static void load(void)
{
    size_t size = 0, capacity = 0;
    const char *script = map_script(&size);
    const ScriptEntry *first = (const ScriptEntry *)script;
    if (!script || !fits(first, script + size) || first->kind != ENTRY_PLATFORM)
        return;
    for (const ScriptEntry *entry = first; fits(entry, script + size); entry = next_entry(entry))
        capacity += entry->kind == ENTRY_PLATFORM || entry->kind == ENTRY_DEVICE;
    objects.items = calloc(capacity + 1, sizeof *objects.items);
    const cl_icd_dispatch *dispatch = dispatch_table();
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
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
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
