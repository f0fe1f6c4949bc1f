/* Asks a driver for one answer without believing anything it says about sizes. */
#ifndef CLREPORT_COLLECT_QUERY_H
#define CLREPORT_COLLECT_QUERY_H

#include "collect/opencl.h"
#include "model/property.h"

typedef struct {
    const OpenCL *cl;
    cl_platform_id platform;
    cl_device_id device; /* NULL to ask the platform */
    const cl_device_id *siblings;
    size_t sibling_count;
} Subject;

typedef struct {
    cl_int code;
    const char *fault; /* why an answer that claimed success is of no use */
    const void *bytes;
    size_t size;
} Reply;

/* Pointers in the answer become NUL-ended strings, and handles become uint32_t positions. */
Reply query_ask(Arena *arena, const Subject *subject, const Property *property);

#endif
