/* Patterns and encodings on Unix. */
#define _GNU_SOURCE 1
#include <errno.h>
#include <fnmatch.h>
#include <iconv.h>
#include <string.h>

#include "os/system.h"
#include "os/text.h"

const char *search_nocase(const char *text, const char *wanted)
{
    return strcasestr(text, wanted);
}

const char *search_bytes(const char *bytes, size_t size, const char *wanted)
{
    return memmem(bytes, size, wanted, strlen(wanted));
}

bool pattern_fits(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

bool pattern_fits_nocase(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

bool decoder_open(Decoder *decoder, const char *encoding, Error *error)
{
    decoder->converter = iconv_open("UTF-8", encoding);
    return (intptr_t)decoder->converter != -1 ||
           FAIL(error, "the text is in %s, which iconv cannot read here: %s", encoding,
                strerror(errno));
}

size_t decoder_add(Decoder decoder, Text *out, const char *bytes, size_t size)
{
    enum { MAX_GROWTH = 3 }; /* a one-byte euro sign */
    size_t unread = size, room = size * MAX_GROWTH;
    char *from = (char *)bytes, *start = text_reserve(out, room), *to = start;
    iconv(decoder.converter, &from, &unread, &to, &room);
    text_grow(out, (size_t)(to - start));
    return size - unread;
}

void decoder_close(Decoder decoder)
{
    iconv_close(decoder.converter);
}
