/* Turns text in another encoding into UTF-8, through iconv. */
#ifndef CLREPORT_OS_DECODER_H
#define CLREPORT_OS_DECODER_H

#include "base/error.h"
#include "base/text.h"

typedef struct {
    void *converter;
} Decoder;

/* The encoding is named as iconv names it. */
bool decoder_open(Decoder *decoder, const char *encoding, Error *error);
/* Appends all that comes before the first invalid character, and returns how many bytes that was.
 */
size_t decoder_add(Decoder decoder, Text *out, const char *bytes, size_t size);
void decoder_close(Decoder decoder);

#endif
