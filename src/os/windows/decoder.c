/* Windows has no iconv, and its own conversions take neither UTF-32 nor the other byte order. */
#include "os/decoder.h"

#include "base/str.h"
#include "base/utf8.h"
#include "os/windows/win32.h"

typedef struct {
    const char *name;
    size_t unit;
    bool is_big_endian;
} Encoding;

bool decoder_open(Decoder *decoder, const char *encoding, Error *error)
{
    static Encoding known[] = {{"CP1252", 1, false},
                               {"UTF-16LE", 2, false},
                               {"UTF-16BE", 2, true},
                               {"UTF-32LE", 4, false},
                               {"UTF-32BE", 4, true}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        decoder->converter = &known[i];
        if (str_equal(known[i].name, encoding))
            return true;
    }
    return FAIL(error, "the text is in %s, which cannot be read here", encoding);
}

static uint32_t unit_at(const Encoding *encoding, const char *bytes)
{
    wchar_t mapped;
    if (encoding->unit == 1 && MultiByteToWideChar(1252, 0, bytes, 1, &mapped, 1))
        return mapped;
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding->unit; i++)
        unit = unit << 8 | (uint8_t)bytes[encoding->is_big_endian ? i : encoding->unit - 1 - i];
    return unit;
}

size_t decoder_add(Decoder decoder, Text *out, const char *bytes, size_t size)
{
    enum { FIRST_PAIRED = 0x10000, LAST_CHARACTER = 0x10ffff };
    const Encoding *encoding = decoder.converter;
    size_t at = 0;
    for (; size - at >= encoding->unit; at += encoding->unit) {
        uint32_t character = unit_at(encoding, bytes + at);
        uint32_t next =
            encoding->unit == 2 && size - at >= 4 ? unit_at(encoding, bytes + at + 2) : 0;
        if (IS_SURROGATE_PAIR(character, next)) {
            character = FIRST_PAIRED + ((character - HIGH_SURROGATE_START) << 10) +
                        (next - LOW_SURROGATE_START);
            at += encoding->unit;
        }
        if (IS_HIGH_SURROGATE(character) || IS_LOW_SURROGATE(character) ||
            character > LAST_CHARACTER)
            break;
        utf8_add(out, character);
    }
    return at;
}

void decoder_close(Decoder decoder)
{
    (void)decoder;
}
