#include "doctor/spec_clause.h"

#include "base/str.h"
#include "model/display.h"

#define PHRASE(...) arena_printf(breaches->arena, __VA_ARGS__)

static Tristate known(bool truth)
{
    return truth ? ANSWER_YES : ANSWER_NO;
}

static uint64_t device_version(const Answers *answers) /* 0 if not known */
{
    uint64_t version;
    return version_from_banner(str_or(answers_text(answers, DEVICE_version), ""), &version)
               ? version
               : 0;
}

/* Where the profile or the version is not known, the lowest that it could be. */
static uint64_t minimum(const Answers *answers, const Clause *clause)
{
    if (!str_equal(answers_text(answers, DEVICE_profile), "FULL_PROFILE"))
        return clause->embedded;
    return device_version(answers) < VERSION_OF(1, 1, 0) ? clause->full_in_1_0 : clause->full;
}

static uint64_t smallest_number(const Property *property, const Value *value)
{
    uint64_t smallest = property_has_items(property) ? UINT64_MAX : value->number;
    FOR_EACH_ITEM (item, value)
        smallest = MIN(smallest, item->number);
    return smallest;
}

static uint64_t flag_bits(Arena *arena, const Clause *clause)
{
    Strings names = str_split(arena, clause->words, BLANKS);
    uint64_t bits = 0;
    for (size_t i = 0; i < names.count; i++)
        bits |= vocabulary_find(property_table[clause->id].vocabulary, names.items[i])->value;
    return bits;
}

static Tristate has_any_bit(const Value *value, uint64_t bits)
{
    return value->number & bits         ? ANSWER_YES
           : value->unknown_bits & bits ? ANSWER_UNKNOWN
                                        : ANSWER_NO;
}

static Tristate holds(const Breaches *breaches, const Clause *clause)
{
    const Property *property = &property_table[clause->id];
    const Value *value = breaches_witness(breaches, clause->id);
    if (!value)
        return ANSWER_UNKNOWN;
    switch (clause->kind) {
    case CLAUSE_AT_LEAST:
        return known(smallest_number(property, value) >= minimum(breaches->answers, clause));
    case CLAUSE_SOME:
    case CLAUSE_NONE:
        if (!value->number && value->unknown_bits)
            return ANSWER_UNKNOWN;
        return known(value_is_empty(property, value) == (clause->kind == CLAUSE_NONE));
    case CLAUSE_FLAG:
        return has_any_bit(value, flag_bits(breaches->arena, clause));
    case CLAUSE_LISTS:
    case CLAUSE_LACKS:
        return known(!value_find_name(value, clause->words) == (clause->kind == CLAUSE_LACKS));
    default:
        return known(str_equal(value->text, clause->words));
    }
}

/* What the answer is, as far as it bears on the clause. */
static const char *evidence(const Breaches *breaches, const Clause *clause)
{
    enum { MAX_MEMBERS = 8 };
    const Property *property = &property_table[clause->id];
    const Value *value = answers_value(breaches->answers, clause->id);
    if (clause->kind == CLAUSE_LISTS || clause->kind == CLAUSE_LACKS)
        return PHRASE("%s is %s", clause->words,
                      value_find_name(value, clause->words) ? "listed" : "not listed");
    if (clause->kind == CLAUSE_FLAG) {
        uint64_t bits = flag_bits(breaches->arena, clause), present = value->number & bits;
        Strings names =
            display_flag_names(breaches->arena, property->vocabulary, present ? present : bits);
        return PHRASE("%s %s %s", property->key,
                      present           ? "has"
                      : names.count > 1 ? "has none of"
                                        : "lacks",
                      strings_join(breaches->arena, &names, SIZE_MAX));
    }
    const char *shown = display_value(breaches->arena, property, value, MAX_MEMBERS);
    if (clause->kind != CLAUSE_AT_LEAST)
        return PHRASE("%s is %s", property->key, shown);
    return PHRASE("%s is %s (the minimum is %s)", property->key, shown,
                  display_number(breaches->arena, property, minimum(breaches->answers, clause)));
}

static const char *join_evidence(const Breaches *breaches, Clauses clauses)
{
    Strings phrases = {0};
    FOR_EACH (const Clause, clause, clauses)
        strings_add(breaches->arena, &phrases, evidence(breaches, clause));
    return strings_join(breaches->arena, &phrases, SIZE_MAX);
}

static bool applies(const Breaches *breaches, const SpecRule *rule)
{
    uint64_t version = device_version(breaches->answers);
    FOR_EACH (const Clause, clause, rule->given)
        if (holds(breaches, clause) != ANSWER_YES)
            return false;
    return version >= rule->since && (!rule->until || version < rule->until);
}

static const char *reason(const Breaches *breaches, const SpecRule *rule)
{
    if (rule->given.count)
        return PHRASE(", although %s", join_evidence(breaches, rule->given));
    if (rule->demands.items[0].kind == CLAUSE_AT_LEAST)
        return "";
    Version version = version_unpack(device_version(breaches->answers));
    return rule->since ? PHRASE(", which OpenCL %u.%u does not allow", version.major, version.minor)
                       : ", which OpenCL does not allow";
}

static void apply_rule(Breaches *breaches, const SpecRule *rule)
{
    VECTOR(Clause) unmet = {0};
    FOR_EACH (const Clause, clause, rule->demands)
        if (holds(breaches, clause) == ANSWER_NO)
            *VECTOR_PUSH(breaches->arena, unmet) = *clause;
    if (unmet.count == 0)
        return;
    Clauses all = {unmet.items, unmet.count};
    breaches_add(breaches, unmet.items[0].id, "%s%s", join_evidence(breaches, all),
                 reason(breaches, rule));
    FOR_EACH (const Clause, clause, unmet)
        breaches_blame(breaches, clause->id);
}

void spec_apply_rules(Breaches *breaches, const SpecRule *rules, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (applies(breaches, &rules[i]))
            apply_rule(breaches, &rules[i]);
}
