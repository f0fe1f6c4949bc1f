/* Answers that violate the OpenCL specification. See clreport-doctor(7). */
#include <inttypes.h>

#include "base/str.h"
#include "doctor/doctor.h"
#include "doctor/internal.h"
#include "model/display.h"

/* A dump loses trailing white space, so the space after a version may be missing. */
static bool is_version_text(const char *text, const char *prefix)
{
    uint64_t number;
    return scan_literal(&text, prefix) && scan_digits(&text, 10, &number) &&
           scan_literal(&text, ".") && scan_digits(&text, 10, &number) && (!*text || *text == ' ');
}

static void check_version_texts(SpecCheck *check)
{
    static const struct {
        PropertyId id;
        const char *prefix;
    } texts[] = {
        {PLATFORM_version, "OpenCL "},
        {DEVICE_version, "OpenCL "},
        {DEVICE_opencl_c_version, "OpenCL C "},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        PropertyId id = texts[i].id;
        const Value *value = spec_checkable_value(check, id);
        bool is_irrelevant = id == DEVICE_opencl_c_version &&
                             !answers_number(check->answers, DEVICE_compiler_available, false);
        if (value && !is_irrelevant && !is_version_text(value->text, texts[i].prefix))
            spec_add_violation(check, id, "%s is \"%s\", not of the form \"%sMAJOR.MINOR ...\"",
                               property_table[id].key, value->text, texts[i].prefix);
    }
}

/* A 0 in the form stands for any digit. */
static bool matches_template(const char *form, const char *text)
{
    for (; *form; form++, text++)
        if (*form == '0' ? !is_digit(*text) : *form != *text)
            return false;
    return !*text;
}

static void check_conformance_version(SpecCheck *check)
{
    PropertyId id = DEVICE_latest_conformance_version_passed;
    const Value *value = spec_checkable_value(check, id);
    if (value && !matches_template("v0000-00-00-00", value->text))
        spec_add_violation(check, id, "%s is \"%s\", not of the form vYYYY-MM-DD-NN",
                           property_table[id].key, value->text);
}

static void check_node_mask(SpecCheck *check)
{
    const Value *mask = spec_checkable_value(check, DEVICE_node_mask);
    if (mask && answers_number(check->answers, DEVICE_luid_valid, false) &&
        !IS_POWER_OF_TWO(mask->number))
        spec_add_violation(check, DEVICE_node_mask,
                           "node_mask is 0x%" PRIx64 ", but with a valid LUID it must have one bit",
                           mask->number);
}

/* The name as the plain list has it. That of an IL holds its version, as in "SPIR-V_1.2". */
static const char *plain_name(Arena *arena, const Property *property, const Item *item)
{
    if (property_id(property) != DEVICE_ils_with_version)
        return item->name;
    Version version = version_unpack(item->number);
    return arena_printf(arena, "%s_%u.%u", item->name, version.major, version.minor);
}

static const char *names_only_in(Arena *arena, const char *key, const Value *own,
                                 const Value *other)
{
    enum { MAX_NAMED = 5 };
    Strings names = {0};
    FOR_EACH_ITEM (item, own)
        if (!value_find_name(other, item->name))
            strings_add(arena, &names, item->name);
    return names.count ? arena_printf(arena, "; only %s has %s", key,
                                      strings_join(arena, &names, MAX_NAMED))
                       : "";
}

static void compare_lists(SpecCheck *check, const Property *property, const Value *versioned,
                          const Property *twin, const Value *plain)
{
    Arena *arena = check->arena;
    Value draft = {0};
    FOR_EACH_ITEM (item, versioned)
        value_add_item(arena, &draft, plain_name(arena, property, item), 0);
    const Value *names = value_finish(arena, twin, draft);
    const char *only_plain = names_only_in(arena, twin->key, plain, names),
               *only_versioned = names_only_in(arena, property->key, names, plain);
    if (!*only_plain && !*only_versioned)
        return;
    spec_add_violation(check, property_id(property), "%s and %s differ%s%s", twin->key,
                       property->key, only_plain, only_versioned);
    /* It is not known which of the two is right, so no other rule may use either. */
    check->is_reported[property_id(twin)] = true;
}

static void check_twin(SpecCheck *check, const Property *property, const Value *value)
{
    const Property *twin = property_by_key(property->scope, property->twin);
    const Value *older = spec_checkable_value(check, property_id(twin));
    uint64_t version;
    if (older && property->type == TYPE_VERSIONED_NAMES)
        compare_lists(check, property, value, twin, older);
    else if (older && property->type == TYPE_VERSION &&
             version_from_banner(older->text, &version) &&
             version != value->number - version_unpack(value->number).patch)
        spec_add_violation(check, property_id(property), "%s is %s, although %s is \"%s\"",
                           property->key, version_format(check->arena, value->number), twin->key,
                           older->text);
}

/* NVIDIA and PoCL give the capabilities of device queues in 4 bytes, and both are conformant. */
static bool has_wrong_size(const Property *property, const Value *value)
{
    return value->odd_size && property_id(property) != DEVICE_device_enqueue_capabilities;
}

static void check_formats(SpecCheck *check)
{
    check_version_texts(check);
    check_conformance_version(check);
    check_node_mask(check);
    FOR_EACH_PROPERTY (property) {
        const Value *value = spec_checkable_value(check, property_id(property));
        if (value && property->twin)
            check_twin(check, property, value);
        else if (value && has_wrong_size(property, value))
            spec_add_violation(check, property_id(property),
                               "%s comes in %u bytes, which is not the size of its type",
                               property->key, value->odd_size);
    }
}

/* No size or count comes near 2^60, so such a number is negative or uninitialised. */
#define GARBAGE_THRESHOLD (UINT64_C(1) << 60)

/* Many 32-bit limits use all ones for "no limit", but these describe hardware and cannot. */
static const PropertyId never_unlimited[] = {DEVICE_max_compute_units, DEVICE_max_clock_frequency,
                                             DEVICE_max_work_item_dimensions};

/* Each alignment, and whether 0 may stand for "does not apply". */
static const struct {
    PropertyId id;
    bool may_be_zero;
} alignments[] = {
    {DEVICE_mem_base_addr_align, false},  {DEVICE_min_data_type_align_size, false},
    {DEVICE_image_pitch_alignment, true}, {DEVICE_image_base_address_alignment, true},
    {DEVICE_page_size_qcom, true},
};

static bool is_garbage(const Property *property, const Value *value)
{
    if (property->judgement != JUDGE_LIMIT && property->judgement != JUDGE_SPEED)
        return false;
    uint64_t largest = value->number, ceiling = GARBAGE_THRESHOLD;
    FOR_EACH_ITEM (item, value)
        largest = MAX(largest, item->number);
    for (size_t i = 0; i < COUNT_OF(never_unlimited); i++)
        if (never_unlimited[i] == property_id(property))
            ceiling = INT32_MAX;
    return largest >= ceiling;
}

static bool is_misaligned(PropertyId id, uint64_t number)
{
    for (size_t i = 0; i < COUNT_OF(alignments); i++)
        if (alignments[i].id == id)
            return number ? !IS_POWER_OF_TWO(number) : !alignments[i].may_be_zero;
    return false;
}

const char *spec_why_impossible(Arena *arena, const Answers *answers, const Property *property)
{
    PropertyId id = property_id(property);
    const Value *value = answers_value(answers, id);
    if (!value || answers_support(answers, property) == ANSWER_NO)
        return NULL;
    if (id == DEVICE_sub_group_sizes_intel && value->count && value->items[0].number == 0)
        return "a list that includes the size 0";
    if (property->type != TYPE_NUMBER && property->type != TYPE_NUMBERS)
        return NULL;
    if (is_garbage(property, value))
        return "more than any device has";
    if (is_misaligned(id, value->number))
        return "no power of two";
    if (id == DEVICE_address_bits && value->number != 32 && value->number != 64)
        return "neither 32 nor 64";
    uint64_t memory = answers_number(answers, DEVICE_global_mem_size, UINT64_MAX);
    if (id == DEVICE_max_mem_alloc_size && value->number > memory)
        return arena_printf(arena, "%s more than the global_mem_size of %s",
                            display_bytes(arena, value->number - memory),
                            display_bytes(arena, memory));
    return NULL;
}

/* Variables with which a user sets what a driver answers. */
static const struct {
    const char *name, *platform;
    PropertyId affects;
} variables[] = {
    {"POCL_MEMORY_LIMIT", "Portable Computing Language", DEVICE_max_mem_alloc_size},
    {"POCL_CPU_LOCAL_MEM_SIZE", "Portable Computing Language", DEVICE_local_mem_size},
    {"CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE", "Intel(R) OpenCL", DEVICE_max_mem_alloc_size},
    {"CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE", "Intel(R) OpenCL", DEVICE_max_mem_alloc_size},
    {"CL_CONFIG_CPU_FORCE_LOCAL_MEM_SIZE", "Intel(R) OpenCL", DEVICE_local_mem_size},
    {"GPU_MAX_ALLOC_PERCENT", "AMD Accelerated", DEVICE_max_mem_alloc_size},
    {"GPU_SINGLE_ALLOC_PERCENT", "AMD Accelerated", DEVICE_max_mem_alloc_size},
    {"OCLGRIND_GLOBAL_MEM_SIZE", "Oclgrind", DEVICE_max_mem_alloc_size},
    {"OCLGRIND_CONSTANT_MEM_SIZE", "Oclgrind", DEVICE_max_constant_buffer_size},
    {"OCLGRIND_LOCAL_MEM_SIZE", "Oclgrind", DEVICE_local_mem_size},
};

static void set_violation_cause(Arena *arena, Finding *finding, const Report *report)
{
    finding->cause.text = "the driver's answers break a rule of OpenCL";
    finding->cause.remedy =
        "None is needed unless a program relies on this. If one does, update the "
        "driver or tell its makers.";
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *name = variables[i].name,
                   *value = node_string(node_get(node_get(report->host, "environment"), name));
        if (!value || variables[i].affects != property_id(finding->property) ||
            !str_starts(finding->part->platform, variables[i].platform))
            continue;
        finding->cause.text =
            arena_printf(arena, "the driver answers so while %s is '%s'", name, value);
        finding->cause.remedy = arena_printf(arena, "Unless that is meant, unset %s.", name);
    }
}

static void check_impossible_values(SpecCheck *check)
{
    enum { MAX_SHOWN = 8 };
    FOR_EACH_PROPERTY (property) {
        const char *reason = spec_why_impossible(check->arena, check->answers, property);
        if (reason)
            spec_add_violation(check, property_id(property), "%s is %s, which is %s", property->key,
                               display_value(check->arena, property,
                                             check->answers->of[property_id(property)], MAX_SHOWN),
                               reason);
    }
}

/* Each check skips the answers that an earlier one reported, so the simplest check comes first. */
static SpecCheck check_answers(Arena *arena, const Answers *answers)
{
    SpecCheck check = {.arena = arena, .answers = answers};
    check_impossible_values(&check);
    check_formats(&check);
    spec_check_minimums(&check);
    spec_check_consistency(&check);
    return check;
}

static void add_findings(Arena *arena, Findings *findings, const Report *report, const Part *part)
{
    SpecCheck check = check_answers(arena, part->after);
    FOR_EACH (const Violation, violation, check.found) {
        Finding *finding =
            findings_add(arena, findings, RULE_SPEC_VIOLATED, MESSAGE_SPEC_VIOLATED, part);
        finding->property = violation->property;
        finding->details[0] = violation->message;
        set_violation_cause(arena, finding, report);
    }
}

void find_spec_violations(Arena *arena, Findings *findings, const Report *report,
                          const Listings *listings)
{
    if (report->incomplete.count)
        return;
    const Platform *examined = NULL;
    FOR_EACH (const Listing, listing, *listings) {
        if (listing->platform != examined)
            add_findings(arena, findings, report, part_of_platform(arena, listing->platform));
        examined = listing->platform;
        add_findings(arena, findings, report, part_of_device(arena, listing));
    }
}
