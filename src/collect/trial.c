#include "collect/trial.h"

#include <string.h>

#include "base/bounds.h"
#include "base/str.h"
#include "collect/compiler_options.h"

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
