/* The separate run that --kernel and --measure give each device. */
#include <inttypes.h>

#include "base/str.h"
#include "collect/internal.h"
#include "model/device.h"

typedef struct {
    Arena *arena;
    const CollectOptions *options;
    Job *survey;
    Device *device;
    Visit visit;
    Strings *notices;
    Error *error;
} Visitor;

static const char *title_of(const Visitor *visitor)
{
    return arena_printf(visitor->arena, "device %" PRIu32 " (%s)", visitor->visit.device + 1,
                        device_name(visitor->device));
}

static bool run(const Visitor *visitor, Task task, const char *activity, Job *job)
{
    const Assignment *first = &visitor->survey->assignment;
    const CollectOptions *options = visitor->options;
    *job = (Job){.assignment = {.task = task,
                                .selection = first->selection,
                                .library = first->library,
                                .visit = visitor->visit}};
    options->show_activity(arena_printf(visitor->arena, "%s %s", activity, title_of(visitor)));
    bool has_run = supervise(visitor->arena, job, 1, options->timeout_ms, visitor->error);
    options->show_activity(NULL);
    return has_run;
}

/* The outcome of a visit whose worker never got as far as a probe. */
static Value unreached(const Job *job)
{
    return (Value){.number = PROBE_FAILED,
                   .text =
                       str_or(job->transcript.detail, "the driver no longer lists this device")};
}

/* What a worker printed stands in for the log that it did not live to fetch. */
static const char *last_words(Arena *arena, const Job *job)
{
    Strings printed = messages_of(arena, job);
    return printed.count ? strings_join_with(arena, &printed, "\n") : NULL;
}

/* Both tasks need what the first probe proves. The outcome is passed if that is there. */
static Value prospect(const Visitor *visitor)
{
    const Value *first = visitor->device->answers.of[DEEP_probe_kernel];
    return first->number == PROBE_FAILED
               ? (Value){.number = PROBE_SKIPPED, .text = AFTER_FAILED_KERNEL}
               : (Value){.number = first->number, .text = first->text};
}

static void conclude_the_rest(const Visitor *visitor, Builds *builds, Value outcome)
{
    while (builds->count < visitor->options->kernels.count)
        build_set_outcome(VECTOR_PUSH(visitor->arena, *builds), &outcome);
}

/* A crash may be the doing of an earlier file, so it counts only in a worker's first. */
static void take_builds(const Visitor *visitor, Job *job, Builds *builds)
{
    Transcript *transcript = &job->transcript;
    if (transcript->builds.count == 0) {
        conclude_the_rest(visitor, builds, unreached(job));
    } else if (transcript->during && transcript->builds.count == 1) {
        Build *fatal = transcript->builds.items;
        fatal->log = str_or(fatal->log, last_words(visitor->arena, job));
    } else if (transcript->during && transcript->status == DRIVER_CRASHED) {
        transcript->builds.count--;
    }
    FOR_EACH (const Build, build, transcript->builds)
        if (builds->count < visitor->options->kernels.count)
            *VECTOR_PUSH(visitor->arena, *builds) = *build;
}

static bool build(Visitor *visitor)
{
    Arena *arena = visitor->arena;
    const KernelSources *all = &visitor->options->kernels;
    Builds builds = {0};
    if (prospect(visitor).number != PROBE_PASSED)
        conclude_the_rest(visitor, &builds, prospect(visitor));
    while (builds.count < all->count) {
        Job job;
        visitor->visit.sources =
            (KernelSources){all->items + builds.count, all->count - builds.count, all->options};
        if (!run(visitor, TASK_BUILD, "building on", &job))
            return false;
        take_builds(visitor, &job, &builds);
    }
    const KernelSource *source = all->items;
    FOR_EACH (Build, each, builds) {
        each->file = source->file;
        each->digest = source->digest;
        each->source_digest = source->source_digest;
        if (each->status != PROBE_PASSED)
            each->kernels.count = 0;
        source++;
    }
    visitor->device->answers.of[DEEP_user_kernels] =
        value_finish(arena, &property_table[DEEP_user_kernels], (Value){.builds = &builds});
    return true;
}

static void set_speed_outcome(const Visitor *visitor, Value outcome)
{
    visitor->device->answers.of[DEEP_probe_speed] =
        value_finish(visitor->arena, &property_table[DEEP_probe_speed], outcome);
}

/* Unlike a user's file, these kernels are ours, so a crash or a hang is the driver's failure. */
static bool measure(Visitor *visitor)
{
    Answers *answers = &visitor->device->answers;
    Job job;
    if (prospect(visitor).number != PROBE_PASSED) {
        set_speed_outcome(visitor, prospect(visitor));
        return true;
    }
    visitor->visit.with_fp64 =
        answers_number(answers, DEEP_probe_fp64, PROBE_SKIPPED) == PROBE_PASSED;
    if (!run(visitor, TASK_MEASURE, "measuring", &job))
        return false;
    const Transcript *told = &job.transcript;
    const Answers *found = told->device_count && told->platforms.items->devices.count
                               ? &told->platforms.items->devices.items->answers
                               : &(Answers){0};
    const Value *own = answers_value(found, DEEP_probe_speed);
    Value outcome = own ? *own : unreached(&job);
    if (str_equal(outcome.step, "clBuildProgram"))
        outcome.log = str_or(outcome.log, last_words(visitor->arena, &job));
    if (outcome.number == PROBE_SKIPPED)
        strings_add(visitor->arena, visitor->notices,
                    arena_printf(visitor->arena, "%s is not measured: %s", title_of(visitor),
                                 str_or(outcome.text, "")));
    set_speed_outcome(visitor, outcome);
    FOR_EACH_PROPERTY (property)
        if (property->judgement == JUDGE_MEASURED && outcome.number == PROBE_PASSED)
            answers->of[property_id(property)] = found->of[property_id(property)];
    if (driver_aborted(&(Driver){.status = told->status}))
        transcript_set_status(&visitor->survey->transcript, told->status, told->detail,
                              &property_table[DEEP_probe_speed]);
    return true;
}

bool visit_devices(Arena *arena, const CollectOptions *options, Job *job, Strings *notices,
                   Error *error)
{
    FOR_EACH (Platform, platform, job->transcript.platforms) {
        FOR_EACH (Device, device, platform->devices) {
            Visit visit = {.platform = (uint32_t)(platform - job->transcript.platforms.items),
                           .device = (uint32_t)(device - platform->devices.items),
                           .name = answers_text(&device->answers, DEVICE_name)};
            Visitor visitor = {arena, options, job, device, visit, notices, error};
            /* Otherwise the driver broke off before it got here, which the report says. */
            bool was_probed = answers_value(&device->answers, DEEP_probe_kernel);
            if (was_probed && ((options->kernels.count && !build(&visitor)) ||
                               (options->measure && !measure(&visitor))))
                return false;
        }
    }
    return true;
}
