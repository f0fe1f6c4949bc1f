/* Builds a user's files and queries their kernels' limits, without running them. */
#include <errno.h>
#include <string.h>

#include "collect/probes/internal.h"
#include "model/wire.h"

enum { MAX_NAME_SIZE = 4096, MAX_NAMED_KERNELS = 4 };

static uint64_t ask_figure(Probe *probe, cl_kernel kernel, const Property *figure)
{
    uint64_t bytes = 0;
    size_t size = wire_integer_size(figure->wire);
    if (CALL(probe, clGetKernelWorkGroupInfo, kernel, probe->target->device, figure->query, size,
             &bytes, NULL) != CL_SUCCESS)
        return FIGURE_UNKNOWN;
    return decode_answer(probe->arena, figure, &bytes, size)->number;
}

static const char *ask_platform_name(Probe *probe)
{
    const Property *name = &property_table[PLATFORM_name];
    QueryTarget platform = {.cl = probe->target->cl, .platform = probe->target->platform};
    Reply reply = query_ask(probe->arena, &platform, name);
    if (reply.code != CL_SUCCESS || reply.fault)
        return NULL;
    return decode_answer(probe->arena, name, reply.bytes, reply.size)->text;
}

static const char *limit_exceeded(Probe *probe, const char *platform, cl_kernel kernel,
                                  const BuiltKernel *built)
{
    size_t required[WORK_DIMENSIONS] = {0};
    if (CALL(probe, clGetKernelWorkGroupInfo, kernel, probe->target->device,
             CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL) != CL_SUCCESS)
        memset(required, 0, sizeof required);
    return launch_limit_exceeded(probe->arena, platform, probe->answers, built, required);
}

static bool send_kernel(Probe *probe, const char *platform, cl_kernel kernel, Strings *violations)
{
    struct {
        uint64_t figures[KERNEL_FIGURES];
        char name[MAX_NAME_SIZE + 1];
    } payload = {0};
    if (!SUCCEEDS(probe, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, MAX_NAME_SIZE,
                  payload.name, NULL))
        return false;
    BuiltKernel built = {.name = payload.name};
    for (size_t i = 0; i < KERNEL_FIGURES; i++)
        payload.figures[i] = built.figures[i] =
            ask_figure(probe, kernel, &property_table[kernel_figures[i]]);
    channel_send(probe->channel, RECORD_KERNEL, 0, 0, &payload,
                 sizeof payload.figures + strlen(payload.name));
    const char *violation = limit_exceeded(probe, platform, kernel, &built);
    if (violation)
        strings_add(probe->arena, violations, violation);
    return true;
}

/* Some compilers accept a kernel that every launch refuses. */
static bool all_can_launch(Probe *probe, Strings violations)
{
    if (violations.count == 0)
        return true;
    size_t others = violations.count - MIN(violations.count, MAX_NAMED_KERNELS);
    strings_sort_unique(&violations);
    violations.count = MIN(violations.count, MAX_NAMED_KERNELS);
    if (others)
        strings_add(probe->arena, &violations, arena_printf(probe->arena, "and %zu more", others));
    channel_announce(probe->channel, STEP_LAUNCH_LIMITS, NULL);
    probe->message = strings_join_with(probe->arena, &violations, "; ");
    return false;
}

/* Some drivers generate machine code only when kernels are created, so a failure here fails the
 * build. */
static bool send_kernels(Probe *probe)
{
    cl_uint count = 0;
    if (!SUCCEEDS(probe, clCreateKernelsInProgram, probe->program, 0, NULL, &count))
        return false;
    if (count > MAX_KERNELS) {
        probe->message =
            arena_printf(probe->arena, "it has more kernels than the limit of %d", MAX_KERNELS);
        return false;
    }
    cl_kernel *kernels = ARENA_ARRAY(probe->arena, cl_kernel, count);
    if (count && !SUCCEEDS(probe, clCreateKernelsInProgram, probe->program, count, kernels, NULL))
        return false;
    const char *platform = ask_platform_name(probe);
    Strings violations = {0};
    for (cl_uint i = 0; i < count; i++) {
        if (!probe_created(probe, kernels[i]))
            return false;
        *VECTOR_PUSH(probe->arena, probe->kernels) = kernels[i];
        if (!send_kernel(probe, platform, kernels[i], &violations))
            return false;
    }
    return all_can_launch(probe, violations);
}

/* The log is fetched after a successful build too, for its warnings. */
static bool build(Probe *probe, const KernelSource *source)
{
    if (!process_change_folder(source->folder)) {
        probe->message = arena_printf(probe->arena, "cannot enter the folder of its options: %s",
                                      strerror(errno));
        return false;
    }
    if (!probe_open_context(probe) ||
        !probe_build(probe, caches_make_unique(probe->arena, source->text), source->options))
        return false;
    probe_fetch_log(probe, source->options);
    return send_kernels(probe);
}

void probe_user_kernels(Probe *probe, const KernelSources *sources)
{
    /* The context is created first, so that a hang in that call is not blamed on the first file. */
    probe_open_context(probe);
    FOR_EACH (const KernelSource, source, *sources) {
        channel_send_text(probe->channel, RECORD_PROBING, DEEP_user_kernels, NULL);
        probe_finish(probe, build(probe, source) ? PROBE_PASSED : PROBE_FAILED);
    }
}
