/* Opens the loader, and makes one query without trusting the sizes that the driver gives. */
#include <string.h>

#include "collect/internal.h"

bool opencl_bind(void *function_pointer, void *address)
{
    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

bool opencl_open(OpenCL *cl, Error *error)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define ENTRY(name) {#name, offsetof(OpenCL, name)},
        OPENCL_FUNCTIONS(ENTRY)
#undef ENTRY
    };
    /* The loader's symbols are global, as in an application that links it. */
    void *library = library_open(os_family.loader, LIBRARY_GLOBAL);
    if (!library)
        return FAIL(error, "%s", library_failure());
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!opencl_bind((char *)cl + functions[i].offset,
                         library_symbol(library, functions[i].name)))
            return FAIL(error, "%s has no %s", os_family.loader, functions[i].name);
    return true;
}

#define UNWRITTEN_SIZE ((size_t)-0x5a5a)

enum { SLACK = 4096, FILL = 0xa5, OTHER_FILL = 0x5a, MAX_ATTEMPTS = 4 };

static cl_int get_info(const QueryTarget *target, const Property *property, size_t size,
                       void *buffer, size_t *size_returned)
{
    *size_returned = UNWRITTEN_SIZE;
    if (target->device)
        return target->cl->clGetDeviceInfo(target->device, property->query, size, buffer,
                                           size_returned);
    return target->cl->clGetPlatformInfo(target->platform, property->query, size, buffer,
                                         size_returned);
}

/* Makes one call with a pre-filled buffer. The reply has the size that the driver returned. */
static Reply fetch(Arena *arena, const QueryTarget *target, const Property *property, size_t size,
                   uint8_t fill)
{
    /* The buffer is static, because an overrun on the heap would cause a crash much later. */
    static uint64_t storage[(2 * MAX_ANSWER_BYTES + SLACK) / sizeof(uint64_t)];
    uint8_t *buffer = memset(storage, fill, size + SLACK);
    Reply reply = {0};
    reply.code = get_info(target, property, size, buffer, &reply.size);
    if (reply.size == UNWRITTEN_SIZE)
        reply.size = size;
    /* Comparing the slack with itself, shifted by one, tests whether all its bytes are equal. */
    if (buffer[size] != fill || memcmp(buffer + size, buffer + size + 1, SLACK - 1) != 0)
        reply.fault = "the driver wrote past the end of the buffer";
    reply.bytes = arena_copy(arena, buffer, size);
    return reply;
}

static bool may_have_gaps(const Property *property)
{
    return property->wire == WIRE_STRING || property->wire == WIRE_SPACED ||
           property->wire == WIRE_SEMICOLONS || property->wire == WIRE_PCI_AMD ||
           property->type == TYPE_VERSIONED_NAMES || property->type == TYPE_QUEUE_FAMILIES;
}

/* A byte that equals the fill is either data or unwritten. A second call with another fill shows
 * which. */
static Reply check_unwritten(Arena *arena, const QueryTarget *target, const Property *property,
                             Reply first)
{
    if (!memchr(first.bytes, FILL, first.size))
        return first;
    Reply second = fetch(arena, target, property, first.size, OTHER_FILL);
    if (second.code != CL_SUCCESS || second.fault)
        return second;
    const uint8_t *again = second.bytes;
    uint8_t *bytes = arena_copy(arena, first.bytes, first.size);
    size_t unwritten = 0;
    for (size_t i = 0; i < first.size; i++) {
        if (bytes[i] == FILL && again[i] == OTHER_FILL) {
            bytes[i] = 0;
            unwritten++;
        }
    }
    first.bytes = bytes;
    if (unwritten == first.size)
        first.fault = "the driver reported success but wrote nothing";
    else if (unwritten && !may_have_gaps(property))
        first.fault = "the driver wrote only a part of the answer";
    return first;
}

static Reply ask_size(Arena *arena, const QueryTarget *target, const Property *property)
{
    Reply reply = {0};
    reply.code = get_info(target, property, 0, NULL, &reply.size);
    if (reply.code != CL_SUCCESS)
        return reply;
    if (reply.size == UNWRITTEN_SIZE)
        reply.fault = "the driver reported success but gave no size";
    else if (reply.size > MAX_ANSWER_BYTES)
        reply.fault =
            arena_printf(arena, "the driver gave an implausible size of %zu bytes", reply.size);
    return reply;
}

static Reply ask_bytes(Arena *arena, const QueryTarget *target, const Property *property)
{
    Reply previous = {0};
    size_t offered = 0;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        Reply sized = ask_size(arena, target, property);
        if (sized.code != CL_SUCCESS || sized.fault || sized.size == 0)
            return sized;
        /* CL_INVALID_VALUE also means "too small", but only if the size has grown since. */
        if (previous.code != CL_SUCCESS && sized.size <= offered)
            return previous;
        offered = sized.size;
        Reply reply = fetch(arena, target, property, offered, FILL);
        previous = reply;
        if (reply.fault || (reply.code != CL_SUCCESS && reply.code != CL_INVALID_VALUE))
            return reply;
        if (reply.code == CL_SUCCESS && reply.size <= offered)
            return check_unwritten(arena, target, property, reply);
    }
    return (Reply){.fault = "the answer keeps outgrowing the size that the driver gives for it"};
}

/* AMD refuses to give the size of its list of peers, and gives half the size of its free memory.
 * Wine crashes when asked for that of the execution capabilities. Offered ample room, they answer
 * in full and say how much they used. */
static Reply ask_with_large_buffer(Arena *arena, const QueryTarget *target,
                                   const Property *property)
{
    size_t room = MAX_DEVICES * sizeof(cl_device_id);
    Reply reply = fetch(arena, target, property, room, FILL);
    if (reply.fault)
        return reply;
    return reply.code == CL_SUCCESS && reply.size < room
               ? check_unwritten(arena, target, property, reply)
               : ask_bytes(arena, target, property);
}

static bool add_position(Text *out, const QueryTarget *target, const void *handle)
{
    for (uint32_t position = 0; position < target->sibling_count; position++) {
        if (target->siblings[position] == handle) {
            text_add_bytes(out, &position, sizeof position);
            return true;
        }
    }
    return false;
}

static bool add_pointed_string(Text *out, const char *string)
{
    if (!string)
        return false;
    text_add_bytes(out, string, strnlen(string, MAX_ANSWER_BYTES));
    text_add_char(out, '\0');
    return out->length <= MAX_ANSWER_BYTES;
}

static Reply follow_pointers(Arena *arena, const QueryTarget *target, Wire wire, Reply reply)
{
    const void *const *pointers = reply.bytes;
    Text followed = {0};
    bool valid = reply.size % sizeof *pointers == 0;
    for (size_t i = 0; valid && i < reply.size / sizeof *pointers; i++)
        valid = wire == WIRE_DEVICES ? add_position(&followed, target, pointers[i])
                                     : add_pointed_string(&followed, pointers[i]);
    reply.size = followed.length;
    reply.bytes = text_finish(&followed, arena);
    if (!valid)
        reply.fault = wire == WIRE_DEVICES ? "the driver listed a device that the platform lacks"
                                           : "the driver gave no usable list of strings";
    return reply;
}

Reply query_ask(Arena *arena, const QueryTarget *target, const Property *property)
{
    Reply reply =
        (property->hides_size ? ask_with_large_buffer : ask_bytes)(arena, target, property);
    bool has_pointers = property->wire == WIRE_POINTERS || property->wire == WIRE_DEVICES;
    if (reply.code == CL_SUCCESS && !reply.fault && has_pointers)
        return follow_pointers(arena, target, property->wire, reply);
    return reply;
}
