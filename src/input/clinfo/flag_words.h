/* The words that the clinfo programs use for flags and enum values. */
#ifndef CLREPORT_IMPORT_PHRASES_H
#define CLREPORT_IMPORT_PHRASES_H

#include "model/vocabulary.h"

/* By phrase, OpenCL name or hex number. */
bool phrase_value(const Vocabulary *vocabulary, const char *phrase, uint64_t *value);

bool phrase_is_known(const char *phrase);

#endif
