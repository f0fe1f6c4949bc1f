/* Just enough of a device for the probes: it does by hand what their kernels do. A fault may be at
 * the name of a kernel, where "wrong" spoils a result and "idle" does nothing, or at "allocation",
 * which is that of more than a megabyte. */
#include "mock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The mock has no use for most of what these functions are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

static size_t allocated;
static bool is_measuring;

bool has_fault(const char *where, const void *handle, const char *what)
{
    return strcmp(trigger_fault(where, ((const Object *)handle)->device), what) == 0;
}

static cl_int outcome(const char *function, const void *handle)
{
    return has_fault(function, handle, "error") ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

void *create(const char *function, const void *parent, cl_int *code)
{
    const Object *origin = parent;
    *code = outcome(function, parent);
    Object *object = *code == CL_SUCCESS ? malloc(sizeof *object) : NULL;
    if (object)
        *object = (Object){.dispatch = origin->dispatch, .device = origin->device};
    return object;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *code)
{
    return create(__func__, devices[0], code);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code)
{
    Object *queue = create(__func__, context, code);
    is_measuring = properties & CL_QUEUE_PROFILING_ENABLE;
    return (cl_command_queue)queue;
}

/* Returns the amount of memory that clreport promises not to exceed. */
static size_t memory_limit(int device)
{
    cl_ulong memory;
    memcpy(&memory, find_answer(device, CL_DEVICE_GLOBAL_MEM_SIZE)->bytes, sizeof memory);
    return !is_measuring ? 4096 : memory / 8 < 1 << 30 ? memory / 8 : 1 << 30;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *contents,
                      cl_int *code)
{
    *code = allocated + size > memory_limit(((Object *)context)->device) ? CL_INVALID_BUFFER_SIZE
            : size > 1 << 20 && has_fault("allocation", context, "error")
                ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                : CL_SUCCESS;
    Object *buffer = *code == CL_SUCCESS ? create(__func__, context, code) : NULL;
    if (!buffer)
        return NULL;
    buffer->words = calloc(1, size);
    allocated += buffer->size = size;
    if (contents && buffer->words)
        memcpy(buffer->words, contents, size);
    return (cl_mem)buffer;
}

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    Object *kernel = (Object *)handle;
    void *arguments[] = {&kernel->results, NULL, &kernel->rounds, &kernel->stamp};
    if (arguments[index])
        memcpy(arguments[index], value, size);
    return CL_SUCCESS;
}

/* As on a GPU: four lanes, 128 multiply-adds in a round, and 32 reads. */
static cl_event time_kernel(cl_command_queue queue, const Object *kernel, double items)
{
    if (strcmp(kernel->text, "floats") == 0)
        return make_event(queue, FLOAT_OPERATIONS, items * kernel->rounds * 4 * 128 * 2);
    if (strcmp(kernel->text, "doubles") == 0)
        return make_event(queue, DOUBLE_OPERATIONS, items * kernel->rounds * 4 * 128 * 2);
    return strcmp(kernel->text, "echo") == 0
               ? make_event(queue, NOTHING, 0)
               : make_event(queue, BYTES_READ, items * 32 * sizeof(cl_uint4));
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint event_count, const cl_event *events, cl_event *event)
{
    const Object *kernel = (const Object *)handle;
    cl_uint *words = kernel->results->words;
    if (*global * sizeof *words > kernel->results->size)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    for (cl_uint i = 0, end = has_fault(kernel->text, queue, "idle") ? 0 : (cl_uint)*global;
         i < end; i++)
        words[i] = event ? kernel->stamp + i : words[i] * 2 + 1;
    if (has_fault(__func__, queue, "wrong") || has_fault(kernel->text, queue, "wrong"))
        words[7]++;
    if (event)
        *event = time_kernel(queue, kernel, (double)*global);
    return CL_SUCCESS;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *contents, cl_uint event_count, const cl_event *events,
                           cl_event *event)
{
    memcpy(contents, (char *)((Object *)buffer)->words + offset, size);
    return outcome(__func__, queue);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *contents, cl_uint event_count,
                            const cl_event *events, cl_event *event)
{
    memcpy(((Object *)buffer)->words, contents,
           has_fault(__func__, queue, "partial") ? size / 2 : size);
    *event = make_event(queue, BYTES_SENT, (double)size);
    return CL_SUCCESS;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint event_count,
                         const cl_event *events, cl_event *event, cl_int *code)
{
    *code = CL_SUCCESS;
    return ((Object *)buffer)->words;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapped,
                               cl_uint event_count, const cl_event *events, cl_event *event)
{
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    return CL_SUCCESS;
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format *formats, cl_uint *count)
{
    bool has_fewer = has_fault(__func__, context, "fewer");
    formats[0] = (cl_image_format){CL_RGBA, CL_UNORM_INT8};
    formats[1] = (cl_image_format){CL_R, CL_FLOAT};
    *count = type != CL_MEM_OBJECT_IMAGE2D ? 0 : has_fewer || flags != CL_MEM_READ_ONLY ? 1 : 2;
    return CL_SUCCESS;
}

static cl_int release(const char *function, Object *object)
{
    cl_int code = outcome(function, object);
    allocated -= object->size;
    free(object->words);
    free(object->text);
    free(object);
    return code;
}

#define RELEASE(name, Type)                                                                        \
    cl_int name(Type object)                                                                       \
    {                                                                                              \
        return release(#name, (Object *)object);                                                   \
    }
RELEASE(clReleaseEvent, cl_event)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseContext, cl_context)
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
