/* --kernel and --measure. Each device gets its own workers, one at a time and after all other
 * workers have ended, so that no other work of clreport disturbs a measurement. */
#include <inttypes.h>

#include "base/str.h"
#include "collect/internal.h"
#include "model/device.h"

typedef struct {
    Arena *arena;
    const CollectOptions *options;
    Job *driver_job; /* the job that found the device */
    Device *device;
    DeviceRun run;
    Strings *notices;
    Error *error;
} Runner;

static const char *device_title(const Runner *runner)
{
    return arena_printf(runner->arena, "device %" PRIu32 " (%s)", runner->run.device + 1,
                        device_name(runner->device));
}

static bool run_worker(const Runner *runner, Task task, const char *activity, Job *job)
{
    const Assignment *driver = &runner->driver_job->assignment;
    const CollectOptions *options = runner->options;
    *job =
        (Job){.assignment = {task, driver->selection, driver->library, .device_run = runner->run}};
    options->show_activity(arena_printf(runner->arena, "%s %s", activity, device_title(runner)));
    bool has_run = supervise(runner->arena, job, options->timeout_ms, runner->error);
    options->show_activity(NULL);
    return has_run;
}

/* Returns the outcome of a worker that ended before it started a probe. */
static Value early_failure(const Job *job)
{
    const char *cause = str_or(job->transcript.detail, "the driver no longer lists this device");
    return (Value){.number = PROBE_FAILED, .text = cause};
}

/* A worker that dies in the compiler cannot fetch the build log, so its output is used instead. */
static const char *output_as_log(Arena *arena, const Job *job)
{
    Strings printed = job_messages(arena, job);
    return printed.count ? strings_join_with(arena, &printed, "\n") : NULL;
}

/* Both tasks need the first probe to have passed. If it has not, this returns their outcome. */
static Value prerequisite(const Runner *runner)
{
    const Value *first = runner->device->answers.of[DEEP_probe_kernel];
    return first->number == PROBE_FAILED
               ? (Value){.number = PROBE_SKIPPED, .text = AFTER_FAILED_KERNEL}
               : (Value){.number = first->number, .text = first->text};
}

static void set_answer(const Runner *runner, PropertyId id, Value value)
{
    runner->device->answers.of[id] = value_finish(runner->arena, &property_table[id], value);
}

static void fill_remaining_builds(const Runner *runner, Builds *builds, Value outcome)
{
    while (builds->count < runner->options->kernels.count)
        build_set_outcome(VECTOR_PUSH(runner->arena, *builds), &outcome);
}

/* An earlier file may have caused a crash, so a crash counts only in a worker's first file. Any
 * other file is built again by a new worker. */
static void take_builds(const Runner *runner, Job *job, Builds *builds)
{
    Transcript *transcript = &job->transcript;
    if (transcript->builds.count == 0) {
        fill_remaining_builds(runner, builds, early_failure(job));
    } else if (transcript->during && transcript->builds.count == 1) {
        Build *fatal = transcript->builds.items;
        fatal->log = str_or(fatal->log, output_as_log(runner->arena, job));
    } else if (transcript->during && transcript->status == DRIVER_CRASHED) {
        transcript->builds.count--;
    }
    FOR_EACH (const Build, build, transcript->builds)
        if (builds->count < runner->options->kernels.count)
            *VECTOR_PUSH(runner->arena, *builds) = *build;
}

static bool build_kernels(Runner *runner)
{
    const KernelSources *all = &runner->options->kernels;
    Builds builds = {0};
    if (prerequisite(runner).number != PROBE_PASSED)
        fill_remaining_builds(runner, &builds, prerequisite(runner));
    while (builds.count < all->count) {
        Job job;
        runner->run.sources =
            (KernelSources){all->items + builds.count, .count = all->count - builds.count};
        if (!run_worker(runner, TASK_BUILD, "building on", &job))
            return false;
        take_builds(runner, &job, &builds);
    }
    const KernelSource *source = all->items;
    FOR_EACH (Build, build, builds) {
        build->file = source->file;
        build->digest = source->digest;
        build->source_digest = source->source_digest;
        if (build->status != PROBE_PASSED)
            build->kernels.count = 0;
        source++;
    }
    set_answer(runner, DEEP_user_kernels, (Value){.builds = &builds});
    return true;
}

static bool measure(Runner *runner)
{
    Answers *answers = &runner->device->answers;
    Job job;
    if (prerequisite(runner).number != PROBE_PASSED) {
        set_answer(runner, DEEP_probe_speed, prerequisite(runner));
        return true;
    }
    runner->run.with_fp64 = answers_number(answers, DEEP_probe_fp64, PROBE_SKIPPED) == PROBE_PASSED;
    if (!run_worker(runner, TASK_MEASURE, "measuring", &job))
        return false;

    const Transcript *result = &job.transcript;
    const Answers *found = result->device_count && result->platforms.items->devices.count
                               ? &result->platforms.items->devices.items->answers
                               : &(Answers){0};
    const Value *sent = answers_value(found, DEEP_probe_speed);
    Value outcome = sent ? *sent : early_failure(&job);
    if (str_equal(outcome.step, "clBuildProgram"))
        outcome.log = str_or(outcome.log, output_as_log(runner->arena, &job));
    if (outcome.number == PROBE_SKIPPED)
        strings_add(runner->arena, runner->notices,
                    arena_printf(runner->arena, "%s is not measured: %s", device_title(runner),
                                 str_or(outcome.text, "")));
    set_answer(runner, DEEP_probe_speed, outcome);
    FOR_EACH_PROPERTY (property)
        if (property->judgement == JUDGE_MEASURED && outcome.number == PROBE_PASSED)
            answers->of[property_id(property)] = found->of[property_id(property)];
    /* Unlike a user's files, these kernels are known to be valid, so the driver is at fault. */
    if (transcript_is_aborted(result))
        transcript_set_status(&runner->driver_job->transcript, result->status, result->detail,
                              &property_table[DEEP_probe_speed]);
    return true;
}

bool device_runs_perform(Arena *arena, const CollectOptions *options, Job *job, Strings *notices,
                         Error *error)
{
    FOR_EACH (Platform, platform, job->transcript.platforms) {
        FOR_EACH (Device, device, platform->devices) {
            /* A device was not probed if its driver aborted first, which the report already says.
             */
            if (!answers_value(&device->answers, DEEP_probe_kernel))
                continue;
            DeviceRun run = {.platform = (uint32_t)(platform - job->transcript.platforms.items),
                             .device = (uint32_t)(device - platform->devices.items),
                             .name = answers_text(&device->answers, DEVICE_name)};
            Runner runner = {arena, options, job, device, run, notices, error};
            if ((options->kernels.count && !build_kernels(&runner)) ||
                (options->measure && !measure(&runner)))
                return false;
        }
    }
    return true;
}
