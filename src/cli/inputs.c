/* Loads a command's report, policy and kernel files. */
#include <stdlib.h>
#include <time.h>

#include "base/str.h"
#include "cli/cli.h"
#include "model/privacy.h"
#include "os/clock.h"

static bool read_kernel(Includes *includes, const char *path, KernelSource *source, Error *error)
{
    Text bytes = {0};
    /* Reading one could wait for ever, before any --timeout starts. */
    if (!str_equal(path, "-") && file_kind(path) == FILE_SPECIAL)
        return FAIL(
            error,
            "it is a pipe or a device; give such a source on standard input, with --kernel -");
    if (!file_read(path, &bytes, error) || !includes_count_bytes(includes, bytes.length, error) ||
        !encoding_normalise(&bytes, error)) {
        text_free(&bytes);
        return false;
    }
    *source = (KernelSource){.file = utf8_repair_string(includes->arena, path),
                             .text = text_finish(&bytes, includes->arena)};
    return (*str_skip_blanks(source->text) || FAIL(error, "it is empty")) &&
           includes_digest(includes, path, source, error);
}

/* `kernels` has the options already. Says what is wrong with a file that cannot be used. */
static bool kernel_files_read(Arena *arena, const Strings *paths, KernelSources *kernels)
{
    KernelSource *sources = ARENA_ARRAY(arena, KernelSource, paths->count);
    Includes includes = {.arena = arena, .options = kernels->options};
    Error error;
    for (size_t i = 0; i < paths->count; i++) {
        if (!read_kernel(&includes, paths->items[i], &sources[i], &error)) {
            print_error(input_name(paths->items[i]), &error);
            return false;
        }
    }
    kernels->items = sources;
    kernels->count = paths->count;
    return true;
}

const char *report_title(Arena *arena, const char *path)
{
    return path ? utf8_repair_string(arena, input_name(path)) : "this machine";
}

void print_import_notes(const char *name, const Report *report, const Lines *not_understood,
                        bool list_lines)
{
    size_t count = not_understood->count;
    FOR_EACH (const Line, line, *not_understood)
        if (list_lines)
            print_message("%s:%u: not understood: %s", name, line->number,
                          str_skip_blanks(line->text));
    if (count)
        print_message("%s: %zu line%s not understood%s", name, count, str_plural(count),
                      list_lines ? "" : " (convert --list-unknown lists them)");
    if (report->incomplete.count)
        print_message("%s: incomplete: %s", name, report->incomplete.items[0]);
}

static Report *load_file(Arena *arena, const char *path, const Options *options)
{
    Text bytes = {0};
    Lines not_understood = {0};
    Error error;
    Report *report = file_read(path, &bytes, &error)
                         ? input_parse(arena, &bytes, &not_understood, &error)
                         : NULL;
    text_free(&bytes);
    if (report)
        print_import_notes(input_name(path), report, &not_understood,
                           options->given[OPTION_LIST_UNKNOWN]);
    else
        print_error(input_name(path), &error);
    return report;
}

static const char *collection_time(Arena *arena)
{
    const char *epoch = getenv("SOURCE_DATE_EPOCH"), *end = epoch, *text = NULL;
    uint64_t seconds;
    if (!epoch || !*epoch)
        return timestamp_format(arena, time(NULL));
    if (scan_digits(&end, 10, &seconds) && !*end && seconds <= INT64_MAX)
        text = timestamp_format(arena, (int64_t)seconds);
    if (!text)
        print_message("SOURCE_DATE_EPOCH must be the seconds since 1970, not '%s'", epoch);
    return text;
}

static void print_each(const Strings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        print_message("%s", lines->items[i]);
}

bool refuse_machine_id(const Options *options)
{
    bool is_refused = options->given[OPTION_ANONYMOUS] && options->given[OPTION_MACHINE_ID];
    if (is_refused)
        print_message("--machine-id goes with neither --anonymous nor an anonymous baseline");
    return is_refused;
}

static Report *load_live(Arena *arena, const Options *options, uint32_t flags)
{
    CollectOptions collect = options->collect;
    Strings notices = {0};
    Error error;
    const char *now = collection_time(arena);
    if (!now || refuse_machine_id(options) ||
        !kernel_files_read(arena, &options->kernel_files, &collect.kernels))
        return NULL;
    collect.show_activity = progress_show_activity;
    collect.measure |= (flags & WITH_SPEED) != 0;
    collect.deep |= (flags & (WITH_PROBES | WITH_SPEED)) != 0;
    collect.together |= (flags & ALL_TOGETHER) != 0;
    Report *report = collect_report(arena, &collect, &notices, &error);
    print_each(&notices);
    if (!report) {
        print_error(NULL, &error);
        return NULL;
    }
    Strings advice =
        flags & WITHOUT_ADVICE ? (Strings){0} : doctor_advise(arena, report, ADVICE_FAULTS);
    print_each(&advice);
    report->collected_at = now;
    if (options->given[OPTION_ANONYMOUS])
        report_anonymise(arena, report);
    if (!options->given[OPTION_MACHINE_ID])
        node_remove(report->host, "machine_id");
    return report;
}

Report *load_report_for(Arena *arena, const char *path, const Options *options, uint32_t flags)
{
    return path ? load_file(arena, path, options) : load_live(arena, options, flags);
}

Report *load_report(Arena *arena, const char *path, const Options *options)
{
    return load_report_for(arena, path, options, 0);
}

const Node *report_to_keep(Arena *arena, const Report *report, const Options *options)
{
    if (!options->given[OPTION_REPRODUCIBLE])
        return report_write(arena, report);
    if (report_has_answer(report, DEEP_measured_fp32))
        print_message("--reproducible leaves the measured figures out of the report");
    return report_write(arena, reproducible_copy(arena, report));
}

/* An acceptance expires by the real date, whatever SOURCE_DATE_EPOCH says. */
const char *policy_today(Arena *arena)
{
    return arena_substring(arena, timestamp_format(arena, time(NULL)), DATE_LENGTH);
}

static bool read_policy_file(Arena *arena, const char *path, Text *bytes, Policy *policy,
                             Error *error)
{
    const char *text =
        file_read(path, bytes, error) ? encoding_normalised(arena, bytes, error) : NULL;
    const Node *document = text ? document_read(arena, text, error) : NULL;
    return document && policy_read(arena, document, policy_today(arena), policy, error);
}

Policy *load_policy(Arena *arena, const Options *options)
{
    Text bytes = {0};
    Policy *policy = load_policy_and_bytes(arena, options, &bytes);
    text_free(&bytes);
    return policy;
}

Policy *load_policy_and_bytes(Arena *arena, const Options *options, Text *bytes)
{
    Policy *policy = ARENA_NEW(arena, Policy);
    Error error;
    if (options->policy && !read_policy_file(arena, options->policy, bytes, policy, &error)) {
        print_error(input_name(options->policy), &error);
        return NULL;
    }
    FOR_EACH (const Requirement, requirement, options->requirements)
        *VECTOR_PUSH(arena, policy->requirements) = *requirement;
    if (options->given[OPTION_COUNT]) {
        policy->count = options->count;
        FOR_EACH (HostGroup, group, policy->groups)
            group->count = 0;
    }
    if (options->given[OPTION_FAIL_ON])
        policy->fail_on = options->fail_on;
    return policy;
}

/* Under any name, and with any outcome. */
static bool has_build_of(const Device *device, const KernelSource *source)
{
    FOR_EACH (const Build, build, *answers_builds(&device->answers))
        if (str_equal(build->digest, source->digest) &&
            str_equal(build->source_digest, source->source_digest))
            return !source->has_unknown_includes;
    return false;
}

static const char *describe_source(Arena *arena, const KernelSource *source)
{
    return arena_printf(arena,
                        source->has_unknown_includes ? "%s, whose included files cannot all be told"
                                                     : "%s as it is now, with these options",
                        source->file);
}

bool require_recorded(Arena *arena, const Options *options, const Report *report,
                      const Policy *policy, Gaps *gaps, Verdict *verdict)
{
    KernelSources sources = options->collect.kernels;
    if (!kernel_files_read(arena, &options->kernel_files, &sources))
        return false;
    if (options->given[OPTION_DEEP] && !report_has_answer(report, DEEP_probe_kernel))
        gaps_add(arena, gaps, GAP_NOT_RECORDED, "the probes of --deep");
    if (options->given[OPTION_MEASURE] && !report_has_answer(report, DEEP_probe_speed))
        gaps_add(arena, gaps, GAP_NOT_RECORDED, "the figures of --measure");
    Listings listings = policy_listings(arena, policy, report, NULL);
    FOR_EACH (const KernelSource, source, sources)
        FOR_EACH (const Listing, listing, listings)
            if (!has_build_of(listing->device, source))
                gaps_add(arena, gaps, GAP_NOT_RECORDED, describe_source(arena, source));
    if (*verdict == VERDICT_PASSED && gaps->of[GAP_NOT_RECORDED].is_present)
        *verdict = VERDICT_INCOMPLETE;
    return true;
}
