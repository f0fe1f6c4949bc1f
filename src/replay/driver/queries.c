#include "replay/driver/queries.h"

#include <stdio.h>
#include <string.h>

enum { PLATFORM_UNLOADABLE = 0x0921 }; /* newer than the headers */

typedef struct {
    size_t room;
    char *buffer; /* NULL when only the size is wanted */
    size_t *size;
} Request;

/* Checks the room and reports the size; then the caller may write, if there is a buffer. */
static cl_int admit(Request request, size_t size)
{
    if (request.buffer && request.room < size)
        return CL_INVALID_VALUE;
    if (request.size)
        *request.size = size;
    return CL_SUCCESS;
}

static cl_int give_bytes(Request request, const void *bytes, size_t size)
{
    cl_int code = admit(request, size);
    if (code == CL_SUCCESS && request.buffer)
        memcpy(request.buffer, bytes, size);
    return code;
}

static cl_int give_strings(Request request, const char *strings, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += strings[i] == '\0';
    cl_int code = admit(request, count * sizeof strings);
    for (size_t i = 0; code == CL_SUCCESS && request.buffer && i < count;
         i++, strings += strlen(strings) + 1)
        memcpy(request.buffer + i * sizeof strings, &strings, sizeof strings);
    return code;
}

static cl_int give_devices(Request request, const Object *platform, const uint32_t *positions,
                           size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (positions[i] >= platform->device_count)
            return CL_INVALID_VALUE;
    cl_int code = admit(request, count * sizeof(cl_device_id));
    for (size_t i = 0; code == CL_SUCCESS && request.buffer && i < count; i++) {
        const void *handle = platform + 1 + positions[i];
        memcpy(request.buffer + i * sizeof handle, &handle, sizeof handle);
    }
    return code;
}

static void say_refusal(const ScriptEntry *entry)
{
    static atomic_bool was_said[UINT16_MAX + 1]; /* by query; the registry's numbers have 16 bits */
    if (!atomic_exchange(&was_said[(uint16_t)entry->query], true))
        fprintf(stderr, "clreport: %.*s, so that query fails\n", (int)entry->size,
                (const char *)(entry + 1));
}

static cl_int give_answer(Request request, const Object *object, cl_uint query)
{
    const ScriptEntry *entry = object_find(object, query);
    if (!entry)
        return CL_INVALID_VALUE;
    const void *bytes = entry + 1;
    switch (entry->kind) {
    case ENTRY_ERROR:
        return entry->code;
    case ENTRY_REFUSED:
        say_refusal(entry);
        return CL_INVALID_VALUE;
    case ENTRY_UNWRITTEN:
        return admit(request, entry->size);
    case ENTRY_STRINGS:
        return give_strings(request, bytes, entry->size);
    case ENTRY_DEVICES:
        return give_devices(request, object->platform ? object->platform : object, bytes,
                            entry->size / sizeof(uint32_t));
    default:
        return give_bytes(request, bytes, entry->size);
    }
}

static bool has_value(const Object *object, cl_uint query)
{
    const ScriptEntry *entry = object_find(object, query);
    return entry && entry->kind == ENTRY_BYTES;
}

/* A loader drops a platform that fails one of these queries. The first is every loader's. */
static const struct {
    cl_uint query;
    size_t size;
    const void *bytes;
} stand_ins[] = {
    {CL_PLATFORM_ICD_SUFFIX_KHR, sizeof "REPLAY", "REPLAY"},
    {CL_PLATFORM_EXTENSIONS, sizeof "cl_khr_icd", "cl_khr_icd"},
    {PLATFORM_UNLOADABLE, sizeof(cl_bool), &(const cl_bool){CL_FALSE}},
};

/* Stand-ins are for the loader, which asks before the program can. So each is given once, and any
 * other query shows that the loader needs no more than the suffix. */
cl_int replay_platform_info(cl_platform_id platform, cl_platform_info query, size_t room,
                            void *answer, size_t *size)
{
    Object *object = object_platform(platform);
    Request request = {room, answer, size};
    if (!object)
        return CL_INVALID_PLATFORM;
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++) {
        if (stand_ins[i].query != query)
            continue;
        uint32_t spent = atomic_fetch_or(&object->spent_stand_ins, answer ? 1U << i : 0);
        return has_value(object, query) || spent & 1U << i
                   ? give_answer(request, object, query)
                   : give_bytes(request, stand_ins[i].bytes, stand_ins[i].size);
    }
    atomic_fetch_or(&object->spent_stand_ins, ~1U);
    return give_answer(request, object, query);
}

cl_int replay_device_info(cl_device_id device, cl_device_info query, size_t room, void *answer,
                          size_t *size)
{
    const Object *object = object_device(device);
    Request request = {room, answer, size};
    if (!object)
        return CL_INVALID_DEVICE;
    const void *handle = query == CL_DEVICE_PLATFORM ? object->platform : NULL;
    bool has_parent_query =
        (query == CL_DEVICE_PARENT_DEVICE) || (query == CL_DEVICE_PARENT_DEVICE_EXT);
    return handle || has_parent_query ? give_bytes(request, &handle, sizeof handle)
                                      : give_answer(request, object, query);
}

cl_int replay_get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    const Objects *all = objects_all();
    cl_uint found = 0;
    if (platforms ? room == 0 : !count)
        return CL_INVALID_VALUE;
    for (size_t i = 0; i < all->count; i += 1 + all->items[i].device_count, found++)
        if (platforms && found < room)
            platforms[found] = (cl_platform_id)&all->items[i];
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_device_type type_of(const Object *device)
{
    const ScriptEntry *entry = object_find(device, CL_DEVICE_TYPE);
    cl_uint narrow = 0;
    cl_device_type type = 0;
    if (entry && entry->size == sizeof type)
        memcpy(&type, entry + 1, sizeof type);
    else if (entry && entry->size == sizeof narrow)
        memcpy(&narrow, entry + 1, sizeof narrow);
    return type | narrow;
}

/* The one that says so, or else the first that is not a custom device. */
static const Object *default_device(const Object *platform)
{
    const Object *chosen = NULL;
    for (const Object *device = platform + 1; device <= platform + platform->device_count;
         device++) {
        if (type_of(device) & CL_DEVICE_TYPE_DEFAULT)
            return device;
        if (!chosen && type_of(device) != CL_DEVICE_TYPE_CUSTOM)
            chosen = device;
    }
    return chosen;
}

cl_int replay_get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    const cl_device_type known_types = (CL_DEVICE_TYPE_CUSTOM << 1) - 1;
    Object *object = object_platform(platform);
    if (!object)
        return CL_INVALID_PLATFORM;
    if (type != CL_DEVICE_TYPE_ALL && (type == 0 || (type & ~known_types)))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? room == 0 : !count)
        return CL_INVALID_VALUE;
    const Object *preferred = type & CL_DEVICE_TYPE_DEFAULT ? default_device(object) : NULL;
    cl_uint found = 0;
    for (Object *device = object + 1; device <= object + object->device_count; device++) {
        bool is_wanted = type == CL_DEVICE_TYPE_ALL || device == preferred ||
                         (type_of(device) & type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT);
        if (is_wanted && devices && found < room)
            devices[found] = (cl_device_id)device;
        found += is_wanted;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}
