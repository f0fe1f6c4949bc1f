/* The context in which probes run, with the drivers' caches turned off. */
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

enum { LOG_EXCERPT = 1024 };

bool trial_succeeded(Trial *trial, cl_int code)
{
    trial->code = code;
    return code == CL_SUCCESS;
}

bool trial_created(Trial *trial, const void *object)
{
    if (trial->code == CL_SUCCESS && !object)
        trial->message = "the driver reported success but created nothing";
    return trial->code == CL_SUCCESS && object;
}

bool trial_open_context(Trial *trial)
{
    if (trial->context)
        return true;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)trial->subject->platform, 0};
    trial->context = CALL(trial, clCreateContext, properties, 1, &trial->subject->device, NULL,
                          NULL, &trial->code);
    return trial_created(trial, trial->context);
}

bool trial_open_queue(Trial *trial, cl_command_queue_properties properties)
{
    if (!trial_open_context(trial))
        return false;
    trial->queue = CALL(trial, clCreateCommandQueue, trial->context, trial->subject->device,
                        properties, &trial->code);
    return trial_created(trial, trial->queue);
}

/* Its start, and its first error even if warnings push that out. */
static const char *excerpt_of(Arena *arena, const char *log)
{
    const char *start = str_trim(arena, log, strnlen(log, LOG_EXCERPT)),
               *last_break = strrchr(start, '\n'), *gist = build_log_first_error(arena, log);
    if (!gist || !last_break || build_log_find_error(log) + strlen(gist) <= log + LOG_EXCERPT)
        return start;
    return arena_printf(arena, "%.*s\n" LEFT_OUT "\n%.*s", (int)(last_break - start), start,
                        LOG_EXCERPT, gist);
}

/* This call is not announced, so that the step that failed stays the build. */
void trial_fetch_log(Trial *trial, const char *options)
{
    Text room = {0};
    char *log = memset(text_reserve(&room, MAX_ANSWER_BYTES + 1), 0, MAX_ANSWER_BYTES + 1);
    if (trial->subject->cl->clGetProgramBuildInfo(trial->program, trial->subject->device,
                                                  CL_PROGRAM_BUILD_LOG, MAX_ANSWER_BYTES, log,
                                                  NULL) == CL_SUCCESS)
        trial->log = excerpt_of(trial->arena, compiler_options_hide(trial->arena, log, options));
    text_free(&room);
}

bool trial_build(Trial *trial, const char *source, const char *options)
{
    trial->program =
        CALL(trial, clCreateProgramWithSource, trial->context, 1, &source, NULL, &trial->code);
    if (!trial_created(trial, trial->program))
        return false;
    bool has_built = SUCCEEDS(trial, clBuildProgram, trial->program, 1, &trial->subject->device,
                              options, NULL, NULL);
    if (!has_built)
        trial_fetch_log(trial, options);
    return has_built;
}

cl_kernel trial_make_kernel(Trial *trial, const char *name)
{
    cl_kernel kernel = CALL(trial, clCreateKernel, trial->program, name, &trial->code);
    if (!trial_created(trial, kernel))
        return NULL;
    *VECTOR_PUSH(trial->arena, trial->kernels) = kernel;
    return kernel;
}

cl_mem trial_make_buffer(Trial *trial, cl_mem_flags flags, size_t size, void *contents)
{
    cl_mem buffer =
        CALL(trial, clCreateBuffer, trial->context, flags, size, contents, &trial->code);
    if (!trial_created(trial, buffer))
        return NULL;
    *VECTOR_PUSH(trial->arena, trial->buffers) = buffer;
    return buffer;
}

static void send_outcome(Trial *trial, ProbeStatus status)
{
    Text payload = {0};
    text_add(&payload, str_or(trial->message, ""));
    text_add_char(&payload, '\0');
    text_add(&payload, str_or(trial->log, ""));
    channel_send(trial->channel, RECORD_OUTCOME, status, trial->code, payload.data, payload.length);
    text_free(&payload);
}

void trial_conclude(Trial *trial, ProbeStatus status)
{
    send_outcome(trial, status);
    FOR_EACH (cl_mem, buffer, trial->buffers)
        CALL(trial, clReleaseMemObject, *buffer);
    FOR_EACH (cl_kernel, kernel, trial->kernels)
        CALL(trial, clReleaseKernel, *kernel);
    if (trial->program)
        CALL(trial, clReleaseProgram, trial->program);
    if (trial->queue)
        CALL(trial, clReleaseCommandQueue, trial->queue);
    *trial = (Trial){.arena = trial->arena,
                     .channel = trial->channel,
                     .subject = trial->subject,
                     .answers = trial->answers,
                     .context = trial->context};
}

void trial_close_context(Trial *trial)
{
    if (trial->context)
        CALL(trial, clReleaseContext, trial->context);
    trial->context = NULL;
}

#define NO_FOLDER "/dev/null/none"

static const struct {
    const char *name, *value;
} switches[] = {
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

static const char *unless_empty(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

static const char *cache_folder(Arena *arena)
{
    const char *home = unless_empty("HOME");
    return str_or(unless_empty("XDG_CACHE_HOME"),
                  home ? arena_printf(arena, "%s/.cache", home) : NULL);
}

/* PoCL writes here, and loads libraries from here, even with its cache turned off. */
static const char *pocl_folder(Arena *arena)
{
    bool is_cached = *str_or(getenv("POCL_KERNEL_CACHE"), "1") == '1';
    return str_or(getenv("POCL_CACHE_DIR"),
                  arena_printf(arena, "%s/pocl/%s", str_or(cache_folder(arena), "/tmp"),
                               is_cached ? "kcache" : "uncached"));
}

static const char *temporary_folder(Arena *arena)
{
    (void)arena;
    return str_or(unless_empty("TMPDIR"), "/tmp");
}

static const struct {
    const char *variable;
    const char *(*find)(Arena *arena); /* the folder that an application's driver uses, or NULL */
    bool is_made_by_driver;
} usual_folders[CACHE_FOLDER_COUNT] = {
    [FOLDER_POCL] = {"POCL_CACHE_DIR", pocl_folder, true},
    [FOLDER_CACHE] = {"XDG_CACHE_HOME", cache_folder, true},
    [FOLDER_TEMPORARY] = {"TMPDIR", temporary_folder, false},
};

/* A link that leads nowhere counts as existing, since no folder can be made in its place. */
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

/* Each private folder lies inside the usual one, so it has the same mount options, permissions and
 * quota. Where it cannot be made, the driver gets the usual one, and fails as for an application.
 */
CacheFolders caches_make_folders(Arena *arena, Strings *made)
{
    CacheFolders folders = {0};
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++) {
        const char *usual = usual_folders[i].find(arena);
        if (!usual || !*usual)
            continue;
        const char *own = scratch_make_in(
            arena, usual_folders[i].is_made_by_driver ? nearest_existing(arena, usual) : usual);
        folders.paths[i] = own               ? arena_substring(arena, own, strlen(own) - 1)
                           : errno == ENOSYS ? NULL
                                             : usual;
        if (own)
            strings_add(arena, made, own);
    }
    return folders;
}

void caches_bypass(const CacheFolders *folders)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        process_set_variable(switches[i].name, switches[i].value);
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++)
        if (folders->paths[i])
            process_set_variable(usual_folders[i].variable, folders->paths[i]);
}

/* The comment comes last, so that it moves no line of the file. */
const char *caches_make_unique(Arena *arena, const char *source)
{
    return arena_printf(arena, "%s\n// %016" PRIx64 "\n", source,
                        hash_number((uint64_t)time(NULL), (uint64_t)monotonic_ns()));
}
