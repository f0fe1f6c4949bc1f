/* The bytes of a text file: decoding them, and editing them in place. */
#include <string.h>

#include "base/str.h"
#include "input/internal.h"
#include "os/system.h"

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

/* A file as a row of code units of 1, 2 or 4 bytes. */
typedef struct {
    const Text *bytes;
    size_t width;
    bool is_big_endian, is_unicode;
} Units;

static Units units_of(const Text *bytes)
{
    const uint8_t *first = (const uint8_t *)bytes->data;
    if (!encoding_is_wide(bytes))
        return (Units){bytes, 1, false,
                       utf8_valid_length(bytes->data, bytes->length) == bytes->length};
    bool is_big_endian = first[0] == 0 || first[0] == 0xfe;
    const uint8_t *upper_half = is_big_endian ? first : first + 2;
    return (Units){bytes, upper_half[0] || upper_half[1] ? 2 : 4, is_big_endian, true};
}

static size_t shift_of(const Units *units, size_t byte)
{
    return 8 * (units->is_big_endian ? units->width - 1 - byte : byte);
}

/* 0 past the end. */
static uint32_t unit_at(const Units *units, size_t at)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < units->width && at + units->width <= units->bytes->length; i++)
        unit |= (uint32_t)(uint8_t)units->bytes->data[at + i] << shift_of(units, i);
    return unit;
}

static void add_unit(Text *out, const Units *units, uint32_t unit)
{
    for (size_t i = 0; i < units->width; i++)
        text_add_char(out, (char)(unit >> shift_of(units, i) & 0xff));
}

/* Steps over one unit, or over all of a line end such as CR LF. */
static size_t step(const Units *units, size_t at)
{
    size_t end = at;
    while (unit_at(units, end) == '\r')
        end += units->width;
    return (unit_at(units, end) == '\n' ? end : at) + units->width;
}

/* The bytes and the text have the same ASCII characters, so those are counted in both. */
static size_t offset_in_bytes(const Units *units, const char *text, size_t offset)
{
    size_t earlier = 0, at = 0;
    for (size_t i = 0; i < offset; i++)
        earlier += (uint8_t)text[i] < 0x80;
    while (unit_at(units, at) && (unit_at(units, at) >= 0x80 || earlier-- > 0))
        at = step(units, at);
    return at;
}

/* Adds a copy of the file's first line end. */
static void add_line_end(Text *out, const Units *units)
{
    size_t at = 0;
    for (uint32_t unit; (unit = unit_at(units, at)) && unit != '\r' && unit != '\n';)
        at += units->width;
    if (unit_at(units, at))
        text_add_bytes(out, units->bytes->data + at, step(units, at) - at);
    else
        add_unit(out, units, '\n');
}

static void add_character(Text *out, const Units *units, uint32_t c)
{
    if (units->width == 1 && (units->is_unicode || c < 0x80)) {
        utf8_add(out, c);
    } else if (units->width < 4 && c > 0xffff) {
        add_character(out, units, 0xd800 | (c - 0x10000) >> 10);
        add_character(out, units, 0xdc00 | (c & 0x3ff));
    } else if (units->is_unicode) {
        add_unit(out, units, c);
    } else {
        text_printf(out, "\\u%04x", c);
    }
}

void splice_edits(Text *bytes, const char *text, const Edits *edits)
{
    Units units = units_of(bytes);
    Text out = {0};
    size_t copied = 0;
    FOR_EACH (const Edit, edit, *edits) {
        text_add_bytes(&out, bytes->data + copied,
                       offset_in_bytes(&units, text, edit->offset) - copied);
        for (const char *added = edit->added; *added;) {
            uint32_t c = utf8_next(&added);
            if (c == '\n')
                add_line_end(&out, &units);
            else
                add_character(&out, &units, c);
        }
        copied = offset_in_bytes(&units, text, edit->offset + edit->removed);
    }
    text_add_bytes(&out, bytes->data + copied, bytes->length - copied);
    text_free(bytes);
    *bytes = out;
}
