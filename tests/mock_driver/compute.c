/* Just enough of a device for --deep: it does by hand what the probes' kernel does. Faults of the
 * double-precision kernel alone are at "double". */
#include "mock.h"

#include <stdio.h>
#include <string.h>

/* The mock has no use for most of what these functions are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

static cl_uint memory[1024];
static bool is_double;

static int device_of(const void *handle)
{
    return ((const Object *)handle)->device;
}

static cl_int outcome(const char *function, const void *handle, cl_int failure)
{
    return strcmp(strike(function, device_of(handle)), "error") == 0 ? failure : CL_SUCCESS;
}

static void *create(const char *function, void *parent, cl_int *code)
{
    *code = outcome(function, parent, CL_OUT_OF_RESOURCES);
    return *code == CL_SUCCESS ? parent : NULL;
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
    return create(__func__, context, code);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code)
{
    is_double = strstr(strings[0], "double") != NULL;
    return create(__func__, context, code);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data)
{
    return outcome(is_double ? "double" : __func__, program, CL_BUILD_PROGRAM_FAILURE);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info query,
                             size_t room, void *log, size_t *size)
{
    snprintf(log, room, "error: mock compiler in /home/someone/cache\n%2000s",
             "the end of a long log");
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    return create(__func__, program, code);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info query, size_t room, void *answer,
                                size_t *size)
{
    *(size_t *)answer = 64;
    return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *contents,
                      cl_int *code)
{
    /* A probe must stay small, so a large buffer is refused. */
    if (size > sizeof memory) {
        *code = CL_INVALID_BUFFER_SIZE;
        return NULL;
    }
    memcpy(memory, contents, size);
    return create(__func__, context, code);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint event_count, const cl_event *events, cl_event *event)
{
    for (size_t i = 0; i < *global; i++)
        memory[i] = memory[i] * 2 + 1;
    memory[7] += strcmp(strike(__func__, device_of(queue)), "wrong") == 0;
    return CL_SUCCESS;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *contents, cl_uint event_count, const cl_event *events,
                           cl_event *event)
{
    memcpy(contents, memory, size);
    return outcome(__func__, queue, CL_OUT_OF_RESOURCES);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format *formats, cl_uint *count)
{
    bool has_fewer = strcmp(strike(__func__, device_of(context)), "fewer") == 0;
    formats[0] = (cl_image_format){CL_RGBA, CL_UNORM_INT8};
    formats[1] = (cl_image_format){CL_R, CL_FLOAT};
    *count = type != CL_MEM_OBJECT_IMAGE2D ? 0 : has_fewer || flags != CL_MEM_READ_ONLY ? 1 : 2;
    return CL_SUCCESS;
}

#define RELEASE(name, Type)                                                                        \
    cl_int name(Type object)                                                                       \
    {                                                                                              \
        return outcome(#name, object, CL_OUT_OF_RESOURCES);                                        \
    }
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseContext, cl_context)
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
