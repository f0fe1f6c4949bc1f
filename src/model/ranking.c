#include "model/ranking.h"

#include "model/version.h"

uint64_t number_rank(const Property *property, uint64_t number)
{
    bool less_is_better = property->less_is_better || property->judgement == JUDGE_ALIGNMENT ||
                          property->judgement == JUDGE_RESTRICTION;
    return less_is_better ? ~number : number;
}

static uint64_t text_rank(const Property *property, const Value *value)
{
    uint64_t version;
    if (property->judgement == JUDGE_VERSION)
        return version_from_banner(value->text, &version) ? version : 0;
    if (!property->vocabulary)
        return value->core_hash;
    const Term *term = vocabulary_find(property->vocabulary, value->text);
    return term ? (uint64_t)(term - property->vocabulary->terms) + 1 : 0;
}

uint64_t value_rank(const Property *property, const Value *value)
{
    switch (property->type) {
    case TYPE_BOOL:
    case TYPE_NUMBER:
        return number_rank(property, value->number);
    case TYPE_PROBE:
        return value->number == PROBE_PASSED ? 2 : value->number == PROBE_FAILED;
    case TYPE_VERSION:
        return value->number - version_unpack_as(property->layout, value->number).patch;
    case TYPE_TEXT:
        return text_rank(property, value);
    case TYPE_BUILDS:
        return value->number << 32 | value->core_hash >> 32;
    default:
        return value->core_hash;
    }
}
