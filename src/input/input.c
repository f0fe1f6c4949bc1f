/* Reads anything that clreport takes for a report, recognising it by its contents. */
#include <string.h>

#include "base/str.h"
#include "input/internal.h"

/* Takes a report out of the Markdown around it. */

static const char *next_line(const char *line)
{
    const char *end = str_find_or_end(line, '\n');
    return *end ? end + 1 : end;
}

/* Only at the margin: an indented fence could be part of a string in YAML. */
static const char *find_fence_or_end(const char *line)
{
    while (*line && !str_starts(line, "```") && !str_starts(line, "~~~"))
        line = next_line(line);
    return line;
}

/* Of the stretches between code fences, the one that `is_report` accepts, with its lines where they
 * were. The text itself if it has no fence or no such stretch; NULL, with the error set, if two. */
static const char *fence_find_report(Arena *arena, const char *text,
                                     bool (*is_report)(const char *), Error *error)
{
    const char *report = NULL;
    /* Few reports have either character, and looking for one is much faster than going by lines. */
    if ((!strchr(text, '`') && !strchr(text, '~')) || !*find_fence_or_end(text))
        return text;
    for (const char *start = text, *end; *start; start = next_line(end)) {
        end = find_fence_or_end(start);
        const char *stretch = arena_substring(arena, start, (size_t)(end - start));
        if (!is_report(stretch))
            continue;
        Place place = place_of_offset(text, (size_t)(start - text));
        if (report) {
            error_set(error, place,
                      "the file holds two reports in code fences, and the second starts here; save "
                      "each in a file of its own");
            return NULL;
        }
        Text placed = {0};
        text_add_repeated(&placed, '\n', place.line - 1);
        text_add(&placed, stretch);
        report = text_finish(&placed, arena);
    }
    return str_or(report, text);
}

static bool has_schema_key(const char *text)
{
    if (document_is_json(text))
        return strstr(text, "\"schema\"") || strstr(text, "\"schema_version\"");
    for (const char *key = text; (key = strstr(key, "schema")); key++) {
        const char *before = key, *after = key + strlen("schema");
        while (before > text && strchr(" \"'{", before[-1]))
            before--;
        after += strspn(after, "\"' ");
        if ((before == text || before[-1] == '\n') && *after == ':')
            return true;
    }
    return false;
}

static Report *read_report(Arena *arena, const char *text, Error *error)
{
    const Node *document = document_read(arena, text, error);
    return document ? report_read(arena, document, NULL, error) : NULL;
}

/* NULL for whatever is wrong, which is left for read_report to put into words and places. */
static Report *recall_report(JsonMemo *memo, Arena *arena, const char *text)
{
    Error ignored;
    const Node *document =
        memo && document_is_json(text) ? json_memo_read(memo, arena, text) : NULL;
    return document ? report_read(arena, document, memo, &ignored) : NULL;
}

typedef struct {
    size_t runs;
    uint32_t second_run_line;
    bool is_json;
} Survey;

static void count_run(Survey *survey, const Line *line)
{
    if (++survey->runs == 2)
        survey->second_run_line = line->number;
}

static Survey survey_lines(const Lines *lines)
{
    Survey survey = {0};
    bool has_opencl_keys = false;
    FOR_EACH (const Line, line, *lines) {
        const char *text = str_skip_blanks(line->text), *opening = paste_find_opening(text);
        const char *next = line + 1 < lines->items + lines->count ? line[1].text : "";
        /* After JSON, which ends without a newline, the next run starts on the same line. */
        if (opening == text || (opening && opening[-1] == '}') || paste_find_whole_opening(text))
            count_run(&survey, line);
        for (const char *key = text; (key = strstr(key, "\"platforms\"")); key++)
            count_run(&survey, line);
        survey.is_json |= json_dump_start(text, next) != NULL;
        has_opencl_keys |= strstr(text, "\"CL_") || strstr(text, "\"platforms\" : [");
    }
    survey.is_json &= has_opencl_keys;
    return survey;
}

/* What people send when they are asked for clinfo, each with words that only it prints. */
static const struct {
    const char *words, *program;
} other_programs[] = {
    {"HSA System Attributes", "rocminfo"}, {"HSA Agents", "rocminfo"},
    {"ROCk module", "rocminfo"},           {"Backend Device ID #", "hashcat"},
    {"Platform ID #", "hashcat"},          {"hashcat (v", "hashcat"},
    {"NVIDIA-SMI", "nvidia-smi"},          {"VULKANINFO", "vulkaninfo"},
};

static const char *find_other_program(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(other_programs); i++)
        if (strstr(text, other_programs[i].words))
            return other_programs[i].program;
    return NULL;
}

static Report *read_dump(Dump *dump, const char *text, Lines *lines)
{
    Survey survey = survey_lines(lines);
    if (survey.runs > 1) {
        dump_refuse_second_run(dump, survey.second_run_line);
        return NULL;
    }
    if (survey.is_json)
        return dump_read_json(dump, lines) ? dump->report : NULL;
    const Dialect *dialect = dump_choose_dialect(lines);
    if (dialect)
        return dump_read_lines(dump, dialect, lines) ? dump->report : NULL;
    /* Of JSON that is no dump, the reader of reports can say best what is wrong with it. */
    if (*str_skip_blanks(text) == '{')
        return read_report(dump->arena, text, dump->error);
    if (dump_is_list(lines))
        return dump_read_list(dump, lines) ? dump->report : NULL;
    const char *program = find_other_program(text);
    if (!program && dump_died_in_llvm(lines)) {
        dump_mark_incomplete(dump, "LLVM ended clinfo before it printed anything");
        return dump->report;
    }
    error_set(dump->error, (Place){1, 1},
              "neither a clreport report nor the output of clinfo%s%s; run `clreport`, or `clinfo` "
              "without options, on that machine",
              program ? ", but that of " : "", str_or(program, ""));
    return NULL;
}

Report *input_parse_next(JsonMemo *memo, Arena *arena, Text *bytes, Lines *not_understood,
                         Error *error)
{
    if (!encoding_decode(bytes, error))
        return NULL;
    /* A driver may print any bytes into a dump, so only a report must be valid UTF-8. */
    Error encoding_error;
    bool is_utf8 = encoding_check_utf8(bytes, &encoding_error);
    const char *text = is_utf8 ? bytes->data : utf8_repair(arena, bytes->data, bytes->length);
    if (!*str_skip_blanks(text)) {
        error_set(error, (Place){1, 1}, "the input is empty");
        return NULL;
    }
    const char *unfenced = fence_find_report(arena, text, has_schema_key, error);
    if (!unfenced)
        return NULL;
    if (has_schema_key(unfenced)) {
        if (!is_utf8) {
            *error = encoding_error;
            return NULL;
        }
        Report *report = recall_report(memo, arena, unfenced);
        return report ? report : read_report(arena, unfenced, error);
    }

    Lines lines = {0};
    if (!paste_clean(arena, text, &lines, error))
        return NULL;
    Dump dump = {arena, report_new(arena, SOURCE_CLINFO_TEXT), not_understood, error};
    Report *report = read_dump(&dump, text, &lines);
    if (report == dump.report)
        dump_keep_messages(&dump, &lines);
    return report;
}

Report *input_parse(Arena *arena, Text *bytes, Lines *not_understood, Error *error)
{
    return input_parse_next(NULL, arena, bytes, not_understood, error);
}
