#include "model/describe.h"

#include "base/text.h"
#include "model/version.h"

const char *unit_name(Unit unit)
{
    static const char *const names[] = {
        [UNIT_BYTES] = "bytes",   [UNIT_CAPACITY] = "bytes",  [UNIT_KIB] = "KiB",
        [UNIT_BITS] = "bits",     [UNIT_PIXELS] = "pixels",   [UNIT_MHZ] = "MHz",
        [UNIT_NS] = "ns",         [UNIT_CELSIUS] = "celsius", [UNIT_GFLOPS] = "GFLOPS",
        [UNIT_GB_PER_S] = "GB/s", [UNIT_MICROSECONDS] = "us",
    };
    return names[unit];
}

const char *topic_name(Topic topic)
{
    static const char *const names[TOPIC_COUNT] = {
        [TOPIC_IDENTITY] = "Identity",       [TOPIC_VERSIONS] = "Versions",
        [TOPIC_COMPUTE] = "Compute",         [TOPIC_WORK_GROUPS] = "Work groups",
        [TOPIC_MEMORY] = "Memory",           [TOPIC_ARITHMETIC] = "Arithmetic",
        [TOPIC_IMAGES] = "Images",           [TOPIC_PROGRAMS] = "Programs",
        [TOPIC_QUEUES] = "Queues and pipes", [TOPIC_PARTITIONING] = "Partitioning",
        [TOPIC_SHARING] = "Sharing",         [TOPIC_EXTENSIONS] = "Extensions",
        [TOPIC_PROBES] = "Probes",           [TOPIC_SPEED] = "Speed",
        [TOPIC_KERNELS] = "Your kernels",    [TOPIC_CARD] = "Card",
    };
    return names[topic];
}

const char *type_description(const Property *property)
{
    static const char *const descriptions[] = {
        [TYPE_BOOL] = "boolean",
        [TYPE_NUMBER] = "integer",
        [TYPE_VERSION] = "version",
        [TYPE_FLAGS] = "flags",
        [TYPE_SWITCHES] = "named booleans",
        [TYPE_TEXT] = "text",
        [TYPE_NAMES] = "set of names",
        [TYPE_VERSIONED_NAMES] = "set of names with versions",
        [TYPE_NUMBERS] = "list of integers",
        [TYPE_NUMBER_SET] = "set of integers",
        [TYPE_FLAGS_LIST] = "list of flags",
        [TYPE_QUEUE_FAMILIES] = "list of queue families",
        [TYPE_PROBE] = "probe result",
        [TYPE_IMAGE_FORMATS] = "formats by image type and access",
        [TYPE_BUILDS] = "list of builds",
    };
    return unit_is_fractional(property->unit) ? "number with its spread"
                                              : descriptions[property->type];
}

const char *judgement_description(Arena *arena, const Property *property)
{
    static const char *const descriptions[] = {
        [JUDGE_LIMIT] = "A lower value is a regression",
        [JUDGE_CAPABILITY] = "Losing it, or any part of it, is a regression",
        [JUDGE_LANGUAGES] = "Losing any version is a regression",
        [JUDGE_EXTENSIONS] = ("A lost extension is a regression, or a warning if it was "
                              "experimental or its successor is there"),
        [JUDGE_VERSION] = "A lower version is a regression",
        [JUDGE_ALIGNMENT] = "A stricter alignment is a regression",
        [JUDGE_PROBE] = "Going from passed to failed is a regression",
        [JUDGE_BUILDS] = "A file that no longer builds is a regression",
        [JUDGE_LANES] = "Fewer lanes cost speed only, and are a warning",
        [JUDGE_RESTRICTION] = "A new restriction is a warning",
        [JUDGE_FIXED] = "Programs take it as fixed, so any change is a warning",
        [JUDGE_INFO] = "A change is info",
        [JUDGE_IDENTITY] = "It tells cards apart, and is never a finding",
        [JUDGE_VOLATILE] = "It changes by itself, and is never a finding",
    };
    if (property->judgement == JUDGE_VERSION && property->scope == SCOPE_PLATFORM)
        return "A lower version is a warning.";
    const char *worse = property->less_is_better ? "higher" : "lower";
    if (property->judgement == JUDGE_MEASURED)
        return arena_printf(arena,
                            "A value that is %s by more than %u%%, and by more than the spreads, "
                            "is a regression; on a CPU, a warning.",
                            worse, property->tolerance_percent);
    if (property->judgement == JUDGE_SPEED)
        return arena_printf(arena, "A %s value costs speed only, and is a warning.", worse);
    bool has_tolerance = property_is_memory_size(property) && property->judgement != JUDGE_INFO;
    return arena_printf(arena, "%s%s.", descriptions[property->judgement],
                        has_tolerance ? "; a change within 1% is info" : "");
}

const char *probing_option(const Property *property)
{
    return property->option ? property->option : property->scope == SCOPE_DEEP ? "--deep" : NULL;
}

const char *gate_description(Arena *arena, const Property *property)
{
    if (probing_option(property))
        return arena_printf(arena, "clreport %s", probing_option(property));
    if (property->scope == SCOPE_CARD)
        return "the system, for a card on the PCI bus";
    Text words = {0};
    if (property->since || !property->extensions[0]) {
        Version since = version_unpack(MAX(property->since, VERSION_OF(1, 0, 0)));
        text_printf(&words, "OpenCL %u.%u", since.major, since.minor);
    }
    for (size_t i = 0; i < MAX_GATE_EXTENSIONS && property->extensions[i]; i++)
        text_printf(&words, "%s%s", words.length ? " or " : "", property->extensions[i]);
    return text_finish(&words, arena);
}
