/* The words that the clinfo programs use for flags and enum values. */
#ifndef CLREPORT_INPUT_CLINFO_FLAG_WORDS_H
#define CLREPORT_INPUT_CLINFO_FLAG_WORDS_H

#include "model/vocabulary.h"

/* By phrase, OpenCL name or hex number. */
bool flag_word_value(const Vocabulary *vocabulary, const char *word, uint64_t *value);

bool flag_word_is_known(const char *word);

#endif
