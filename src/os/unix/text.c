/* Text encodings on Unix. */
#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "os/system.h"

bool utf16_decode(Text *out, const char *bytes, size_t size, bool is_big_endian)
{
    iconv_t converter = iconv_open("UTF-8", is_big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return false;
    size_t room = size / 2 * 3; /* a unit of two bytes becomes three at most */
    char *from = (char *)bytes, *start = text_reserve(out, room), *to = start;
    iconv(converter, &from, &size, &to, &room);
    iconv_close(converter);
    text_grow(out, (size_t)(to - start));
    errno = EILSEQ;
    return size == 0;
}
