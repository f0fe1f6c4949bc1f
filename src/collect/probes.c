#include "collect/probes.h"

#include "collect/probe_images.h"
#include "collect/probe_kernel.h"

typedef struct {
    bool (*run)(Trial *trial);
    PropertyId id;
    bool needs_compiler, needs_images;
    const char *needs_extension;
} Probe;

/* The probes run in this order. */
static const Probe probes[] = {
    {probe_single_precision, DEEP_probe_kernel, .needs_compiler = true},
    {probe_double_precision, DEEP_probe_fp64, .needs_compiler = true,
     .needs_extension = "cl_khr_fp64"},
    {probe_half_precision, DEEP_probe_fp16, .needs_compiler = true,
     .needs_extension = "cl_khr_fp16"},
    {probe_images, DEEP_probe_images, .needs_images = true},
};

static const char *reason_to_skip(const Trial *trial, const Probe *probe, bool kernel_failed)
{
    const Answers *answers = trial->answers;
    if (!answers_number(answers, DEVICE_available, true))
        return "the device is not available";
    if (probe->needs_images && !answers_number(answers, DEVICE_image_support, false))
        return "images are not advertised";
    if (probe->needs_compiler && !answers_number(answers, DEVICE_compiler_available, true))
        return "the device has no compiler";
    if (probe->needs_extension &&
        answers_list_has(answers, DEVICE_extensions, probe->needs_extension) != ANSWER_YES)
        return arena_printf(trial->arena, "%s is not advertised", probe->needs_extension);
    return probe->needs_compiler && kernel_failed ? AFTER_FAILED_KERNEL : NULL;
}

static size_t first_to_run(const PropertyId *fatal_probe)
{
    for (size_t i = 0; fatal_probe && i < COUNT_OF(probes); i++)
        if (probes[i].id == *fatal_probe)
            return i + 1;
    return 0;
}

void probes_run(Arena *arena, Channel *channel, const Subject *subject, const Answers *answers,
                const PropertyId *fatal_probe, bool kernel_only)
{
    Trial trial = {.arena = arena, .channel = channel, .subject = subject, .answers = answers};
    bool kernel_failed = fatal_probe && *fatal_probe == DEEP_probe_kernel;
    size_t end = kernel_only ? 1 : COUNT_OF(probes);
    for (size_t i = first_to_run(fatal_probe); i < end; i++) {
        const Probe *probe = &probes[i];
        channel_send_text(channel, RECORD_PROBING, probe->id, NULL);
        trial.message = reason_to_skip(&trial, probe, kernel_failed);
        ProbeStatus status = trial.message        ? PROBE_SKIPPED
                             : probe->run(&trial) ? PROBE_PASSED
                                                  : PROBE_FAILED;
        kernel_failed |= probe->id == DEEP_probe_kernel && status == PROBE_FAILED;
        trial_conclude(&trial, status);
    }
    trial_close_context(&trial);
}
