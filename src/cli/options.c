/* The table of options, and the parser of a command line. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/str.h"
#include "cli/cli.h"
#include "os/clock.h"

const OptionSpec option_specs[OPTION_TOTAL] = {
    [OPTION_FORMAT] = {"format", "FORMAT", NULL, 'f', false},
    [OPTION_OUTPUT] = {"output", "FILE", "replace FILE atomically; its ending picks the format",
                       'o', false},
    [OPTION_ALSO] = {"also", "[FORMAT:]FILE", "write another format too; may be repeated", 0, true},
    [OPTION_SAVE] = {"save", "FILE", "keep this machine's report, whatever the verdict", 0, false},
    [OPTION_UPDATE] = {"update", NULL, "make the new report the baseline, or start one", 0, true},
    [OPTION_CHECK] = {"check", NULL, "also judge the policy's requirements, as check does", 0,
                      true},
    [OPTION_ANY_MACHINE] = {"any-machine", NULL,
                            "judge a processor's driver, not the machine under it", 0, true},
    [OPTION_REASON] = {"reason", "TEXT", "why the findings are accepted, for -f policy", 0, false},
    [OPTION_REQUIRE] = {"require", "EXPR", "what a device must have; may be repeated", 0, true},
    [OPTION_COUNT] = {"count", "N|all", "how many distinct devices must qualify (default 1)", 0,
                      false},
    [OPTION_BASELINE] = {"baseline", "INPUT", "a folder, paired by host name, or one golden report",
                         0, false},
    [OPTION_POLICY] = {"policy", "FILE", "requirements, kernels, tolerances and accepted findings",
                       0, false},
    [OPTION_FAIL_ON] = {"fail-on", "LEVEL",
                        "regression or fault (default), warning, change or never", 0, false},
    [OPTION_ALL] = {"all", NULL, "leave nothing out", 0, true},
    [OPTION_HOST] = {"host", "NAME", "the host that the input is from; in history, the one to show",
                     0, false},
    [OPTION_MAX_AGE] = {"max-age", "AGE", "how old a report may be: 90m, 36h, 2d", 0, false},
    [OPTION_GROUP_BY] = {"group-by", "LABEL", "make peers of the hosts with one value of a label",
                         0, false},
    [OPTION_SINCE] = {"since", "WHEN", "what is new from this day, time or age on, such as 1d", 0,
                      false},
    [OPTION_LIST_UNKNOWN] = {"list-unknown", NULL, "list a dump's lines that were not understood",
                             0, true},
    [OPTION_LABEL] = {"label", "KEY=VALUE", "record a label; may be repeated", 0, true},
    [OPTION_REPRODUCIBLE] = {"reproducible", NULL, "leave out the time and volatile values", 0,
                             true},
    [OPTION_ANONYMOUS] = {"anonymous", NULL,
                          "leave out host and user names, UUIDs and private paths", 0, true},
    [OPTION_MACHINE_ID] = {"machine-id", NULL, "also record /etc/machine-id itself, for joins", 0,
                           true},
    [OPTION_DEEP] = {"deep", NULL, "also run a kernel on each device, and list image formats", 0,
                     true},
    [OPTION_MEASURE] = {"measure", NULL, "--deep, and measure the speed of each device", 0, true},
    [OPTION_KERNEL] = {"kernel", "FILE", "--deep, and build this OpenCL C file, folder or pattern",
                       0, true},
    [OPTION_BUILD_OPTIONS] = {"build-options", "TEXT", "the compiler's options for --kernel", 0,
                              false},
    [OPTION_DRIVER] = {"driver", "NAME", "ask one driver: part of its name, .icd file or library",
                       0, false},
    [OPTION_TOGETHER] = {"together", NULL,
                         "load all drivers in one process, as an application does", 0, true},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS",
                        "how long a driver, or a probe, may take (default 30)", 0, false},
    [OPTION_SYSROOT] = {"sysroot", "DIR", "read /sys, /proc, /dev and host files from DIR", 0,
                        false},
    [OPTION_HELP] = {"help", NULL, "show this help", 'h', true},
};

const char *options_operand(const Options *options, size_t position)
{
    return position < options->operands.count ? options->operands.items[position] : NULL;
}

typedef struct {
    Arena *arena;
    const Command *command;
    Options *options;
    Error *error;
    Node *labels;
} Parser;

bool command_takes(const Command *command, OptionId id)
{
    if (id == OPTION_FORMAT)
        return has_formats(&command->outputs);
    return command->options[id] || id == OPTION_OUTPUT || id == OPTION_HELP;
}

static bool parse_format(const Parser *parser, const char *name, const Format **format)
{
    Strings names = format_names(parser->arena, &parser->command->outputs);
    *format = format_by_name(name);
    return format_is_offered(*format, &parser->command->outputs) ||
           FAIL(parser->error, "%s has no format '%s'%s", parser->command->name, name,
                suggest_among(parser->arena, name, names.items, names.count));
}

static bool parse_also(const Parser *parser, const char *text)
{
    Destination *destination = VECTOR_PUSH(parser->arena, parser->options->destinations);
    size_t length = strcspn(text, ":/.");
    if (text[length] != ':' || path_is_absolute(text)) {
        destination->path = path_from_user(parser->arena, text);
        return true;
    }
    destination->path = path_from_user(parser->arena, text + length + 1);
    return parse_format(parser, arena_substring(parser->arena, text, length), &destination->format);
}

static bool parse_label(const Parser *parser, const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return FAIL(parser->error, "--label takes KEY=VALUE, not '%s'", text);
    const char *key = utf8_repair(parser->arena, text, (size_t)(equals - text));
    if (node_get(parser->labels, key))
        return FAIL(parser->error, "the label '%s' is given twice", key);
    node_add_string(parser->labels, key, utf8_repair_string(parser->arena, equals + 1));
    return true;
}

static bool parse_timeout(const Parser *parser, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds >= 0.001 && seconds <= SECONDS_PER_DAY))
        return FAIL(parser->error, "--timeout takes seconds from 0.001 to %d, not '%s'",
                    SECONDS_PER_DAY, text);
    parser->options->collect.timeout_ms = (uint32_t)(seconds * 1000);
    return true;
}

static bool parse_sysroot(const Parser *parser, const char *path)
{
    parser->options->collect.sysroot = path;
    if (!os_family.has_sysfs)
        return FAIL(parser->error, "--sysroot does not work on %s, where cards are not recorded",
                    os_family.name);
    return file_kind(path) == FILE_FOLDER ||
           FAIL(parser->error, "--sysroot takes a folder, and '%s' is none", path);
}

enum { MAX_AGE_DAYS = 365 };

static bool parse_age(const char *text, uint32_t *seconds)
{
    static const char *const units[] = {"m", "h", "d"};
    static const uint32_t seconds_in[] = {SECONDS_PER_MINUTE, SECONDS_PER_HOUR, SECONDS_PER_DAY};
    uint64_t number;
    int unit = scan_digits(&text, 10, &number) ? str_index(text, units, COUNT_OF(units)) : -1;
    if (unit < 0 || number < 1 || number > MAX_AGE_DAYS * SECONDS_PER_DAY / seconds_in[unit])
        return false;
    *seconds = (uint32_t)number * seconds_in[unit];
    return true;
}

static bool parse_max_age(const Parser *parser, const char *text)
{
    return parse_age(text, &parser->options->max_age_seconds) ||
           FAIL(parser->error,
                "--max-age takes whole minutes, hours or days from 1m to %dd, not '%s'",
                MAX_AGE_DAYS, text);
}

static bool parse_since(const Parser *parser, const char *text)
{
    uint32_t age;
    if (parse_age(text, &age)) {
        parser->options->since = time(NULL) - (int64_t)age;
        return true;
    }
    /* The output shows a time as "2026-12-01 18:00 UTC", and people paste it back. */
    const char *zone = strstr(text, " UTC"),
               *time_text = zone && !zone[strlen(" UTC")]
                                ? arena_printf(parser->arena, "%.*s:00Z", (int)(zone - text), text)
                                : text;
    return timestamp_parse_date(text, &parser->options->since) ||
           timestamp_parse(time_text, &parser->options->since) ||
           FAIL(parser->error,
                "--since takes a day such as 2026-12-01, a time such as 2026-12-01T18:00:00Z, or "
                "an age such as 36h, from 1m to %dd, not '%s'",
                MAX_AGE_DAYS, text);
}

static bool parse_count(const Parser *parser, const char *text)
{
    uint64_t count;
    if (str_equal_nocase(text, "all"))
        count = COUNT_ALL;
    else if (!str_to_uint(text, &count) || count < 1 || count > MAX_DEVICES)
        return FAIL(parser->error, "--count takes a number from 1 to %d, or 'all', not '%s'",
                    MAX_DEVICES, text);
    parser->options->count = (size_t)count;
    return true;
}

static bool parse_fail_on(const Parser *parser, const char *text)
{
    int level = str_equal_nocase(text, "fault") ? FAIL_ON_REGRESSION
                                                : str_index(text, fail_on_names, FAIL_ON_COUNT);
    if (level < 0)
        return FAIL(parser->error, "--fail-on has no level '%s'%s", text,
                    suggest_among(parser->arena, text, fail_on_names, FAIL_ON_COUNT));
    parser->options->fail_on = (FailOn)level;
    return true;
}

/* A path keeps its bytes. Any other text ends up in an output. */
static void store_text(const Parser *parser, OptionId id, const char *argument)
{
    Options *options = parser->options;
    const char **paths[OPTION_TOTAL] = {[OPTION_OUTPUT] = &options->destinations.items[0].path,
                                        [OPTION_SAVE] = &options->save.path,
                                        [OPTION_BASELINE] = &options->baseline,
                                        [OPTION_DRIVER] = &options->collect.driver,
                                        [OPTION_POLICY] = &options->policy};
    const char **texts[OPTION_TOTAL] = {[OPTION_REASON] = &options->reason,
                                        [OPTION_HOST] = &options->host,
                                        [OPTION_GROUP_BY] = &options->group_by};
    if (paths[id])
        *paths[id] = path_from_user(parser->arena, argument);
    if (texts[id])
        *texts[id] = utf8_repair_string(parser->arena, argument);
}

static bool apply(const Parser *parser, OptionId id, const char *argument)
{
    Options *options = parser->options;
    switch (id) {
    case OPTION_FORMAT:
        return parse_format(parser, argument, &options->destinations.items[0].format);
    case OPTION_ALSO:
        return parse_also(parser, argument);
    case OPTION_REQUIRE:
        return requirement_parse(parser->arena, utf8_repair_string(parser->arena, argument),
                                 VECTOR_PUSH(parser->arena, options->requirements), parser->error);
    case OPTION_COUNT:
        return parse_count(parser, argument);
    case OPTION_FAIL_ON:
        return parse_fail_on(parser, argument);
    case OPTION_LABEL:
        return parse_label(parser, argument);
    case OPTION_KERNEL:
        return list_kernel_files(parser->arena, path_from_user(parser->arena, argument), options,
                                 parser->error);
    case OPTION_TIMEOUT:
        return parse_timeout(parser, argument);
    case OPTION_SYSROOT:
        return parse_sysroot(parser, argument);
    case OPTION_BUILD_OPTIONS:
        options->build_options = argument;
        return true;
    case OPTION_MAX_AGE:
        return parse_max_age(parser, argument);
    case OPTION_SINCE:
        return parse_since(parser, argument);
    default:
        store_text(parser, id, argument);
        return true;
    }
}

static bool take_option(const Parser *parser, OptionId id, const char *argument)
{
    const OptionSpec *spec = &option_specs[id];
    bool has_also =
        parser->command->options[OPTION_ALSO] && (id == OPTION_FORMAT || id == OPTION_OUTPUT);
    if (parser->options->given[id] && !spec->may_repeat)
        return FAIL(parser->error, "--%s is given twice%s", spec->name,
                    has_also ? "; for a second output use --also [FORMAT:]FILE" : "");
    /* An empty argument is usually a variable that was not set. */
    if (spec->argument && !*(id == OPTION_REASON ? str_skip_blanks(argument) : argument))
        return FAIL(parser->error, "--%s is given an empty %s", spec->name, spec->argument);
    parser->options->given[id] = true;
    return apply(parser, id, argument);
}

static bool refuse_option(const Parser *parser, const char *word)
{
    if (!str_starts(word, "--"))
        return FAIL(parser->error, "%s has no option '-%c'", parser->command->name, optopt);
    Suggestion suggestion = {.typed =
                                 arena_substring(parser->arena, word + 2, strcspn(word + 2, "="))};
    for (OptionId id = 0; id < OPTION_TOTAL; id++)
        if (command_takes(parser->command, id))
            suggestion_add(&suggestion, option_specs[id].name);
    const char *close = suggestion_if_close(&suggestion);
    return FAIL(parser->error, "%s has no option '%s'%s", parser->command->name, word,
                close ? arena_printf(parser->arena, "; did you mean '--%s'?", close) : "");
}

static void take_operand(const Parser *parser, const char *word)
{
    strings_add(parser->arena, &parser->options->operands, path_from_user(parser->arena, word));
}

/* getopt_long is shown options only, since C libraries differ in what it does with operands. */
static int next_option(const Parser *parser, int count, char **arguments,
                       const struct option *table)
{
    while (optind < count && (*arguments[optind] != '-' || str_equal(arguments[optind], "-")))
        take_operand(parser, arguments[optind++]);
    return getopt_long(count, arguments,
                       has_formats(&parser->command->outputs) ? "+:f:o:h" : "+:o:h", table, NULL);
}

static bool scan_arguments(const Parser *parser, int count, char **arguments)
{
    enum { FIRST_LONG = 256 };
    struct option table[OPTION_TOTAL + 1] = {{0}}, *entry = table;
    for (OptionId id = 0; id < OPTION_TOTAL; id++)
        if (command_takes(parser->command, id))
            *entry++ = (struct option){option_specs[id].name,
                                       option_specs[id].argument ? required_argument : no_argument,
                                       NULL, FIRST_LONG + (int)id};
    opterr = 0;
    for (int code; (code = next_option(parser, count, arguments, table)) != -1;) {
        for (OptionId id = 0; id < OPTION_TOTAL; id++)
            code = code == option_specs[id].letter ? FIRST_LONG + (int)id : code;
        if (code == ':')
            return FAIL(parser->error, "%s needs a value", arguments[optind - 1]);
        else if (code < FIRST_LONG)
            return refuse_option(parser, arguments[optind - 1]);
        else if (!take_option(parser, (OptionId)(code - FIRST_LONG), optarg))
            return false;
    }
    while (optind < count)
        take_operand(parser, arguments[optind++]);
    return true;
}

static bool choose_format(const Parser *parser, Destination *destination)
{
    const Command *command = parser->command;
    Strings names = format_names(parser->arena, &command->outputs);
    if (!*destination->path)
        return FAIL(parser->error, "--also is given an empty FILE");
    if (destination->format || !names.count)
        return true;
    const Format *implied = format_by_ending(destination->path);
    destination->format = implied ? implied : format_by_name(command->default_format);
    if (format_is_offered(destination->format, &command->outputs))
        return true;
    if (!implied)
        return FAIL(parser->error, "%s needs a format: -f with one of %s", command->name,
                    strings_join(parser->arena, &names, SIZE_MAX));
    return FAIL(parser->error,
                "%s cannot write what the ending of '%s' stands for; give -f with one of %s",
                command->name, destination->path, strings_join(parser->arena, &names, SIZE_MAX));
}

/* The output of replay is that of the user's command, which may be in any format. */
static bool check_text_ending(const Parser *parser)
{
    const Command *command = parser->command;
    const char *path = parser->options->destinations.items[0].path;
    const Format *implied = format_by_ending(path);
    return !implied || has_formats(&command->outputs) || command->runs_a_program ||
           FAIL(parser->error,
                "%s writes only text, but the ending of '%s' stands for %s; use one such as .txt",
                command->name, path, implied->name);
}

static bool check_reason(const Parser *parser)
{
    const Options *options = parser->options;
    bool is_needed = false;
    FOR_EACH (const Destination, destination, options->destinations)
        is_needed |= destination->format == format_by_name("policy");
    return is_needed == (options->reason != NULL) ||
           FAIL(parser->error, "%s",
                is_needed ? "-f policy needs --reason TEXT, which each acceptance keeps"
                          : "--reason goes with -f policy");
}

static bool check_save_option(const Parser *parser)
{
    Destination *save = &parser->options->save;
    if (!save->path)
        return true;
    const Format *implied = format_by_ending(save->path);
    save->format = implied ? implied : format_by_name("json");
    if (parser->options->operands.count > parser->command->min_operands)
        return FAIL(parser->error, "--save keeps this machine's report, so it takes no NEW");
    if (str_equal(save->path, "-"))
        return FAIL(parser->error, "--save takes a file, not standard output");
    return format_is_offered(save->format, &(OutputKinds){.document = true}) ||
           FAIL(parser->error, "--save writes JSON or YAML, unlike what '%s' stands for",
                save->path);
}

static bool check_operands(const Parser *parser)
{
    const Command *command = parser->command;
    const Options *options = parser->options;
    size_t readers = (size_t)str_equal(options->policy, "-") + str_equal(options->baseline, "-");
    for (size_t i = 0; !command->runs_a_program && i < options->operands.count; i++)
        readers += str_equal(options->operands.items[i], "-");
    FOR_EACH (const char *, file, options->kernel_files)
        readers += str_equal(*file, "-");
    if (readers > 1)
        return FAIL(parser->error, "standard input can be read only once");
    FOR_EACH (const char *, operand, options->operands)
        if (options->given[OPTION_KERNEL] && str_ends(*operand, ".cl"))
            return FAIL(parser->error,
                        "'%s' is no report, and --kernel takes one argument; give it the folder, "
                        "or put the pattern in quotes, as in --kernel '*.cl'",
                        *operand);
    if (options->operands.count < command->min_operands)
        return FAIL(parser->error, "%s needs %s", command->name, command->operands);
    return options->operands.count <= command->max_operands ||
           FAIL(parser->error, "unexpected argument '%s'",
                options->operands.items[command->max_operands]);
}

/* A command that may collect this machine does so in place of its first optional operand. */
static void mention_ignored_options(const Command *command, const Options *options)
{
    static const bool is_live[OPTION_TOTAL] = {LIVE_OPTIONS};
    static const bool is_recorded[OPTION_TOTAL] = {RECORDED_OPTIONS};
    if (options->operands.count <= command->min_operands)
        return;
    for (OptionId id = 0; id < OPTION_TOTAL; id++)
        if (options->given[id] && is_live[id] && !(command->requires_recorded && is_recorded[id]))
            print_message("--%s has no effect, since this machine is not collected",
                          option_specs[id].name);
}

bool options_parse(Arena *arena, const Command *command, int count, char **arguments,
                   Options *options, Error *error)
{
    Parser parser = {arena, command, options, error, node_new(arena, NODE_MAP)};
    *options = (Options){.collect = {.timeout_ms = DEFAULT_TIMEOUT_MS, .labels = parser.labels},
                         .build_options = ""};
    VECTOR_PUSH(arena, options->destinations)->path = "-";
    if (!scan_arguments(&parser, count, arguments))
        return false;
    if (options->given[OPTION_HELP])
        return true;
    if (options->given[OPTION_BUILD_OPTIONS] && !options->kernel_files.count)
        return FAIL(
            error,
            "--build-options goes with --kernel; a policy's kernels have their own 'options'");
    if (options->given[OPTION_DRIVER] && options->given[OPTION_TOGETHER])
        return FAIL(error,
                    "--driver asks one driver and --together all of them; give one of the two");
    options->collect.deep = options->given[OPTION_DEEP] || options->given[OPTION_MEASURE] ||
                            options->given[OPTION_KERNEL];
    options->collect.measure = options->given[OPTION_MEASURE];
    options->collect.together = options->given[OPTION_TOGETHER];
    FOR_EACH (Destination, destination, options->destinations)
        if (!choose_format(&parser, destination))
            return false;
    if (!check_operands(&parser) || !check_reason(&parser) || !check_save_option(&parser) ||
        !refuse_overwriting(arena, command, options, error) || !check_text_ending(&parser))
        return false;
    mention_ignored_options(command, options);
    return true;
}
