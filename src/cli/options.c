#include "cli/options.h"

const OptionSpec option_specs[OPTION_TOTAL] = {
    [OPTION_FORMAT] = {"format", "FORMAT", NULL, 'f', false},
    [OPTION_OUTPUT] = {"output", "FILE", "replace FILE atomically; its ending picks the format",
                       'o', false},
    [OPTION_ALSO] = {"also", "[FORMAT:]FILE", "write another format too; may be repeated", 0, true},
    [OPTION_SAVE] = {"save", "FILE", "keep this machine's report, whatever the verdict", 0, false},
    [OPTION_REASON] = {"reason", "TEXT", "why the findings are accepted, for -f policy", 0, false},
    [OPTION_REQUIRE] = {"require", "EXPR", "what a device must have; may be repeated", 0, true},
    [OPTION_COUNT] = {"count", "N|all", "how many distinct devices must qualify (default 1)", 0,
                      false},
    [OPTION_BASELINE] = {"baseline", "INPUT", "a folder, paired by host name, or one golden report",
                         0, false},
    [OPTION_POLICY] = {"policy", "FILE", "requirements, tolerances and accepted findings", 0,
                       false},
    [OPTION_FAIL_ON] = {"fail-on", "LEVEL", "regression or fault (default), warning or change", 0,
                        false},
    [OPTION_ALL] = {"all", NULL, "leave nothing out", 0, true},
    [OPTION_HOST] = {"host", "NAME", "the host that the input is from; in history, the one to show",
                     0, false},
    [OPTION_MAX_AGE] = {"max-age", "AGE", "how old a report may be: 90m, 36h, 2d", 0, false},
    [OPTION_GROUP_BY] = {"group-by", "LABEL", "make peers of the hosts with one value of a label",
                         0, false},
    [OPTION_SINCE] = {"since", "DATE", "leave out what happened before this day or time", 0, false},
    [OPTION_LIST_UNKNOWN] = {"list-unknown", NULL, "list a dump's lines that were not understood",
                             0, true},
    [OPTION_LABEL] = {"label", "KEY=VALUE", "record a label; may be repeated", 0, true},
    [OPTION_REPRODUCIBLE] = {"reproducible", NULL, "leave out the time and volatile values", 0,
                             true},
    [OPTION_ANONYMOUS] = {"anonymous", NULL, "leave out host and user names, UUIDs, home paths", 0,
                          true},
    [OPTION_DEEP] = {"deep", NULL, "also run a kernel on each device, and list image formats", 0,
                     true},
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
