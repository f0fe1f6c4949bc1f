/* Undoes the ways in which editors and shells save a text file. */
#ifndef CLREPORT_INPUT_ENCODING_H
#define CLREPORT_INPUT_ENCODING_H

#include "base/error.h"
#include "base/text.h"

/* Turns UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte-order mark and with any
 * line ends, into UTF-8 with LF, in place. Fails on data that is not text. */
bool encoding_normalise(Text *text, Error *error);

/* The same as a copy in the arena, or NULL. */
const char *encoding_normalised(Arena *arena, const Text *bytes, Error *error);

/* Whether the bytes start like UTF-16 or UTF-32. */
bool encoding_is_wide(const Text *text);

#endif
