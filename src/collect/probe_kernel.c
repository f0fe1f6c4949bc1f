#include "collect/probe_kernel.h"

#include <inttypes.h>

#include "collect/caches.h"

enum { WORK_ITEMS = 256 };

static cl_kernel build_kernel(Trial *trial, const char *type, const char *extension)
{
    const char *pragma =
        !extension ? ""
                   : arena_printf(trial->arena,
                                  "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n",
                                  extension, extension);
    /* Without `volatile`, the compiler could do it all in integers. */
    const char *source = arena_printf(trial->arena,
                                      "%s"
                                      "kernel void probe(global uint *data)\n"
                                      "{\n"
                                      "    size_t i = get_global_id(0);\n"
                                      "    volatile %s x = data[i];\n"
                                      "    data[i] = (uint)(x * 2 + 1);\n"
                                      "}\n",
                                      pragma, type);
    if (!trial_open_queue(trial, 0) ||
        !trial_build(trial, caches_make_unique(trial->arena, source), ""))
        return NULL;
    return trial_make_kernel(trial, "probe");
}

static void send_preferred_multiple(Trial *trial, cl_kernel kernel)
{
    PropertyId id = DEEP_kernel_preferred_work_group_size_multiple;
    size_t multiple = 0;
    cl_int code = CALL(trial, clGetKernelWorkGroupInfo, kernel, trial->subject->device,
                       property_table[id].query, sizeof multiple, &multiple, NULL);
    if (code == CL_SUCCESS)
        channel_send(trial->channel, RECORD_ANSWER, id, 0, &multiple, sizeof multiple);
    else
        channel_send(trial->channel, RECORD_ERROR, id, code, NULL, 0);
}

static bool check_result(Trial *trial, const uint32_t *data, uint32_t first_input)
{
    channel_announce(trial->channel, "checking the result", NULL);
    for (uint32_t i = 0; i < WORK_ITEMS; i++) {
        uint32_t expected = (first_input + i) * 2 + 1;
        if (data[i] != expected) {
            trial->message = arena_printf(trial->arena,
                                          "wrong result: work item %" PRIu32 " gave %" PRIu32
                                          " instead of %" PRIu32,
                                          i, data[i], expected);
            return false;
        }
    }
    return true;
}

/* The first input is as high as the type is exact, so that a narrower type fails. */
static bool run_kernel(Trial *trial, cl_kernel kernel, uint32_t first_input)
{
    uint32_t data[WORK_ITEMS];
    size_t work_items = WORK_ITEMS;
    for (uint32_t i = 0; i < WORK_ITEMS; i++)
        data[i] = first_input + i;
    cl_mem buffer =
        trial_make_buffer(trial, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof data, data);
    return buffer && SUCCEEDS(trial, clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer) &&
           SUCCEEDS(trial, clEnqueueNDRangeKernel, trial->queue, kernel, 1, NULL, &work_items, NULL,
                    0, NULL, NULL) &&
           SUCCEEDS(trial, clEnqueueReadBuffer, trial->queue, buffer, CL_TRUE, 0, sizeof data, data,
                    0, NULL, NULL) &&
           check_result(trial, data, first_input);
}

bool probe_single_precision(Trial *trial)
{
    cl_kernel kernel = build_kernel(trial, "float", NULL);
    if (!kernel)
        return false;
    send_preferred_multiple(trial, kernel);
    return run_kernel(trial, kernel, 1U << 22);
}

bool probe_double_precision(Trial *trial)
{
    cl_kernel kernel = build_kernel(trial, "double", "cl_khr_fp64");
    return kernel && run_kernel(trial, kernel, 1U << 30);
}

bool probe_half_precision(Trial *trial)
{
    cl_kernel kernel = build_kernel(trial, "half", "cl_khr_fp16");
    return kernel && run_kernel(trial, kernel, 1U << 9);
}
