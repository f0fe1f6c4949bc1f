/* The loader's functions, found with dlopen so that clreport starts on a machine without one.
 * Only a worker opens it, and never closes it. */
#ifndef CLREPORT_COLLECT_OPENCL_H
#define CLREPORT_COLLECT_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "base/error.h"

#define COMMON_ENTRY "clGetExtensionFunctionAddress" /* of loaders and drivers */

/* All from OpenCL 1.0, so that the oldest driver has them. */
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(clGetExtensionFunctionAddress)                                                               \
    X(clGetPlatformIDs)                                                                            \
    X(clGetPlatformInfo)                                                                           \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clCreateContext)                                                                             \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateProgramWithSource)                                                                   \
    X(clBuildProgram)                                                                              \
    X(clGetProgramBuildInfo)                                                                       \
    X(clCreateKernel)                                                                              \
    X(clGetKernelWorkGroupInfo)                                                                    \
    X(clCreateBuffer)                                                                              \
    X(clSetKernelArg)                                                                              \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clEnqueueMapBuffer)                                                                          \
    X(clEnqueueUnmapMemObject)                                                                     \
    X(clFinish)                                                                                    \
    X(clWaitForEvents)                                                                             \
    X(clGetEventProfilingInfo)                                                                     \
    X(clCreateKernelsInProgram)                                                                    \
    X(clGetKernelInfo)                                                                             \
    X(clGetSupportedImageFormats)                                                                  \
    X(clReleaseEvent)                                                                              \
    X(clReleaseMemObject)                                                                          \
    X(clReleaseKernel)                                                                             \
    X(clReleaseProgram)                                                                            \
    X(clReleaseCommandQueue)                                                                       \
    X(clReleaseContext)

typedef struct {
#define MEMBER(name) __typeof__(name) *(name);
    OPENCL_FUNCTIONS(MEMBER)
#undef MEMBER
} OpenCL;

bool opencl_open(OpenCL *cl, Error *error);

/* Stores an address from dlsym in a function pointer, which ISO C has no cast for. */
bool opencl_bind(void *function_pointer, void *address);

#endif
