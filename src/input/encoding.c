#include "input/encoding.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"

enum { BYTE_ORDER_MARK = 0xfeff, DOS_END_OF_FILE = 0x1a };

typedef struct {
    size_t width;
    bool big_endian;
} WideEncoding;

static uint32_t unit_at(const Text *text, size_t offset, WideEncoding encoding)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.width; i++)
        unit = unit << 8 |
               (uint8_t)text->data[offset + (encoding.big_endian ? i : encoding.width - 1 - i)];
    return unit;
}

/* Everything that clreport reads starts with a byte-order mark or with ASCII. */
static const WideEncoding *detect_wide(const Text *text)
{
    static const WideEncoding encodings[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (const WideEncoding *each = encodings; each < encodings + COUNT_OF(encodings); each++) {
        if (text->length < 2 * each->width)
            continue;
        uint32_t first = unit_at(text, 0, *each), second = unit_at(text, each->width, *each);
        if (first == BYTE_ORDER_MARK || (first && first < 0x80 && second && second < 0x80))
            return each;
    }
    return NULL;
}

bool encoding_is_wide(const Text *text)
{
    return detect_wide(text) != NULL;
}

static void replace_contents(Text *text, Text *contents)
{
    text_add(contents, "");
    text_free(text);
    *text = *contents;
}

static void decode_wide(Text *text, WideEncoding encoding)
{
    Text narrow = {0};
    for (size_t at = 0; at + encoding.width <= text->length; at += encoding.width) {
        uint32_t unit = unit_at(text, at, encoding);
        uint32_t next = at + 2 * encoding.width <= text->length
                            ? unit_at(text, at + encoding.width, encoding)
                            : 0;
        if (unit >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
            at += encoding.width;
        } else if (unit >> 11 == 0xd800 >> 11 || unit > 0x10ffff) {
            unit = REPLACEMENT_CHARACTER;
        }
        utf8_add(&narrow, unit);
    }
    replace_contents(text, &narrow);
}

/* Only the stray bytes are read as Windows-1252: a paste can mix both encodings. */
static void decode_stray_bytes(Text *text)
{
    static const uint16_t from_0x80[32] = {
        0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178,
    };
    Text decoded = {0};
    for (size_t at = 0; at < text->length; at++) {
        size_t valid = utf8_valid_length(text->data + at, text->length - at);
        text_add_bytes(&decoded, text->data + at, valid);
        at += valid;
        if (at < text->length) {
            uint32_t byte = (uint8_t)text->data[at];
            utf8_add(&decoded, byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
        }
    }
    replace_contents(text, &decoded);
}

/* A run of CRs is one line end: text that passed through a terminal twice has CR CR LF. */
static void unify_line_ends(Text *text)
{
    size_t kept = 0;
    for (size_t at = 0; at < text->length; at++) {
        size_t returns = text->data[at] == '\r' ? strspn(text->data + at, "\r") : 0;
        if (returns && text->data[at + returns] == '\n') {
            at += returns - 1;
        } else if (returns) {
            memset(text->data + kept, '\n', returns);
            kept += returns;
            at += returns - 1;
        } else {
            text->data[kept++] = text->data[at];
        }
    }
    text_truncate(text, kept);
}

bool encoding_normalise(Text *text, Error *error)
{
    text_add(text, "");
    const WideEncoding *wide = detect_wide(text);
    if (wide)
        decode_wide(text, *wide);
    if (str_starts(text->data, "\x1f\x8b"))
        return FAIL(error, "the file is compressed; unpack it with gunzip first");
    size_t first_nul = strlen(text->data);
    if (first_nul < text->length)
        return FAIL_AT(error, place_of_offset(text->data, first_nul),
                       "a NUL byte: this is not a text file");
    const char *start = text->data;
    while (scan_literal(&start, "\xef\xbb\xbf"))
        continue;
    text_drop_front(text, (size_t)(start - text->data));
    if (text->length && text->data[text->length - 1] == DOS_END_OF_FILE)
        text_truncate(text, text->length - 1);
    if (utf8_valid_length(text->data, text->length) < text->length)
        decode_stray_bytes(text);
    if (memchr(text->data, '\r', text->length))
        unify_line_ends(text);
    return true;
}
