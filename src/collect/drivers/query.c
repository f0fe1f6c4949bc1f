/* Opens the loader, and asks a driver for one answer. */
#include <string.h>

#include "collect/drivers/internal.h"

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
    /* The loader is global, as it is in an application that links it. */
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

static cl_int call(const Subject *subject, const Property *property, size_t size, void *buffer,
                   size_t *size_returned)
{
    *size_returned = UNWRITTEN_SIZE;
    if (subject->device)
        return subject->cl->clGetDeviceInfo(subject->device, property->query, size, buffer,
                                            size_returned);
    return subject->cl->clGetPlatformInfo(subject->platform, property->query, size, buffer,
                                          size_returned);
}

static size_t count_bytes(const uint8_t *bytes, size_t size, uint8_t wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == wanted;
    return count;
}

/* One call into a pre-filled buffer. The reply's size is what the driver says now. */
static Reply fetch(Arena *arena, const Subject *subject, const Property *property, size_t size,
                   uint8_t fill)
{
    /* The buffer is far from the heap, where a long overrun would do harm that shows late. */
    static uint64_t landing[(2 * MAX_ANSWER_BYTES + SLACK) / sizeof(uint64_t)];
    uint8_t *buffer = memset(landing, fill, size + SLACK);
    Reply reply = {0};
    reply.code = call(subject, property, size, buffer, &reply.size);
    if (reply.size == UNWRITTEN_SIZE)
        reply.size = size;
    /* Neighbouring bytes are equal throughout only if the whole slack is one value. */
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

/* A byte that equals the fill is either data or untouched; a second fill tells which. */
static Reply settle_unwritten(Arena *arena, const Subject *subject, const Property *property,
                              Reply first)
{
    if (!count_bytes(first.bytes, first.size, FILL))
        return first;
    Reply second = fetch(arena, subject, property, first.size, OTHER_FILL);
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

static Reply ask_size(Arena *arena, const Subject *subject, const Property *property)
{
    Reply reply = {0};
    reply.code = call(subject, property, 0, NULL, &reply.size);
    if (reply.code != CL_SUCCESS)
        return reply;
    if (reply.size == UNWRITTEN_SIZE)
        reply.fault = "the driver reported success but gave no size";
    else if (reply.size > MAX_ANSWER_BYTES)
        reply.fault =
            arena_printf(arena, "the driver gave an implausible size of %zu bytes", reply.size);
    return reply;
}

static Reply ask_bytes(Arena *arena, const Subject *subject, const Property *property)
{
    Reply refusal = {0};
    size_t offered = 0;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        Reply sized = ask_size(arena, subject, property);
        if (sized.code != CL_SUCCESS || sized.fault || sized.size == 0)
            return sized;
        /* CL_INVALID_VALUE also means "too small", but only if the size has grown since. */
        if (refusal.code != CL_SUCCESS && sized.size <= offered)
            return refusal;
        offered = sized.size;
        Reply reply = fetch(arena, subject, property, offered, FILL);
        refusal = reply;
        if (reply.fault || (reply.code != CL_SUCCESS && reply.code != CL_INVALID_VALUE))
            return reply;
        if (reply.code == CL_SUCCESS && reply.size <= offered)
            return settle_unwritten(arena, subject, property, reply);
    }
    return (Reply){.fault = "the answer keeps outgrowing the size that the driver gives for it"};
}

/* AMD refuses to give the size of its list of peers, and gives half the size of its free memory.
 * Wine crashes when asked for that of the execution capabilities. Offered ample room, they answer
 * in full and say how much they used. */
static Reply ask_with_ample_room(Arena *arena, const Subject *subject, const Property *property)
{
    size_t room = MAX_DEVICES * sizeof(cl_device_id);
    Reply reply = fetch(arena, subject, property, room, FILL);
    if (reply.fault)
        return reply;
    return reply.code == CL_SUCCESS && reply.size < room
               ? settle_unwritten(arena, subject, property, reply)
               : ask_bytes(arena, subject, property);
}

static bool add_position(Text *out, const Subject *subject, const void *handle)
{
    for (uint32_t position = 0; position < subject->sibling_count; position++) {
        if (subject->siblings[position] == handle) {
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

static Reply follow_pointers(Arena *arena, const Subject *subject, Wire wire, Reply reply)
{
    const void *const *pointers = reply.bytes;
    Text followed = {0};
    bool valid = reply.size % sizeof *pointers == 0;
    for (size_t i = 0; valid && i < reply.size / sizeof *pointers; i++)
        valid = wire == WIRE_DEVICES ? add_position(&followed, subject, pointers[i])
                                     : add_pointed_string(&followed, pointers[i]);
    reply.size = followed.length;
    reply.bytes = text_finish(&followed, arena);
    if (!valid)
        reply.fault = wire == WIRE_DEVICES ? "the driver listed a device that the platform lacks"
                                           : "the driver gave no usable list of strings";
    return reply;
}

Reply query_ask(Arena *arena, const Subject *subject, const Property *property)
{
    Reply reply =
        (property->hides_size ? ask_with_ample_room : ask_bytes)(arena, subject, property);
    bool has_pointers = property->wire == WIRE_POINTERS || property->wire == WIRE_DEVICES;
    if (reply.code == CL_SUCCESS && !reply.fault && has_pointers)
        return follow_pointers(arena, subject, property->wire, reply);
    return reply;
}
