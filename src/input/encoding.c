#include "input/encoding.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"
#include "os/decoder.h"

enum { DOS_END_OF_FILE = 0x1a };

typedef struct {
    const char *name;
    size_t unit;
    const char *mark;  /* of byte order */
    const char *ascii; /* how two ASCII characters lie in it */
} WideEncoding;

static bool starts_as(const Text *text, const char *shape, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)text->data[i];
        if (shape[i] == 'a' ? byte == 0 || byte > 0x7f : byte != 0)
            return false;
    }
    return true;
}

/* Everything that clreport reads starts with a byte-order mark or with ASCII. */
static const WideEncoding *find_wide_encoding(const Text *text)
{
    static const WideEncoding encodings[] = {
        {"UTF-32LE", 4, "\xff\xfe\0\0", "a...a..."},
        {"UTF-32BE", 4, "\0\0\xfe\xff", "...a...a"},
        {"UTF-16LE", 2, "\xff\xfe", "a.a."},
        {"UTF-16BE", 2, "\xfe\xff", ".a.a"},
    };
    for (const WideEncoding *each = encodings; each < encodings + COUNT_OF(encodings); each++)
        if (text->length >= 2 * each->unit && (memcmp(text->data, each->mark, each->unit) == 0 ||
                                               starts_as(text, each->ascii, 2 * each->unit)))
            return each;
    return NULL;
}

bool encoding_is_wide(const Text *text)
{
    return find_wide_encoding(text) != NULL;
}

static void replace_contents(Text *text, Text contents)
{
    text_free(text);
    *text = contents;
}

static bool decode_wide(Text *text, const WideEncoding *encoding, Error *error)
{
    Decoder decoder;
    Text decoded = {0};
    if (!decoder_open(&decoder, encoding->name, error))
        return false;
    for (size_t at = 0; at < text->length; at += encoding->unit) {
        at += decoder_add(decoder, &decoded, text->data + at, text->length - at);
        if (at + encoding->unit <= text->length)
            utf8_add(&decoded, REPLACEMENT_CHARACTER);
    }
    decoder_close(decoder);
    replace_contents(text, decoded);
    return true;
}

/* Only the stray bytes are read as Windows-1252: a paste can mix both encodings. */
static bool decode_stray_bytes(Text *text, Error *error)
{
    Decoder decoder;
    Text decoded = {0};
    if (!decoder_open(&decoder, "CP1252", error))
        return false;
    for (size_t at = 0; at < text->length; at++) {
        size_t valid = utf8_valid_length(text->data + at, text->length - at);
        text_add_bytes(&decoded, text->data + at, valid);
        at += valid;
        /* Windows reads its five unassigned bytes as the controls of the same number. */
        if (at < text->length && !decoder_add(decoder, &decoded, text->data + at, 1))
            utf8_add(&decoded, (uint8_t)text->data[at]);
    }
    decoder_close(decoder);
    replace_contents(text, decoded);
    return true;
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
    const WideEncoding *wide = find_wide_encoding(text);
    if (wide && !decode_wide(text, wide, error))
        return false;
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
    if (utf8_valid_length(text->data, text->length) < text->length &&
        !decode_stray_bytes(text, error))
        return false;
    if (memchr(text->data, '\r', text->length))
        unify_line_ends(text);
    return true;
}

const char *encoding_normalised(Arena *arena, const Text *bytes, Error *error)
{
    Text text = {0};
    text_add_bytes(&text, bytes->data, bytes->length);
    if (encoding_normalise(&text, error))
        return text_finish(&text, arena);
    text_free(&text);
    return NULL;
}
