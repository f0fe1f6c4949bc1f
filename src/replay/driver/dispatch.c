/* The replay driver's entry points. Beyond the queries, every call fails with a proper error.
 * No context can exist, so whatever takes a context, or anything made from one, was given an
 * invalid object. */
#include <string.h>

#include "replay/driver/queries.h"

#define EXPORTED __attribute__((visibility("default")))

typedef void (*Function)(void);

static void *fail_with(cl_int *code, cl_int value)
{
    if (code)
        *code = value;
    return NULL;
}

static cl_int CL_API_CALL refuse(void)
{
    return CL_INVALID_OPERATION;
}

static void *CL_API_CALL give_nothing(void)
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
    SLOT(clGetExtensionFunctionAddress, give_nothing),
    SLOT(clGetExtensionFunctionAddressForPlatform, give_nothing),
    SLOT(clSVMAlloc, give_nothing),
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

/* The table and objects are made as the driver loads, before any thread can call. */
__attribute__((constructor)) static void start_driver(void)
{
    /* The table has room for the calls of a loader that is newer than the headers. */
    static Function table[2 * sizeof(cl_icd_dispatch) / sizeof(Function)];
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        table[i] = (Function)refuse;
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
