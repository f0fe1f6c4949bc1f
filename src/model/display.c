/* Values and properties in words. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "model/display.h"

const char *unit_name(Unit unit)
{
    static const char *const names[] = {
        [UNIT_BYTES] = "bytes",   [UNIT_CAPACITY] = "bytes",  [UNIT_KIB] = "KiB",
        [UNIT_BITS] = "bits",     [UNIT_PIXELS] = "pixels",   [UNIT_MHZ] = "MHz",
        [UNIT_NS] = "ns",         [UNIT_CELSIUS] = "celsius", [UNIT_GFLOPS] = "GFLOPS",
        [UNIT_GB_PER_S] = "GB/s", [UNIT_MICROSECONDS] = "us", [UNIT_WATTS] = "W",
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
        [JUDGE_IDENTITY] = "It identifies a device, and is never a finding",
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

const char *display_bytes(Arena *arena, uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB"};
    uint32_t step = 0;
    while (step + 1 < COUNT_OF(units) && bytes >> 10 * (step + 1))
        step++;
    uint64_t scale = UINT64_C(1) << 10 * step;
    if (bytes % scale == 0)
        return arena_printf(arena, "%" PRIu64 " %s", bytes / scale, units[step]);
    return arena_printf(arena, "%.3f %s", (double)bytes / (double)scale, units[step]);
}

const char *display_gib(Arena *arena, Unit unit, uint64_t number)
{
    char *digits =
        arena_printf(arena, "%.6f", (double)number / (unit == UNIT_KIB ? 0x1p20 : 0x1p30));
    for (size_t end = strlen(digits); digits[end - 1] == '0' && digits[end - 2] != '.';)
        digits[--end] = '\0';
    return digits;
}

const char *display_decimal(Arena *arena, uint64_t number, uint32_t scale)
{
    Text digits = {0};
    text_add_uint(&digits, number / scale);
    if (number % scale)
        text_add_char(&digits, '.');
    for (uint64_t rest = number % scale; rest; rest = rest * 10 % scale)
        text_add_uint(&digits, rest * 10 / scale);
    return text_finish(&digits, arena);
}

const char *display_number(Arena *arena, const Property *property, uint64_t number)
{
    if (property->unit == UNIT_CAPACITY)
        return display_bytes(arena, number);
    if (property->unit == UNIT_KIB && number <= UINT64_MAX >> 10)
        return display_bytes(arena, number << 10);
    if (unit_is_fractional(property->unit))
        return arena_printf(arena, "%s %s", display_decimal(arena, number, THOUSANDTHS),
                            unit_name(property->unit));
    if (property->unit != UNIT_NONE)
        return arena_printf(arena, "%" PRIu64 " %s", number, unit_name(property->unit));
    return arena_printf(arena, property->in_hex ? "0x%" PRIx64 : "%" PRIu64, number);
}

Strings display_flag_names(Arena *arena, const Vocabulary *vocabulary, uint64_t bits)
{
    Strings names = {0};
    for (; bits; bits &= bits - 1)
        strings_add(arena, &names, vocabulary_name(arena, vocabulary, bits & -bits));
    return names;
}

Strings display_image_uses(Arena *arena, uint64_t uses)
{
    Strings names = {0};
    for (size_t type = 0; type < image_types.count; type++)
        for (size_t access = 0; access < image_accesses.count; access++)
            if (uses & image_use_bit(type, access))
                strings_add(arena, &names,
                            arena_printf(arena, "%s %s", image_types.terms[type].name,
                                         image_accesses.terms[access].name));
    return names;
}

static const char *display_flags(Arena *arena, const Property *property, uint64_t bits,
                                 size_t limit)
{
    Strings names = display_flag_names(arena, property->vocabulary, bits);
    return bits ? strings_join(arena, &names, limit) : "none";
}

const char *display_item(Arena *arena, const Property *property, const Item *item)
{
    switch (property->type) {
    case TYPE_VERSIONED_NAMES:
        return arena_printf(arena, "%s %s", item->name, version_format(arena, item->number));
    case TYPE_QUEUE_FAMILIES:
        return arena_printf(arena, "%s x%" PRIu64, item->name, item->number);
    case TYPE_FLAGS_LIST:
        return arena_printf(arena, "(%s)", display_flags(arena, property, item->number, SIZE_MAX));
    default:
        return item->name ? item->name : display_number(arena, property, item->number);
    }
}

static const char *display_items(Arena *arena, const Property *property, const Value *value,
                                 size_t limit)
{
    Strings phrases = {0};
    FOR_EACH_ITEM (item, value)
        strings_add(arena, &phrases,
                    phrases.count < limit ? display_item(arena, property, item) : "");
    return value->count ? strings_join(arena, &phrases, limit) : "none";
}

static const char *display_probe(Arena *arena, const Value *value)
{
    const char *status = probe_status_names[value->number];
    if (value->step)
        return arena_printf(arena, "%s in %s: %s", status, value->step, str_or(value->text, ""));
    return value->text ? arena_printf(arena, "%s: %s", status, value->text) : status;
}

const char *display_build(Arena *arena, const Build *build)
{
    Value outcome = build_outcome(build);
    return build->status == PROBE_PASSED
               ? arena_printf(arena, "%s built %zu kernel%s", build->file, build->kernels.count,
                              str_plural(build->kernels.count))
               : arena_printf(arena, "%s %s", build->file, display_probe(arena, &outcome));
}

static const char *display_builds(Arena *arena, const Builds *builds, size_t limit)
{
    Strings phrases = {0};
    FOR_EACH (const Build, build, *builds)
        strings_add(arena, &phrases, display_build(arena, build));
    return builds->count ? strings_join(arena, &phrases, limit) : "none";
}

const char *display_value(Arena *arena, const Property *property, const Value *value, size_t limit)
{
    if (value->is_error)
        return arena_printf(arena, "error: %s", value->text);
    switch (property->type) {
    case TYPE_BOOL:
        return value->number ? "true" : "false";
    case TYPE_NUMBER:
        return display_number(arena, property, value->number);
    case TYPE_VERSION:
        return version_format_as(arena, property->layout, value->number);
    case TYPE_FLAGS:
    case TYPE_SWITCHES:
        return display_flags(arena, property, value->number, limit);
    case TYPE_TEXT:
        return value->text;
    case TYPE_PROBE:
        return display_probe(arena, value);
    case TYPE_BUILDS:
        return display_builds(arena, value->builds, limit);
    default:
        return display_items(arena, property, value, limit);
    }
}

const char *property_plain_name(const Property *property)
{
    static const char *const names[PROPERTY_COUNT] = {
        [DEVICE_name] = "Name",
        [DEVICE_vendor] = "Vendor",
        [DEVICE_type] = "Type",
        [DEVICE_available] = "Availability",
        [DEVICE_version] = "OpenCL version",
        [DEVICE_opencl_c_version] = "OpenCL C version",
        [DEVICE_driver_version] = "Driver version",
        [DEVICE_extensions] = "Extensions",
        [DEVICE_max_compute_units] = "Compute units",
        [DEVICE_max_clock_frequency] = "Highest clock",
        [DEVICE_global_mem_size] = "Memory",
        [DEVICE_max_mem_alloc_size] = "Largest allocation",
        [DEVICE_global_mem_cache_size] = "Cache",
        [DEVICE_local_mem_size] = "Local memory",
        [DEVICE_max_constant_buffer_size] = "Constant buffer",
        [DEVICE_error_correction_support] = "Error correction (ECC)",
        [DEVICE_max_work_group_size] = "Largest work group",
        [DEVICE_image_support] = "Image support",
        [DEVICE_image2d_max_width] = "Widest 2D image",
        [DEVICE_image2d_max_height] = "Tallest 2D image",
        [DEEP_probe_kernel] = "The test program",
        [DEEP_probe_fp64] = "The test in double precision",
        [DEEP_probe_fp16] = "The test in half precision",
        [DEEP_probe_images] = "The test of images",
        [DEEP_measured_fp32] = "Speed in single precision",
        [DEEP_measured_fp64] = "Speed in double precision",
        [DEEP_measured_memory_bandwidth] = "Speed of memory",
        [DEEP_measured_transfer_bandwidth] = "Speed of transfers",
        [DEEP_measured_launch_latency] = "Time to start a kernel",
        [CARD_power_limit] = "Power limit",
        [CARD_link_width] = "PCIe lanes",
    };
    return names[property_id(property)];
}

const char *display_property(const Property *property)
{
    return str_or(property_plain_name(property), property->key);
}

const char *display_extension(Arena *arena, const char *name)
{
    static const char *const purposes[][2] = {
        {"cl_khr_fp64", "double precision"},
        {"cl_khr_fp16", "half precision"},
        {"cl_khr_il_program", "SPIR-V programs"},
        {"cl_khr_subgroups", "sub-groups"},
        {"cl_khr_gl_sharing", "sharing with OpenGL"},
        {"cl_khr_3d_image_writes", "writing 3D images"},
        {"cl_khr_int64_base_atomics", "64-bit atomics"},
    };
    for (size_t i = 0; i < COUNT_OF(purposes); i++)
        if (str_equal(name, purposes[i][0]))
            return arena_printf(arena, "%s (%s)", name, purposes[i][1]);
    return name;
}
