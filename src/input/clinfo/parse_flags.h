/* Lists of flags and enum values as the clinfo programs print them. */
#ifndef CLREPORT_INPUT_CLINFO_PARSE_FLAGS_H
#define CLREPORT_INPUT_CLINFO_PARSE_FLAGS_H

#include "model/value.h"

/* Each is false if a word is not understood. The first gives the values as items. */
bool parse_terms(Arena *arena, const Vocabulary *vocabulary, const char *text, Value *terms);
bool parse_flags(Arena *arena, const Vocabulary *vocabulary, const char *text, Value *flags);

/* clinfo prints the three flags for local FP atomics under the names of the global ones. */
enum { LOCAL_FP_ATOMICS_SHIFT = 16 };

#endif
