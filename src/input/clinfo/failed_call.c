#include "input/clinfo/failed_call.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"

enum { COMPILER_NOT_AVAILABLE = -3, LOG_EXCERPT = 1024 };

static const struct {
    const char *phrase, *function;
    bool leads_to_kernel;
} calls[] = {
    {": number of platforms : error ", "clGetPlatformIDs", false},
    {": platform IDs : error ", "clGetPlatformIDs", false},
    {": number of devices : error ", "clGetDeviceIDs", false},
    {": device IDs : error ", "clGetDeviceIDs", false},
    {": create context : error ", "clCreateContext", true},
    {": create program : error ", "clCreateProgramWithSource", true},
    {": build program : error ", "clBuildProgram", true},
    {": create kernel : error ", "clCreateKernel", true},
};

static bool scan_code(const char **cursor, int32_t *code)
{
    int32_t sign = scan_literal(cursor, "-") ? -1 : 1;
    uint64_t number;
    if (!scan_digits(cursor, 10, &number) || number > INT32_MAX)
        return false;
    *code = sign * (int32_t)number;
    return true;
}

bool failed_call_parse_amd(Arena *arena, const char *text, FailedCall *call)
{
    text = str_skip_blanks(text);
    if (!scan_literal(&text, "ERROR: ") || !str_starts(text, "cl"))
        return false;
    const char *rest = str_find_or_end(text, '(');
    call->function = arena_substring(arena, text, (size_t)(rest - text));
    return str_is_word(call->function) && scan_literal(&rest, "(") &&
           scan_code(&rest, &call->code) && *rest == ')';
}

bool failed_call_parse(const char *text, FailedCall *call)
{
    if (!strstr(text, " : error "))
        return false;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const char *rest = strstr(text, calls[i].phrase);
        if (rest && scan_literal(&rest, calls[i].phrase) && scan_code(&rest, &call->code)) {
            call->function = calls[i].function;
            return true;
        }
    }
    return false;
}

static bool leads_to_kernel(const char *function)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (str_equal(function, calls[i].function))
            return calls[i].leads_to_kernel;
    return false;
}

static const char *excerpt(Arena *arena, const char *log)
{
    log = str_skip_blanks(str_or(log, ""));
    return *log ? str_trim(arena, log, utf8_valid_length(log, MIN(strlen(log), LOG_EXCERPT)))
                : NULL;
}

void probe_record_call(Arena *arena, Answers *answers, FailedCall call, const char *log)
{
    if (!leads_to_kernel(call.function))
        return;
    answers->of[DEEP_probe_kernel] = value_finish(arena, &property_table[DEEP_probe_kernel],
                                                  (Value){.number = PROBE_FAILED,
                                                          .step = call.function,
                                                          .code = call.code,
                                                          .text = error_code_name(arena, call.code),
                                                          .log = excerpt(arena, log)});
}

bool probe_record_printed(Arena *arena, Answers *answers, const char *printed, const char *log)
{
    /* clinfo writes a log after this failure only, and old releases print no code beside it. */
    FailedCall call = {"clBuildProgram", BUILD_PROGRAM_FAILURE};
    if (!failed_call_parse(printed, &call) && (!log || is_digit(*printed)))
        return false;
    probe_record_call(arena, answers, call, log);
    return true;
}

void probe_drop_if_excused(Answers *answers)
{
    const Value *probe = answers->of[DEEP_probe_kernel];
    if (probe && !(answers_number(answers, DEVICE_available, true) &&
                   answers_number(answers, DEVICE_compiler_available,
                                  probe->code != COMPILER_NOT_AVAILABLE)))
        answers->of[DEEP_probe_kernel] = NULL;
}
