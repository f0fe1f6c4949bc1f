/* What the files of this folder share. */
#ifndef CLREPORT_COLLECT_DRIVERS_INTERNAL_H
#define CLREPORT_COLLECT_DRIVERS_INTERNAL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "collect/internal.h"

#define RECORD_MAGIC UINT16_C(0xc1e0)

typedef struct {
    uint16_t magic;
    uint16_t kind;
    uint32_t subject;
    int32_t code;
    uint32_t size;
} Record;

/* The worker's end of the stream. Records are buffered until the next announcement, which is
 * written out at once: whatever happens inside a driver, the parent has all that came before. */

void channel_send_status(Channel *channel, DriverStatus status, const char *detail);

/* Ends the process if the parent is gone. */
void channel_flush(Channel *channel);

/* What a worker is to do, and how that travels to it. */

/* Its strings point into the orders. */
Assignment assignment_unpack(Arena *arena, const Text *orders);

/* The loader's functions, found with dlopen so that clreport starts on a machine without one.
 * Only a worker opens it, and never closes it. */

bool opencl_open(OpenCL *cl, Error *error);

/* Stores an address from dlsym in a function pointer, which ISO C has no cast for. */
bool opencl_bind(void *function_pointer, void *address);

#endif
