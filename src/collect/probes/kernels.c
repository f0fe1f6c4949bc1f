/* Builds a user's files and asks what their kernels may do. It runs nothing. */
#include <string.h>

#include "collect/probes/internal.h"
#include "model/wire.h"

enum { MAX_NAME_SIZE = 4096, MAX_NAMED_KERNELS = 4 };

static uint64_t ask_figure(Trial *trial, cl_kernel kernel, const Property *figure)
{
    uint64_t bytes = 0;
    size_t size = wire_integer_size(figure->wire);
    if (CALL(trial, clGetKernelWorkGroupInfo, kernel, trial->subject->device, figure->query, size,
             &bytes, NULL) != CL_SUCCESS)
        return FIGURE_UNKNOWN;
    return decode_answer(trial->arena, figure, &bytes, size)->number;
}

static const char *ask_platform_name(Trial *trial)
{
    const Property *name = &property_table[PLATFORM_name];
    Subject platform = {.cl = trial->subject->cl, .platform = trial->subject->platform};
    Reply reply = query_ask(trial->arena, &platform, name);
    if (reply.code != CL_SUCCESS || reply.fault)
        return NULL;
    return decode_answer(trial->arena, name, reply.bytes, reply.size)->text;
}

static const char *limit_exceeded(Trial *trial, const char *platform, cl_kernel kernel,
                                  const BuiltKernel *built)
{
    size_t required[WORK_DIMENSIONS] = {0};
    if (CALL(trial, clGetKernelWorkGroupInfo, kernel, trial->subject->device,
             CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL) != CL_SUCCESS)
        memset(required, 0, sizeof required);
    return launch_limit_exceeded(trial->arena, platform, trial->answers, built, required);
}

static bool send_kernel(Trial *trial, const char *platform, cl_kernel kernel, Strings *excesses)
{
    struct {
        uint64_t figures[KERNEL_FIGURES];
        char name[MAX_NAME_SIZE + 1];
    } payload = {0};
    if (!SUCCEEDS(trial, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, MAX_NAME_SIZE,
                  payload.name, NULL))
        return false;
    BuiltKernel built = {.name = payload.name};
    for (size_t i = 0; i < KERNEL_FIGURES; i++)
        payload.figures[i] = built.figures[i] =
            ask_figure(trial, kernel, &property_table[kernel_figures[i]]);
    channel_send(trial->channel, RECORD_KERNEL, 0, 0, &payload,
                 sizeof payload.figures + strlen(payload.name));
    const char *excess = limit_exceeded(trial, platform, kernel, &built);
    if (excess)
        strings_add(trial->arena, excesses, excess);
    return true;
}

/* Some compilers accept a kernel that every launch refuses. */
static bool all_can_launch(Trial *trial, Strings excesses)
{
    if (excesses.count == 0)
        return true;
    size_t others = excesses.count - MIN(excesses.count, MAX_NAMED_KERNELS);
    strings_sort_unique(&excesses);
    excesses.count = MIN(excesses.count, MAX_NAMED_KERNELS);
    if (others)
        strings_add(trial->arena, &excesses, arena_printf(trial->arena, "and %zu more", others));
    channel_announce(trial->channel, STEP_LAUNCH_LIMITS, NULL);
    trial->message = strings_join_with(trial->arena, &excesses, "; ");
    return false;
}

/* Some drivers make machine code only here, so a failure is the build's. */
static bool send_kernels(Trial *trial)
{
    cl_uint count = 0;
    if (!SUCCEEDS(trial, clCreateKernelsInProgram, trial->program, 0, NULL, &count))
        return false;
    if (count > MAX_KERNELS) {
        trial->message =
            arena_printf(trial->arena, "it has more kernels than the limit of %d", MAX_KERNELS);
        return false;
    }
    cl_kernel *kernels = ARENA_ARRAY(trial->arena, cl_kernel, count);
    if (count && !SUCCEEDS(trial, clCreateKernelsInProgram, trial->program, count, kernels, NULL))
        return false;
    const char *platform = ask_platform_name(trial);
    Strings excesses = {0};
    for (cl_uint i = 0; i < count; i++) {
        if (!trial_created(trial, kernels[i]))
            return false;
        *VECTOR_PUSH(trial->arena, trial->kernels) = kernels[i];
        if (!send_kernel(trial, platform, kernels[i], &excesses))
            return false;
    }
    return all_can_launch(trial, excesses);
}

/* A user wants the warnings of a file that builds, too. */
static bool build(Trial *trial, const char *text, const char *options)
{
    if (!trial_open_context(trial) ||
        !trial_build(trial, caches_make_unique(trial->arena, text), options))
        return false;
    trial_fetch_log(trial, options);
    return send_kernels(trial);
}

void probe_sources(Trial *trial, const KernelSources *sources)
{
    /* It comes before the first file too, which must not be blamed for a hang in it. */
    trial_open_context(trial);
    FOR_EACH (const KernelSource, source, *sources) {
        channel_send_text(trial->channel, RECORD_PROBING, DEEP_user_kernels, NULL);
        trial_conclude(trial,
                       build(trial, source->text, sources->options) ? PROBE_PASSED : PROBE_FAILED);
    }
}
