/* The OpenCL objects that probes create, and the bypass of drivers' kernel caches. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/hash.h"
#include "base/str.h"
#include "collect/probes/internal.h"
#include "os/clock.h"
#include "os/file.h"

enum { MAX_LOG_EXCERPT = 1024, MAX_LOG_BYTES = 256 << 20 };

bool probe_succeeded(Probe *probe, cl_int code)
{
    probe->code = code;
    return code == CL_SUCCESS;
}

bool probe_created(Probe *probe, const void *object)
{
    if (probe->code == CL_SUCCESS && !object)
        probe->message = "the driver reported success but created nothing";
    return probe->code == CL_SUCCESS && object;
}

bool probe_open_context(Probe *probe)
{
    if (probe->context)
        return true;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)probe->target->platform, 0};
    probe->context = CALL(probe, clCreateContext, properties, 1, &probe->target->device, NULL, NULL,
                          &probe->code);
    return probe_created(probe, probe->context);
}

bool probe_open_queue(Probe *probe, cl_command_queue_properties properties)
{
    if (!probe_open_context(probe))
        return false;
    probe->queue = CALL(probe, clCreateCommandQueue, probe->context, probe->target->device,
                        properties, &probe->code);
    return probe_created(probe, probe->queue);
}

/* Returns the start of a build log, and its first error even if that comes after many warnings. */
static const char *excerpt_of(Arena *arena, const char *log)
{
    const char *start = str_trim(arena, log, strnlen(log, MAX_LOG_EXCERPT)),
               *last_break = strrchr(start, '\n'), *first_error = build_log_first_error(arena, log);
    if (!first_error || !last_break ||
        build_log_find_error(log) + strlen(first_error) <= log + MAX_LOG_EXCERPT)
        return start;
    return arena_printf(arena, "%.*s\n" LEFT_OUT "\n%.*s", (int)(last_break - start), start,
                        MAX_LOG_EXCERPT, first_error);
}

/* These calls are not announced, so that clBuildProgram remains the step that failed. A driver
 * gives a log only as a whole, and some cannot tell its size beforehand. */
void probe_fetch_log(Probe *probe, const char *options)
{
    const QueryTarget *target = probe->target;
    size_t size = 0;
    target->cl->clGetProgramBuildInfo(probe->program, target->device, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                      &size);
    if (size > MAX_LOG_BYTES) {
        probe->log = arena_printf(probe->arena, "(the log has %zu bytes, over the limit of %d MiB)",
                                  size, MAX_LOG_BYTES >> 20);
        return;
    }
    size = MAX(size, MAX_ANSWER_BYTES);
    Text buffer = {0};
    char *log = memset(text_reserve(&buffer, size + 1), 0, size + 1);
    if (target->cl->clGetProgramBuildInfo(probe->program, target->device, CL_PROGRAM_BUILD_LOG,
                                          size, log, NULL) == CL_SUCCESS)
        probe->log = excerpt_of(probe->arena, compiler_options_redact(probe->arena, log, options));
    text_free(&buffer);
}

bool probe_build(Probe *probe, const char *source, const char *options)
{
    probe->program =
        CALL(probe, clCreateProgramWithSource, probe->context, 1, &source, NULL, &probe->code);
    if (!probe_created(probe, probe->program))
        return false;
    bool has_built = SUCCEEDS(probe, clBuildProgram, probe->program, 1, &probe->target->device,
                              options, NULL, NULL);
    if (!has_built)
        probe_fetch_log(probe, options);
    return has_built;
}

cl_kernel probe_make_kernel(Probe *probe, const char *name)
{
    cl_kernel kernel = CALL(probe, clCreateKernel, probe->program, name, &probe->code);
    if (!probe_created(probe, kernel))
        return NULL;
    *VECTOR_PUSH(probe->arena, probe->kernels) = kernel;
    return kernel;
}

cl_mem probe_make_buffer(Probe *probe, cl_mem_flags flags, size_t size, void *contents)
{
    cl_mem buffer =
        CALL(probe, clCreateBuffer, probe->context, flags, size, contents, &probe->code);
    if (!probe_created(probe, buffer))
        return NULL;
    *VECTOR_PUSH(probe->arena, probe->buffers) = buffer;
    return buffer;
}

void probe_finish(Probe *probe, ProbeStatus status)
{
    Text payload = {0};
    text_printf(&payload, "%s%c%s", str_or(probe->message, ""), '\0', str_or(probe->log, ""));
    channel_send(probe->channel, RECORD_OUTCOME, status, probe->code, payload.data, payload.length);
    text_free(&payload);

    FOR_EACH (cl_mem, buffer, probe->buffers)
        CALL(probe, clReleaseMemObject, *buffer);
    FOR_EACH (cl_kernel, kernel, probe->kernels)
        CALL(probe, clReleaseKernel, *kernel);
    if (probe->program)
        CALL(probe, clReleaseProgram, probe->program);
    if (probe->queue)
        CALL(probe, clReleaseCommandQueue, probe->queue);
    *probe = (Probe){probe->arena, probe->channel, probe->target, probe->answers,
                     .context = probe->context};
}

void probe_close_context(Probe *probe)
{
    if (probe->context)
        CALL(probe, clReleaseContext, probe->context);
    probe->context = NULL;
}

#define NO_FOLDER "/dev/null/none"

static const struct {
    const char *name, *value;
} cache_switches[] = {
    {"POCL_KERNEL_CACHE", "0"},
    {"MESA_SHADER_CACHE_DISABLE", "true"},
    {"MESA_GLSL_CACHE_DISABLE", "true"}, /* older releases of Mesa */
    {"CUDA_CACHE_DISABLE", "1"},
    {"__GL_SHADER_DISK_CACHE", "0"}, /* NVIDIA's Vulkan driver, under clvk or rusticl */
    {"NEO_CACHE_PERSISTENT", "0"},
    {"cl_cache_dir", NO_FOLDER}, /* Intel's older cache, which the row above falls back to */
    {"AMD_COMGR_CACHE", "0"},
    {"OCL_CODE_CACHE_ENABLE", "0"}, /* ROCm before comgr had a cache */
    {"CLVK_CACHE_DIR", NO_FOLDER},
};

static const char *const folder_variables[CACHE_FOLDER_COUNT] = {[FOLDER_POCL] = "POCL_CACHE_DIR",
                                                                 [FOLDER_CACHE] = "XDG_CACHE_HOME",
                                                                 [FOLDER_TEMPORARY] = "TMPDIR"};

/* Finds the folders that an application's drivers would use. FOLDER_CACHE may be NULL. */
static void find_default_folders(Arena *arena, const char *folders[CACHE_FOLDER_COUNT])
{
    const char *home = environment_get("HOME");
    const char *cache = str_or(environment_get("XDG_CACHE_HOME"),
                               home ? arena_printf(arena, "%s/.cache", home) : NULL);
    /* PoCL writes to its folder, and loads libraries from it, even with its cache turned off. */
    const char *pocl = *str_or(getenv("POCL_KERNEL_CACHE"), "1") == '1' ? "kcache" : "uncached";
    folders[FOLDER_POCL] = str_or(getenv("POCL_CACHE_DIR"),
                                  arena_printf(arena, "%s/pocl/%s", str_or(cache, "/tmp"), pocl));
    folders[FOLDER_CACHE] = cache;
    folders[FOLDER_TEMPORARY] = scratch_default_parent();
}

/* A dangling link counts as existing, since no folder can be made in its place. */
static const char *nearest_existing(Arena *arena, const char *path)
{
    while (file_kind(path) == FILE_ABSENT && !file_link_target(arena, path)) {
        const char *slash = strrchr(path, '/');
        if (!slash || slash == path)
            return slash ? "/" : ".";
        path = arena_substring(arena, path, (size_t)(slash - path));
    }
    return path;
}

/* Each private folder is inside the default one, so it has the same mount options, permissions and
 * quota. If it cannot be made, the driver gets the default one and fails as in an application. */
void caches_make_folders(Arena *arena, const char *folders[CACHE_FOLDER_COUNT], Strings *made)
{
    const char *defaults[CACHE_FOLDER_COUNT];
    find_default_folders(arena, defaults);
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++) {
        if (!defaults[i] || !*defaults[i])
            continue;
        /* Drivers create a missing cache folder themselves, but not a missing TMPDIR. */
        const char *parent =
            i == FOLDER_TEMPORARY ? defaults[i] : nearest_existing(arena, defaults[i]);
        /* The worker may change its folder. */
        const char *own = scratch_make_in(arena, str_or(file_real_path(arena, parent), parent));
        if (own) {
            folders[i] = arena_substring(arena, own, strlen(own) - 1);
            strings_add(arena, made, own);
        } else if (errno != ENOSYS) {
            folders[i] = defaults[i];
        }
    }
}

void caches_bypass(const char *const folders[CACHE_FOLDER_COUNT])
{
    for (size_t i = 0; i < COUNT_OF(cache_switches); i++)
        process_set_variable(cache_switches[i].name, cache_switches[i].value);
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++)
        if (folders[i])
            process_set_variable(folder_variables[i], folders[i]);
}

/* The comment comes last, so that it moves no line of the file. */
const char *caches_make_unique(Arena *arena, const char *source)
{
    return arena_printf(arena, "%s\n// %016" PRIx64 "\n", source,
                        hash_number((uint64_t)time(NULL), (uint64_t)monotonic_ns()));
}
