#include "os/decoder.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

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
