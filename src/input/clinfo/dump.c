/* A clinfo dump on its way to becoming a report. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "model/device.h"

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

/* Nothing is wrong with a device that builds no kernel and never said that it would. */
static void probe_drop_if_excused(Answers *answers)
{
    const Value *probe = answers->of[DEEP_probe_kernel];
    if (probe && !(answers_number(answers, DEVICE_available, true) &&
                   answers_number(answers, DEVICE_compiler_available,
                                  probe->code != COMPILER_NOT_AVAILABLE)))
        answers->of[DEEP_probe_kernel] = NULL;
}

void dump_mark_incomplete(Dump *dump, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *reason = arena_vprintf(dump->arena, pattern, arguments);
    va_end(arguments);
    Strings *reasons = &dump->report->incomplete;
    if (!reasons->count || !str_equal(reasons->items[reasons->count - 1], reason))
        strings_add(dump->arena, reasons, reason);
}

bool dump_refuse_second_run(Dump *dump, uint32_t line)
{
    return FAIL_AT(dump->error, ((Place){line, 0}),
                   "the file holds two runs of clinfo, and the second starts here; save each in a "
                   "file of its own");
}

Platform *dump_add_platform(Dump *dump)
{
    if (dump->report->platforms.count < MAX_PLATFORMS)
        return VECTOR_PUSH(dump->arena, dump->report->platforms);
    error_set(dump->error, (Place){0}, "more platforms than the limit of %d", MAX_PLATFORMS);
    return NULL;
}

Device *dump_add_device(Dump *dump, Platform *platform)
{
    if (report_device_count(dump->report) < MAX_DEVICES)
        return VECTOR_PUSH(dump->arena, platform->devices);
    error_set(dump->error, (Place){0}, "more devices than the limit of %d", MAX_DEVICES);
    return NULL;
}

void dump_add_loader_fact(Dump *dump, const Fact *fact, const char *text)
{
    if (!node_get(dump->report->loader, fact->key))
        node_add_string(dump->report->loader, fact->key, text);
}

/* OpenCL 1.0, less what clinfo leaves out for a device without images, cache or local memory. */
static bool is_always_printed(const Property *property, const Answers *answers)
{
    PropertyId id = property_id(property);
    if (id == DEVICE_extensions_with_version)
        return answers->of[DEVICE_numeric_version] != NULL;
    if (property->topic == TOPIC_IMAGES && id != DEVICE_image_support &&
        !answers_number(answers, DEVICE_image_support, false))
        return false;
    return property->scope == SCOPE_DEVICE && !property->since && !property->extensions[0] &&
           id != DEVICE_global_mem_cache_size && id != DEVICE_global_mem_cacheline_size &&
           id != DEVICE_local_mem_size;
}

/* Every extension and feature is one word with an underscore. Anything else is a message that
 * another program wrote into the list, or a mark such as "..." for what was left out. */
static void drop_lists_with_other_words(Dump *dump, Answers *answers)
{
    FOR_EACH_PROPERTY (property) {
        const Value *list = answers_value(answers, property_id(property));
        if (!list || !property_lists_features(property))
            continue;
        FOR_EACH_ITEM (item, list) {
            if (str_is_word(item->name) && strchr(item->name, '_'))
                continue;
            dump_mark_incomplete(dump, "a list of %s is cut, or has a message in it",
                                 property->key);
            answers->of[property_id(property)] = NULL;
        }
    }
}

static void check_device(Dump *dump, const Device *device)
{
    Strings lacking = {0};
    FOR_EACH_PROPERTY (property)
        if (!device->answers.of[property_id(property)] &&
            is_always_printed(property, &device->answers))
            strings_add(dump->arena, &lacking, property->key);
    if (lacking.count)
        dump_mark_incomplete(dump, "%s lacks %s", device_name(device),
                             strings_join(dump->arena, &lacking, 3));
}

/* One card under two drivers has one name. Without the platforms' names, a diff could pair it
 * crosswise and report losses. */
static bool check_namesakes(Dump *dump)
{
    Map first_of_name = {0};
    FOR_EACH (const Platform, platform, dump->report->platforms) {
        FOR_EACH (const Device, device, platform->devices) {
            const char *name = answers_text(&device->answers, DEVICE_name);
            if (!name || platform->answers.of[PLATFORM_name])
                continue;
            struct {
                const Platform *platform;
                const Device *device;
            } *first = map_get_or_add(dump->arena, &first_of_name, text_key(name), sizeof *first);
            if (!first->device) {
                first->platform = platform;
                first->device = device;
            } else if (first->platform != platform &&
                       device_shared_hash(first->device) != device_shared_hash(device)) {
                return FAIL(dump->error,
                            "the dump does not name its platforms, as after `clinfo --prop`, and "
                            "two of them list a device of one name; run clinfo without options");
            }
        }
    }
    return true;
}

bool dump_finish(Dump *dump)
{
    FOR_EACH (Platform, platform, dump->report->platforms) {
        drop_lists_with_other_words(dump, &platform->answers);
        FOR_EACH (Device, device, platform->devices) {
            drop_lists_with_other_words(dump, &device->answers);
            answers_drop_invalid(&device->answers);
            probe_drop_if_excused(&device->answers);
            check_device(dump, device);
        }
    }
    return check_namesakes(dump);
}
