#include "model/answers.h"

#include "base/hash.h"
#include "base/str.h"
#include "model/version.h"
#include "os/search.h"

const Value *answers_value(const Answers *answers, PropertyId id)
{
    const Value *value = answers->of[id];
    return value && !value->is_error ? value : NULL;
}

const char *answers_text(const Answers *answers, PropertyId id)
{
    const Value *value = answers_value(answers, id);
    return value ? value->text : NULL;
}

uint64_t answers_number(const Answers *answers, PropertyId id, uint64_t fallback)
{
    const Value *value = answers_value(answers, id);
    return value ? value->number : fallback;
}

Tristate answers_list_has(const Answers *answers, PropertyId list, const char *name)
{
    const Value *names = answers_value(answers, list);
    if (!names)
        return ANSWER_UNKNOWN;
    return value_find_name(names, name) ? ANSWER_YES : ANSWER_NO;
}

static Tristate version_reaches(const Answers *answers, PropertyId id, uint32_t wanted)
{
    const char *banner = answers_text(answers, id);
    uint64_t version;
    if (!banner || !version_from_banner(banner, &version))
        return ANSWER_UNKNOWN;
    return version >= wanted ? ANSWER_YES : ANSWER_NO;
}

static Tristate either(Tristate a, Tristate b)
{
    return a == ANSWER_YES || b == ANSWER_NO ? a : b;
}

Tristate answers_support(const Answers *answers, const Property *property)
{
    if (!property->since && !property->extensions[0])
        return ANSWER_YES;
    bool of_platform = property->scope == SCOPE_PLATFORM;
    PropertyId version = of_platform ? PLATFORM_version : DEVICE_version;
    PropertyId extensions = of_platform ? PLATFORM_extensions : DEVICE_extensions;
    Tristate support =
        property->since ? version_reaches(answers, version, property->since) : ANSWER_NO;
    for (size_t i = 0; i < MAX_GATE_EXTENSIONS && property->extensions[i]; i++)
        support = either(support, answers_list_has(answers, extensions, property->extensions[i]));
    return support;
}

State answers_state(const Answers *answers, const Property *property)
{
    const Value *value = answers->of[property_id(property)];
    if (value)
        return value->is_error ? STATE_ERROR : STATE_VALUE;
    return answers_support(answers, property) == ANSWER_NO ? STATE_UNSUPPORTED : STATE_UNKNOWN;
}

const Builds *answers_builds(const Answers *answers)
{
    static const Builds none = {0};
    const Value *value = answers_value(answers, DEEP_user_kernels);
    return value ? value->builds : &none;
}

bool answers_are_of_cpu(const Answers *answers)
{
    enum { TYPE_CPU_BIT = 2 };
    return answers_number(answers, DEVICE_type, 0) & TYPE_CPU_BIT;
}

/* Without cpufreq, PoCL gives the current clock, and nothing in its answers says when that is. */
bool answers_is_volatile(const Answers *answers, const Property *property)
{
    return property->judgement == JUDGE_VOLATILE ||
           (property->is_volatile_on_pocl && answers_are_of_cpu(answers) &&
            search_nocase(str_or(answers_text(answers, DEVICE_version), ""), "pocl"));
}

void answers_drop_invalid(Answers *answers)
{
    if (!answers_number(answers, DEVICE_luid_valid, false))
        answers->of[DEVICE_luid] = NULL;
}

typedef enum { HASH_WHOLE, HASH_CORE, HASH_STEADY } HashDepth;

static uint64_t sum_hashes(const Answers *answers, bool (*chosen)(const Property *),
                           HashDepth depth)
{
    uint64_t sum = 0;
    FOR_EACH_PROPERTY (property) {
        const Value *value = answers->of[property_id(property)];
        if (value && chosen(property) &&
            !(depth == HASH_STEADY && answers_is_volatile(answers, property)))
            sum +=
                hash_number(property->query, depth == HASH_WHOLE ? value->hash : value->core_hash);
    }
    return hash_number(0, sum);
}

uint64_t answers_hash(const Answers *answers, bool (*chosen)(const Property *))
{
    return sum_hashes(answers, chosen, HASH_WHOLE);
}

uint64_t answers_core_hash(const Answers *answers, bool (*chosen)(const Property *))
{
    return sum_hashes(answers, chosen, HASH_CORE);
}

uint64_t answers_stable_hash(const Answers *answers, bool (*chosen)(const Property *))
{
    return sum_hashes(answers, chosen, HASH_STEADY);
}
