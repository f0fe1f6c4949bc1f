#include "input/clinfo/parse_flags.h"

#include <string.h>

#include "base/str.h"
#include "input/clinfo/flag_words.h"

/* The names come in order, so one that does not rise starts the local half. If none does, there
 * is no telling which half is meant. */
static void settle_fp_atomics(Value *flags, const Value *printed)
{
    uint64_t previous = 0, global_half = (UINT64_C(1) << LOCAL_FP_ATOMICS_SHIFT) - 1;
    uint32_t shift = 0;
    flags->number = 0;
    FOR_EACH_ITEM (item, printed) {
        shift = item->number <= previous ? LOCAL_FP_ATOMICS_SHIFT : shift;
        previous = item->number;
        flags->number |= item->number << shift;
    }
    if (flags->number <= global_half)
        *flags = (Value){.unknown_bits = flags->number | flags->number << LOCAL_FP_ATOMICS_SHIFT};
}

bool parse_terms(Arena *arena, const Vocabulary *vocabulary, const char *text, Value *terms)
{
    Strings phrases = str_split(arena, text, ",|");
    for (size_t i = 0; i < phrases.count; i++) {
        /* A missing comma in clinfo glues a run of filler names to one real name. */
        const char *phrase = phrases.items[i], *filler = strstr(phrase, "CL_UNKNOWN_");
        uint64_t value;
        if (!flag_word_value(vocabulary,
                             filler ? arena_substring(arena, phrase, (size_t)(filler - phrase))
                                    : phrase,
                             &value))
            return false;
        value_add_item(arena, terms, NULL, value);
    }
    return true;
}

bool parse_flags(Arena *arena, const Vocabulary *vocabulary, const char *text, Value *flags)
{
    Value terms = {0};
    if (!parse_terms(arena, vocabulary, text, &terms))
        return false;
    FOR_EACH_ITEM (term, &terms)
        flags->number |= term->number;
    if (vocabulary == &fp_atomic_capabilities && strstr(text, "CL_GLOBAL_"))
        settle_fp_atomics(flags, &terms);
    return true;
}
