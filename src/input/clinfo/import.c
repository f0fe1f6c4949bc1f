/* Turns a clinfo dump into a report, by choosing the reader and the dialect that fit it. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "input/internal.h"

/* Many programs print a line such as "Max compute units: 8". It counts as AMD's clinfo only if the
 * value is aligned in a column, and comes before the device's name, as it does there. */
static bool identifies_dialect(const Dialect *dialect, const Line *line, const Label *label,
                               bool has_device_name)
{
    if (!label->is_distinctive || dialect != &amd_dialect || label->form == FORM_FAILED_CALL ||
        label->ids[0] == DEVICE_max_work_item_dimensions)
        return label->is_distinctive;
    const char *gap = str_find_or_end(line->text, ':');
    return !has_device_name && (str_starts(gap, ":\t") || str_starts(gap, ":  "));
}

/* The dialect that recognises the most lines, among those that find a distinctive one; or NULL. */
static const Dialect *dialect_choose(const Lines *lines)
{
    static const Dialect *const dialects[] = {&text_dialect, &amd_dialect, &raw_dialect};
    const Dialect *best = NULL;
    size_t best_score = 0;
    Arena scratch = {0};
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        size_t score = 0;
        bool is_clinfo = false, has_device_name = false;
        Field field;
        FOR_EACH (const Line, line, *lines) {
            if (dialects[i]->recognise(&scratch, line->text, &field)) {
                score++;
                is_clinfo |= identifies_dialect(dialects[i], line, &field.label, has_device_name);
                has_device_name |= label_is(&field.label, DEVICE_name);
            }
            arena_reset(&scratch);
        }
        if (is_clinfo && score > best_score) {
            best = dialects[i];
            best_score = score;
        }
    }
    arena_free(&scratch);
    return best;
}

/* The number of the line in which a second run of clinfo starts, or 0. */
static uint32_t find_second_run(const Lines *lines)
{
    size_t runs = 0;
    FOR_EACH (const Line, line, *lines) {
        const char *text = str_skip_blanks(line->text), *start = dump_find_start(text);
        /* clinfo's JSON ends without a newline, so the next run starts on the same line. */
        runs += start == text || (start && start[-1] == '}') || dump_find_counted_start(text);
        for (const char *key = text; (key = strstr(key, "\"platforms\"")); key++)
            runs++;
        if (runs > 1)
            return line->number;
    }
    return 0;
}

static bool is_json_dump(const Lines *lines)
{
    bool has_start = false, has_opencl_keys = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char *text = lines->items[i].text;
        has_start |= dump_find_json_start(lines, i) != NULL;
        has_opencl_keys |= strstr(text, "\"CL_") || strstr(text, "\"platforms\" : [");
    }
    return has_start && has_opencl_keys;
}

/* People who are asked for clinfo often send the output of one of these programs. */
static const char *find_other_program(const char *text)
{
    static const struct {
        const char *words, *program;
    } programs[] = {
        {"HSA System Attributes", "rocminfo"}, {"HSA Agents", "rocminfo"},
        {"ROCk module", "rocminfo"},           {"Backend Device ID #", "hashcat"},
        {"Platform ID #", "hashcat"},          {"hashcat (v", "hashcat"},
        {"NVIDIA-SMI", "nvidia-smi"},          {"VULKANINFO", "vulkaninfo"},
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (strstr(text, programs[i].words))
            return programs[i].program;
    return NULL;
}

static bool read_dump(Dump *dump, const char *text)
{
    uint32_t second_run = find_second_run(&dump->lines);
    if (second_run)
        return dump_refuse_second_run(dump, second_run);
    if (is_json_dump(&dump->lines))
        return dump_read_json(dump);
    const Dialect *dialect = dialect_choose(&dump->lines);
    if (dialect)
        return dump_read_lines(dump, dialect);
    /* For any other JSON, the reader of reports gives the more precise error. */
    if (*str_skip_blanks(text) == '{')
        return (dump->report = report_parse(dump->arena, text, NULL, dump->error)) != NULL;
    if (dump_is_list(dump))
        return dump_read_list(dump);
    const char *program = find_other_program(text);
    if (!program && dump_has_fatal_llvm_error(dump)) {
        dump_mark_incomplete(dump, "LLVM ended clinfo before it printed anything");
        return true;
    }
    return FAIL_AT(
        dump->error, ((Place){1, 1}),
        "neither a clreport report nor the output of clinfo%s%s; run `clreport`, or `clinfo` "
        "without options, on that machine",
        program ? ", but that of " : "", str_or(program, ""));
}

Report *dump_parse(Arena *arena, const char *text, Lines *not_understood, Error *error)
{
    Report *report = report_new(arena, SOURCE_CLINFO_TEXT);
    Dump dump = {
        .arena = arena, .report = report, .not_understood = not_understood, .error = error};
    if (!dump_split_lines(&dump, text) || !read_dump(&dump, text))
        return NULL;
    if (dump.report == report)
        dump_collect_messages(&dump);
    return dump.report;
}
