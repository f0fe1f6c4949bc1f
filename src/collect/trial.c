#include "collect/trial.h"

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

void trial_reset(Trial *trial)
{
    if (trial->buffer)
        CALL(trial, clReleaseMemObject, trial->buffer);
    if (trial->kernel)
        CALL(trial, clReleaseKernel, trial->kernel);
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
