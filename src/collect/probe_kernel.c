#include "collect/probe_kernel.h"

#include <inttypes.h>
#include <string.h>

#include "base/bounds.h"
#include "base/str.h"

enum { WORK_ITEMS = 256, LOG_EXCERPT = 1024 };

/* This call is not announced, so that the step that failed stays the build. */
static void fetch_build_log(Trial *trial)
{
    char *log = arena_alloc(trial->arena, MAX_ANSWER_BYTES + 1);
    if (trial->subject->cl->clGetProgramBuildInfo(trial->program, trial->subject->device,
                                                  CL_PROGRAM_BUILD_LOG, MAX_ANSWER_BYTES, log,
                                                  NULL) == CL_SUCCESS)
        trial->log = str_trim(trial->arena, log, strnlen(log, LOG_EXCERPT));
}

static bool build_kernel(Trial *trial, const char *type, const char *extension)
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
    trial->program =
        CALL(trial, clCreateProgramWithSource, trial->context, 1, &source, NULL, &trial->code);
    if (!trial_created(trial, trial->program))
        return false;
    if (!trial_succeeded(trial, CALL(trial, clBuildProgram, trial->program, 1,
                                     &trial->subject->device, "", NULL, NULL))) {
        fetch_build_log(trial);
        return false;
    }
    trial->kernel = CALL(trial, clCreateKernel, trial->program, "probe", &trial->code);
    return trial_created(trial, trial->kernel);
}

static void send_preferred_multiple(Trial *trial)
{
    PropertyId id = DEEP_kernel_preferred_work_group_size_multiple;
    size_t multiple = 0;
    cl_int code = CALL(trial, clGetKernelWorkGroupInfo, trial->kernel, trial->subject->device,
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
static bool run_kernel(Trial *trial, uint32_t first_input)
{
    uint32_t data[WORK_ITEMS];
    size_t work_items = WORK_ITEMS;
    for (uint32_t i = 0; i < WORK_ITEMS; i++)
        data[i] = first_input + i;
    trial->buffer = CALL(trial, clCreateBuffer, trial->context,
                         CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof data, data, &trial->code);
    return trial_created(trial, trial->buffer) &&
           trial_succeeded(trial, CALL(trial, clSetKernelArg, trial->kernel, 0, sizeof(cl_mem),
                                       &trial->buffer)) &&
           trial_succeeded(trial, CALL(trial, clEnqueueNDRangeKernel, trial->queue, trial->kernel,
                                       1, NULL, &work_items, NULL, 0, NULL, NULL)) &&
           trial_succeeded(trial, CALL(trial, clEnqueueReadBuffer, trial->queue, trial->buffer,
                                       CL_TRUE, 0, sizeof data, data, 0, NULL, NULL)) &&
           check_result(trial, data, first_input);
}

static bool prepare(Trial *trial, const char *type, const char *extension)
{
    if (!trial_open_context(trial))
        return false;
    trial->queue =
        CALL(trial, clCreateCommandQueue, trial->context, trial->subject->device, 0, &trial->code);
    return trial_created(trial, trial->queue) && build_kernel(trial, type, extension);
}

bool probe_single_precision(Trial *trial)
{
    if (!prepare(trial, "float", NULL))
        return false;
    send_preferred_multiple(trial);
    return run_kernel(trial, 1U << 22);
}

bool probe_double_precision(Trial *trial)
{
    return prepare(trial, "double", "cl_khr_fp64") && run_kernel(trial, 1U << 30);
}

bool probe_half_precision(Trial *trial)
{
    return prepare(trial, "half", "cl_khr_fp16") && run_kernel(trial, 1U << 9);
}
