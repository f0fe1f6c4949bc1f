#include "input/splice.h"

#include "base/utf8.h"
#include "input/encoding.h"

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
