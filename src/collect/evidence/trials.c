/* Lists a driver's devices again: under a trace, or as a trial with one thing changed. Each listing
 * has a worker of its own, and all run at once. */
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "collect/evidence/internal.h"
#include "model/device.h"

/* A trace shows what a driver looks for as it starts. It has the lines of glibc's LD_DEBUG=files,
 * and those of the driver's own log. */

enum { MAX_MISSING_LIBRARIES = 8, MAX_LOG_LINES = 4 };

/* The linker starts each line with a process id, a colon and a tab. Returns the rest, or NULL. */
static const char *linker_text(const char *line, uint64_t *process)
{
    return scan_digits(&line, 10, process) && scan_literal(&line, ":") && (!*line || *line == '\t')
               ? str_skip_blanks(line)
               : NULL;
}

/* The NAME of a text such as "NAME [0];  needed by ...". */
static const char *name_before_namespace(Arena *arena, const char *text)
{
    return str_before(arena, text, " [");
}

typedef struct {
    const char *name, *requester;
} Search;

typedef struct {
    VECTOR(Search) searches;
    Map found;       /* by family, since a driver may try several names for one library */
    uint64_t driver; /* its family */
    bool is_pending; /* the line before began a search */
} Searches;

/* A search begins with "file=NAME [0];  needed by PATH [0]" or "dynamically loaded by". It has
 * succeeded if the name comes again with "generating link map" or "opening file=". */
static void read_linker_line(Arena *arena, Searches *all, const char *text)
{
    bool is_opened = scan_literal(&text, "opening ");
    if (!scan_literal(&text, "file=") || strstr(text, "relocation dependency"))
        return;
    const char *name = name_before_namespace(arena, text), *by = strstr(text, " by ");
    if (is_opened || strstr(text, ";  generating link map")) {
        map_mark(arena, &all->found, number_key(driver_family(name)));
        /* A link may have led to a library of another name that is loaded already. The worker
         * itself opens only the driver again. */
        if (is_opened && all->is_pending && driver_family(name) != all->driver)
            all->searches.count--;
    } else if (by) {
        *VECTOR_PUSH(arena, all->searches) =
            (Search){name, name_before_namespace(arena, by + strlen(" by "))};
    }
    all->is_pending = !is_opened && by;
}

static void observe_missing(Observer observer, const Searches *all)
{
    size_t first = observer.evidence->count;
    FOR_EACH (const Search, search, all->searches) {
        uint64_t family = driver_family(search->name);
        if (!map_get(&all->found, number_key(family)) && family != all->driver &&
            observer.evidence->count - first < MAX_MISSING_LIBRARIES)
            observe(observer, EVIDENCE_MISSING_LIBRARY, str_basename(search->requester),
                    search->name);
    }
}

/* Working drivers have errors of symbol lookup in their trace too. */
static bool is_linker_error(const char *text)
{
    return strstr(text, "version lookup error");
}

static bool is_driver_error(const char *line)
{
    enum { MAX_MESSAGE_LENGTH = 200 }; /* a longer line is general advice, as PoCL gives */
    return has_error_word(line) && strlen(line) <= MAX_MESSAGE_LENGTH;
}

void trace_record(Arena *arena, Report *report, const Trace *trace, const char *output)
{
    Observer observer = {arena, NULL, &report->evidence, trace->library};
    Strings lines = str_split(arena, output, "\n");
    Searches all = {.driver = driver_family(trace->library)};
    uint64_t worker = 0;
    size_t log_lines = 0;
    FOR_EACH (const char *, line, lines) {
        uint64_t process;
        const char *text = linker_text(*line, &process);
        worker = text && !worker ? process : worker;
        /* A program that the driver runs, such as a linker, inherits the trace. */
        if (text && process != worker)
            continue;
        if (text)
            read_linker_line(arena, &all, text);
        bool is_error = text ? is_linker_error(text) : is_driver_error(*line);
        if (is_error && log_lines++ < MAX_LOG_LINES)
            observe(observer, EVIDENCE_DRIVER_LOG, text ? "LD_DEBUG=files" : trace->log_settings,
                    str_or(text, *line));
    }
    observe_missing(observer, &all);
    if (!worker)
        observe(observer, EVIDENCE_NOT_READ, "the dynamic linker's trace", "only glibc gives one");
}

/* The workers. */

enum { MAX_TRACES = 4, MAX_TRIALS = 8 };

static Job job_for(const char *library)
{
    return (Job){{TASK_QUERY, library ? SELECT_ONE : SELECT_ALL, .library = library},
                 .is_for_evidence = true};
}

static Job job_of_trace(Arena *arena, const Trace *trace)
{
    Job job = job_for(trace->library);
    Strings settings = str_split(arena, trace->log_settings, " ");
    strings_add(arena, &settings, "LD_DEBUG=files");
    FOR_EACH (const char *, setting, settings)
        *VECTOR_PUSH(arena, job.settings) =
            (EnvironmentVariable){str_before(arena, *setting, "="), strchr(*setting, '=') + 1};
    *VECTOR_PUSH(arena, job.settings) = (EnvironmentVariable){"LD_DEBUG_OUTPUT", NULL};
    job.assignment.task = trace->builds_kernel ? TASK_PROBE_FIRST : TASK_QUERY;
    return job;
}

static Job job_of_trial(Arena *arena, const Trial *trial)
{
    Job job = job_for(trial->library);
    EnvironmentVariable setting = trial->setting;
    const char *search_path = environment_get("LD_LIBRARY_PATH");
    if (str_equal(setting.name, "LD_LIBRARY_PATH") && setting.value && search_path)
        setting.value = arena_printf(arena, "%s:%s", search_path, setting.value);
    if (setting.name)
        *VECTOR_PUSH(arena, job.settings) = setting;
    if (trial->also_unset)
        *VECTOR_PUSH(arena, job.settings) = (EnvironmentVariable){trial->also_unset, NULL};
    return job;
}

static bool lists_device(const Report *report, const char *library, const char *name)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if ((!library || str_equal(platform->driver, library)) &&
                str_equal(device_name(device), name))
                return true;
    return false;
}

/* Cards may be offered by count, without a device that is known to be theirs. */
static bool offers_card(const Report *report, const char *library, const Card *card)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if ((!library || str_equal(platform->driver, library)) &&
                (device->card ? device->card == card
                              : card->is_offered == ANSWER_YES &&
                                    device_card_vendor(device) == card_vendor(card)))
                return true;
    return false;
}

/* The cards that the job's driver now offers, and the names of its new devices that have none. */
static Strings find_gains(Arena *arena, const Report *report, const Job *job)
{
    const char *library = job->assignment.library;
    Report *listed = report_new(arena, SOURCE_LIVE);
    Strings gains = {0};
    if (transcript_is_aborted(&job->transcript))
        return gains;
    listed->cards = report->cards;
    VECTOR_CLONE(arena, listed->cards);
    FOR_EACH (const Platform, platform, job->transcript.platforms)
        *VECTOR_PUSH(arena, listed->platforms) = *platform;
    report_link_cards(arena, listed);
    for (size_t i = 0; i < listed->cards.count; i++)
        if (listed->cards.items[i].is_offered == ANSWER_YES &&
            !offers_card(report, library, &report->cards.items[i]))
            strings_add(arena, &gains, card_address(&listed->cards.items[i]));
    FOR_EACH (const Platform, platform, listed->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (!device->card && !lists_device(report, library, device_name(device)))
                strings_add(arena, &gains, device_name(device));
    return gains;
}

static const char *change_of(Arena *arena, const Trial *trial)
{
    const EnvironmentVariable *setting = &trial->setting;
    if (trial->also_unset)
        return arena_printf(arena, "%s and %s", setting->name, trial->also_unset);
    return !setting->name   ? trial->library
           : setting->value ? arena_printf(arena, "%s=%s", setting->name, setting->value)
                            : setting->name;
}

static void observe_gains(Observer observer, EvidenceKind kind, const char *change, Strings gains)
{
    enum { MAX_GAINS = 16 };
    for (size_t i = 0; i < MIN(gains.count, MAX_GAINS); i++)
        observe(observer, kind, change, gains.items[i]);
}

static void observe_unfinished(Observer observer, const char *what, const char *why)
{
    observe(observer, EVIDENCE_NOT_READ, arena_printf(observer.arena, "a trial of %s", what), why);
}

/* A trace changes nothing that bears on devices, so it is also the control of the trials. */
static void record_trace(Arena *arena, Report *report, const Trace *trace, const Job *job)
{
    Observer observer = {arena, NULL, &report->evidence, trace->library};
    if (report_find_driver(report, trace->library))
        observe_gains(observer, EVIDENCE_TRIED_AGAIN, trace->library,
                      find_gains(arena, report, job));
    /* The end of a trace may show that a library was found after all. */
    if (job->output_was_cut || job->transcript.status == DRIVER_TIMED_OUT || !*job->output)
        observe(observer, EVIDENCE_NOT_READ, "the dynamic linker's trace",
                "there is none, or it does not end");
    else
        trace_record(arena, report, trace, job->output);
}

/* A driver that crashes again has shown that the change is no remedy. */
static void record_trial(Arena *arena, Report *report, const Trial *trial, const Job *job)
{
    Observer observer = {arena, NULL, &report->evidence, str_or(trial->library, "")};
    const char *change = change_of(arena, trial);
    const Transcript *transcript = &job->transcript;
    Strings gains = find_gains(arena, report, job);
    if (evidence_find(&report->evidence, EVIDENCE_TRIED_AGAIN, observer.subject))
        observe_unfinished(observer, change, "the driver's list changes by itself");
    else if (transcript->status == DRIVER_TIMED_OUT ||
             (!transcript->ended && transcript->status != DRIVER_CRASHED))
        observe_unfinished(observer, change, str_or(transcript->detail, "it could not be started"));
    else if (gains.count)
        observe_gains(observer, trial->kind, change, gains);
    else
        observe(observer, trial->kind, change, "");
}

static bool changes_something(const Trial *trial)
{
    return trial->kind != EVIDENCE_TRIED_UNSET ||
           (getenv(trial->setting.name) && (!trial->also_unset || getenv(trial->also_unset)));
}

void trials_run(Arena *arena, Report *report, EvidenceRequest request, uint32_t timeout_ms)
{
    VECTOR_CLONE(arena, request.trials);
    VECTOR_FILTER(const Trial, trial, request.trials, changes_something(trial));
    size_t traces = MIN(request.traces.count, MAX_TRACES),
           trials = MIN(request.trials.count, MAX_TRIALS);
    Job *jobs = ARENA_ARRAY(arena, Job, traces + trials);
    for (size_t i = 0; i < traces; i++)
        jobs[i] = job_of_trace(arena, &request.traces.items[i]);
    for (size_t i = 0; i < trials; i++)
        jobs[traces + i] = job_of_trial(arena, &request.trials.items[i]);
    /* Each job is judged by itself, since a change may keep only its own worker from starting. */
    supervise_finish(supervise_begin(arena, jobs, traces + trials, timeout_ms, &NO_CHILD),
                     &(Error){0});

    for (size_t i = 0; i < traces; i++)
        record_trace(arena, report, &request.traces.items[i], &jobs[i]);
    for (size_t i = 0; i < trials; i++)
        record_trial(arena, report, &request.trials.items[i], &jobs[traces + i]);
    if (traces < request.traces.count || trials < request.trials.count)
        observe_unfinished((Observer){arena, NULL, &report->evidence, ""}, "further changes",
                           "there are too many");
}
