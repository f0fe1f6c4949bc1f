/* The replay driver, which answers queries from a script. It depends only on libc. */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include "replay/script.h"

/* A platform or a device. Objects are built once from the script and never freed, so any thread may
 * read them. */
typedef struct Object Object;
struct Object {
    const cl_icd_dispatch *dispatch; /* first, as the loader requires */
    const ScriptEntry *entries;
    size_t entry_count;
    Object *platform;           /* NULL for a platform */
    size_t device_count;        /* of a platform; its devices follow it in memory */
    atomic_uint used_fallbacks; /* a bit for each row of `fallbacks` */
};

static struct {
    Object *items;
    size_t count;
    const char *script; /* which the entries point into */
} objects;

/* Returns NULL if the script cannot be read. */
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

static bool entry_fits(const ScriptEntry *entry, const char *end)
{
    return (const char *)(entry + 1) <= end &&
           entry->size <= (size_t)(end - (const char *)(entry + 1));
}

/* Without a script there are no objects. */
static void objects_load(const cl_icd_dispatch *dispatch)
{
    size_t size = 0, capacity = 0;
    const char *script = objects.script = read_script(&size);
    const ScriptEntry *first = (const ScriptEntry *)script;
    if (!script || !entry_fits(first, script + size) || first->kind != ENTRY_PLATFORM)
        return;
    for (const ScriptEntry *entry = first; entry_fits(entry, script + size);
         entry = next_entry(entry))
        capacity += entry->kind == ENTRY_PLATFORM || entry->kind == ENTRY_DEVICE;
    objects.items = calloc(capacity + 1, sizeof *objects.items);

    Object *platform = objects.items, *current = objects.items;
    for (const ScriptEntry *entry = first; objects.items && entry_fits(entry, script + size);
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

static Object *object_of(const void *handle)
{
    uintptr_t offset = (uintptr_t)handle - (uintptr_t)objects.items;
    return offset % sizeof(Object) == 0 && offset / sizeof(Object) < objects.count
               ? &objects.items[offset / sizeof(Object)]
               : NULL;
}

/* These return NULL unless the handle is one of this driver's, and of the right kind. */
static Object *object_platform(const void *handle)
{
    Object *object = object_of(handle ? handle : objects.items);
    return object && !object->platform ? object : NULL;
}

static Object *object_device(const void *handle)
{
    Object *object = object_of(handle);
    return object && object->platform ? object : NULL;
}

static const ScriptEntry *object_find(const Object *object, cl_uint query)
{
    const ScriptEntry *entry = object->entries;
    for (size_t i = 0; i < object->entry_count; i++, entry = next_entry(entry))
        if (entry->query == query)
            return entry;
    return NULL;
}

enum { PLATFORM_UNLOADABLE = 0x0921 }; /* newer than the headers */

typedef struct {
    size_t capacity;
    char *buffer; /* NULL when only the size is wanted */
    size_t *size;
} Request;

/* Checks the buffer's size and returns the answer's. On success the caller fills any buffer. */
static cl_int reserve_answer(Request request, size_t size)
{
    if (request.buffer && request.capacity < size)
        return CL_INVALID_VALUE;
    if (request.size)
        *request.size = size;
    return CL_SUCCESS;
}

static cl_int give_bytes(Request request, const void *bytes, size_t size)
{
    cl_int code = reserve_answer(request, size);
    if (code == CL_SUCCESS && request.buffer)
        memcpy(request.buffer, bytes, size);
    return code;
}

static cl_int give_strings(Request request, const char *strings, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += strings[i] == '\0';
    cl_int code = reserve_answer(request, count * sizeof strings);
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
    cl_int code = reserve_answer(request, count * sizeof(cl_device_id));
    for (size_t i = 0; code == CL_SUCCESS && request.buffer && i < count; i++) {
        const void *handle = platform + 1 + positions[i];
        memcpy(request.buffer + i * sizeof handle, &handle, sizeof handle);
    }
    return code;
}

static void print_refusal(const ScriptEntry *entry)
{
    static atomic_bool
        was_printed[UINT16_MAX + 1]; /* by query; the registry's numbers have 16 bits */
    if (!atomic_exchange(&was_printed[(uint16_t)entry->query], true))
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
        print_refusal(entry);
        return CL_INVALID_VALUE;
    case ENTRY_UNWRITTEN:
        return reserve_answer(request, entry->size);
    case ENTRY_STRINGS:
        return give_strings(request, bytes, entry->size);
    case ENTRY_DEVICES:
        return give_devices(request, object->platform ? object->platform : object, bytes,
                            entry->size / sizeof(uint32_t));
    default:
        return give_bytes(request, bytes, entry->size);
    }
}

/* A loader drops a platform that fails one of these queries. Every loader makes the first one. */
static const struct {
    cl_uint query;
    size_t size;
    const void *bytes;
} fallbacks[] = {
    {CL_PLATFORM_ICD_SUFFIX_KHR, sizeof "REPLAY", "REPLAY"},
    {CL_PLATFORM_EXTENSIONS, sizeof "cl_khr_icd", "cl_khr_icd"},
    {PLATFORM_UNLOADABLE, sizeof(cl_bool), &(const cl_bool){CL_FALSE}},
};

/* Fallbacks are meant for the loader, which asks before the program can, so each is given only
 * once. After any other query, the loader can need only the suffix. */
static cl_int replay_platform_info(cl_platform_id platform, cl_platform_info query, size_t capacity,
                                   void *answer, size_t *size)
{
    Object *object = object_platform(platform);
    Request request = {capacity, answer, size};
    if (!object)
        return CL_INVALID_PLATFORM;
    for (size_t i = 0; i < sizeof fallbacks / sizeof *fallbacks; i++) {
        if (fallbacks[i].query != query)
            continue;
        uint32_t used = atomic_fetch_or(&object->used_fallbacks, answer ? 1U << i : 0);
        const ScriptEntry *entry = object_find(object, query);
        return (entry && entry->kind == ENTRY_BYTES) || used & 1U << i
                   ? give_answer(request, object, query)
                   : give_bytes(request, fallbacks[i].bytes, fallbacks[i].size);
    }
    atomic_fetch_or(&object->used_fallbacks, ~1U);
    return give_answer(request, object, query);
}

static cl_int replay_device_info(cl_device_id device, cl_device_info query, size_t capacity,
                                 void *answer, size_t *size)
{
    const Object *object = object_device(device);
    Request request = {capacity, answer, size};
    if (!object)
        return CL_INVALID_DEVICE;
    const void *handle = query == CL_DEVICE_PLATFORM ? object->platform : NULL;
    bool has_parent_query =
        (query == CL_DEVICE_PARENT_DEVICE) || (query == CL_DEVICE_PARENT_DEVICE_EXT);
    return handle || has_parent_query ? give_bytes(request, &handle, sizeof handle)
                                      : give_answer(request, object, query);
}

static cl_int replay_get_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    cl_uint found = 0;
    if (platforms ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    for (size_t i = 0; i < objects.count; i += 1 + objects.items[i].device_count, found++)
        if (platforms && found < capacity)
            platforms[found] = (cl_platform_id)&objects.items[i];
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

/* Returns the device whose type includes DEFAULT, or else the first that is not a custom device. */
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

static cl_int replay_get_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                 cl_device_id *devices, cl_uint *count)
{
    const cl_device_type known_types = (CL_DEVICE_TYPE_CUSTOM << 1) - 1;
    Object *object = object_platform(platform);
    if (!object)
        return CL_INVALID_PLATFORM;
    if (type != CL_DEVICE_TYPE_ALL && (type == 0 || (type & ~known_types)))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    const Object *preferred = type & CL_DEVICE_TYPE_DEFAULT ? default_device(object) : NULL;
    cl_uint found = 0;
    for (Object *device = object + 1; device <= object + object->device_count; device++) {
        bool is_wanted = type == CL_DEVICE_TYPE_ALL || device == preferred ||
                         (type_of(device) & type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT);
        if (is_wanted && devices && found < capacity)
            devices[found] = (cl_device_id)device;
        found += is_wanted;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

/* Every call other than a query fails with a proper error. No context can exist, so a call that
 * takes a context, or an object made from one, was given an invalid object. */

#define EXPORTED __attribute__((visibility("default")))

typedef void (*Function)(void);

static void *fail_with(cl_int *code, cl_int value)
{
    if (code)
        *code = value;
    return NULL;
}

static cl_int CL_API_CALL invalid_operation(void)
{
    return CL_INVALID_OPERATION;
}

static void *CL_API_CALL return_null(void)
{
    return NULL;
}

static cl_int CL_API_CALL accept_device(cl_device_id device)
{
    return object_device(device) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

static cl_int CL_API_CALL accept_platform(cl_platform_id platform)
{
    return object_platform(platform) ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

/* A function that creates an object has its error code last. The arguments before it are integers
 * and pointers, each passed in one slot, so only their number matters. */
#define IGNORED(name) uintptr_t name __attribute__((unused))
#define ARGUMENTS_1 IGNORED(a)
#define ARGUMENTS_2 ARGUMENTS_1, IGNORED(b)
#define ARGUMENTS_3 ARGUMENTS_2, IGNORED(c)
#define ARGUMENTS_4 ARGUMENTS_3, IGNORED(d)
#define ARGUMENTS_5 ARGUMENTS_4, IGNORED(e)
#define ARGUMENTS_6 ARGUMENTS_5, IGNORED(f)
#define ARGUMENTS_7 ARGUMENTS_6, IGNORED(g)
#define ARGUMENTS_8 ARGUMENTS_7, IGNORED(h)
#define ARGUMENTS_9 ARGUMENTS_8, IGNORED(i)
#define ARGUMENTS_11 ARGUMENTS_9, IGNORED(j), IGNORED(k)
#define CREATOR(count)                                                                             \
    static void *CL_API_CALL create_##count(ARGUMENTS_##count, cl_int *code)                       \
    {                                                                                              \
        return fail_with(code, CL_INVALID_CONTEXT);                                                \
    }
CREATOR(1)
CREATOR(2)
CREATOR(3)
CREATOR(4)
CREATOR(5)
CREATOR(6)
CREATOR(7)
CREATOR(8)
CREATOR(9)
CREATOR(11)

typedef void(CL_CALLBACK *Notify)(const char *, const void *, size_t, void *);

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, Notify notify, void *data,
                                             cl_int *code)
{
    (void)properties;
    if (count == 0 || !devices || (data && !notify))
        return fail_with(code, CL_INVALID_VALUE);
    return fail_with(code, object_device(devices[0]) ? CL_DEVICE_NOT_AVAILABLE : CL_INVALID_DEVICE);
}

static cl_context CL_API_CALL create_context_from_type(const cl_context_properties *properties,
                                                       cl_device_type type, Notify notify,
                                                       void *data, cl_int *code)
{
    cl_platform_id platform = NULL;
    cl_uint count;
    for (; properties && *properties; properties += 2)
        if (*properties == CL_CONTEXT_PLATFORM)
            memcpy(&platform, properties + 1, sizeof(cl_platform_id));
    cl_int found =
        data && !notify ? CL_INVALID_VALUE : replay_get_devices(platform, type, 0, NULL, &count);
    return fail_with(code, found == CL_SUCCESS ? CL_DEVICE_NOT_AVAILABLE : found);
}

/* clang-format off */
#define SLOT(name, function) {offsetof(cl_icd_dispatch, name), (Function)(function)}
/* clang-format on */

static const struct {
    size_t offset;
    Function function;
} slots[] = {
    SLOT(clGetPlatformIDs, replay_get_platforms),
    SLOT(clGetPlatformInfo, replay_platform_info),
    SLOT(clGetDeviceIDs, replay_get_devices),
    SLOT(clGetDeviceInfo, replay_device_info),
    SLOT(clCreateContext, create_context),
    SLOT(clCreateContextFromType, create_context_from_type),
    SLOT(clRetainDevice, accept_device),
    SLOT(clReleaseDevice, accept_device),
    SLOT(clRetainDeviceEXT, accept_device),
    SLOT(clReleaseDeviceEXT, accept_device),
    SLOT(clUnloadPlatformCompiler, accept_platform),
    SLOT(clGetExtensionFunctionAddress, return_null),
    SLOT(clGetExtensionFunctionAddressForPlatform, return_null),
    SLOT(clSVMAlloc, return_null),
    SLOT(clCreateUserEvent, create_1),
    SLOT(clCloneKernel, create_1),
    SLOT(clCreateKernel, create_2),
    SLOT(clCreateSamplerWithProperties, create_2),
    SLOT(clCreateEventFromGLsyncKHR, create_2),
    SLOT(clCreateCommandQueue, create_3),
    SLOT(clCreateCommandQueueWithProperties, create_3),
    SLOT(clCreateProgramWithIL, create_3),
    SLOT(clCreateFromGLBuffer, create_3),
    SLOT(clCreateFromGLRenderbuffer, create_3),
    SLOT(clCreateEventFromEGLSyncKHR, create_3),
    SLOT(clCreateBuffer, create_4),
    SLOT(clCreateSubBuffer, create_4),
    SLOT(clCreateSampler, create_4),
    SLOT(clCreateProgramWithSource, create_4),
    SLOT(clCreateProgramWithBuiltInKernels, create_4),
    SLOT(clCreateImage, create_5),
    SLOT(clCreatePipe, create_5),
    SLOT(clCreateBufferWithProperties, create_5),
    SLOT(clCreateFromGLTexture, create_5),
    SLOT(clCreateFromGLTexture2D, create_5),
    SLOT(clCreateFromGLTexture3D, create_5),
    SLOT(clCreateFromEGLImageKHR, create_5),
    SLOT(clCreateProgramWithBinary, create_6),
    SLOT(clCreateImageWithProperties, create_6),
    SLOT(clCreateImage2D, create_7),
    SLOT(clLinkProgram, create_8),
    SLOT(clCreateImage3D, create_9),
    SLOT(clEnqueueMapBuffer, create_9),
    SLOT(clEnqueueMapImage, create_11),
};

/* The table and the objects are built as the driver loads, before any thread can call it. */
__attribute__((constructor)) static void start_driver(void)
{
    /* The table has room for the calls of a loader that is newer than the headers. */
    static Function table[2 * sizeof(cl_icd_dispatch) / sizeof(Function)];
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        table[i] = (Function)invalid_operation;
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++)
        table[slots[i].offset / sizeof *table] = slots[i].function;
    objects_load((const cl_icd_dispatch *)table);
}

EXPORTED void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    Function function = NULL;
    void *address;
    if (name && strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        function = (Function)replay_get_platforms;
    else if (name && strcmp(name, "clGetPlatformInfo") == 0)
        function = (Function)replay_platform_info;
    memcpy(&address, &function, sizeof address);
    return address;
}
