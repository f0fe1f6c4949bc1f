#include "model/vocabulary.h"

#include <inttypes.h>

#include "base/str.h"

#define BIT(position) (UINT64_C(1) << (position))
#define TERMS(...)                                                                                 \
    .terms = (const Term[]){__VA_ARGS__}, .count = COUNT_OF(((const Term[]){__VA_ARGS__}))

#include "model/table/terms.def"

const Term *vocabulary_find(const Vocabulary *vocabulary, const char *name)
{
    for (size_t i = 0; i < vocabulary->count; i++)
        if (str_equal_nocase(vocabulary->terms[i].name, name))
            return &vocabulary->terms[i];
    return NULL;
}

static const char *name_of(const Vocabulary *vocabulary, uint64_t value)
{
    for (size_t i = 0; i < vocabulary->count; i++)
        if (vocabulary->terms[i].value == value)
            return vocabulary->terms[i].name;
    return NULL;
}

const char *vocabulary_name(Arena *arena, const Vocabulary *vocabulary, uint64_t value)
{
    const char *name = name_of(vocabulary, value);
    return name ? name : arena_printf(arena, "0x%" PRIx64, value);
}

bool vocabulary_value(const Vocabulary *vocabulary, const char *name, uint64_t *value)
{
    const Term *term = vocabulary_find(vocabulary, name);
    if (term)
        *value = term->value;
    return term || (str_starts(name, "0x") && str_to_uint(name, value));
}

const char *error_code_name(Arena *arena, int32_t code)
{
    const char *name = name_of(&negated_error_codes, (uint64_t) - (int64_t)code);
    return name ? name : arena_printf(arena, "OpenCL error %" PRId32, code);
}
