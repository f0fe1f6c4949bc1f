/* Turns the bytes of a file into UTF-8 text, and applies edits of that text to the bytes. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "input/internal.h"
#include "os/system.h"

#define UTF16_LE_MARK "\xff\xfe"
#define UTF16_BE_MARK "\xfe\xff"
#define STARTS_WITH(bytes, literal)                                                                \
    ((bytes)->length >= sizeof(literal) - 1 && !memcmp((bytes)->data, literal, sizeof(literal) - 1))

enum { DOS_END_OF_FILE = 0x1a };

bool encoding_is_utf16(const Text *bytes)
{
    return STARTS_WITH(bytes, UTF16_LE_MARK) || STARTS_WITH(bytes, UTF16_BE_MARK);
}

/* The byte-order mark is converted like any other character. */
static bool decode_utf16(Text *text, Error *error)
{
    Text utf8 = {0};
    bool is_decoded =
        utf16_decode(&utf8, text->data, text->length, STARTS_WITH(text, UTF16_BE_MARK));
    const char *cause = errno == EILSEQ ? "invalid UTF-16" : "this system cannot convert UTF-16";
    text_free(text);
    *text = utf8;
    return is_decoded || FAIL_AT(error, place_of_offset(text->data, text->length),
                                 "%s; save the file as UTF-8", cause);
}

/* Some tools add a mark to a file that has one, so there may be several. */
static const char *skip_byte_order_marks(const char *text)
{
    while (scan_literal(&text, UTF8_MARK))
        continue;
    return text;
}

/* All the CRs before an LF belong to it: text that passed through a terminal twice has CR CR LF. */
static void convert_line_ends(Text *text)
{
    char *out = text->data;
    for (const char *at = text->data; *at;) {
        size_t returns = *at == '\r' ? strspn(at, "\r") : 0;
        if (!returns) {
            *out++ = *at++;
        } else if (*(at += returns) != '\n') {
            memset(out, '\n', returns);
            out += returns;
        }
    }
    text_truncate(text, (size_t)(out - text->data));
}

bool encoding_decode(Text *text, Error *error)
{
    text_add(text, "");
    if (STARTS_WITH(text, "\x1f\x8b"))
        return FAIL(error, "the file is compressed; unpack it with gunzip first");
    if (STARTS_WITH(text, UTF16_LE_MARK "\0\0") || STARTS_WITH(text, "\0\0" UTF16_BE_MARK))
        return FAIL_AT(error, ((Place){1, 1}), "the file is in UTF-32; save it as UTF-8");
    if (encoding_is_utf16(text) && !decode_utf16(text, error))
        return false;
    size_t first_nul = strlen(text->data);
    if (first_nul < text->length)
        return FAIL_AT(error, place_of_offset(text->data, first_nul),
                       "a NUL byte: this is not a text file, or it is UTF-16 or UTF-32 without a "
                       "byte-order mark; save text as UTF-8");
    text_drop_front(text, (size_t)(skip_byte_order_marks(text->data) - text->data));
    if (text->length && text->data[text->length - 1] == DOS_END_OF_FILE)
        text_truncate(text, text->length - 1);
    if (memchr(text->data, '\r', text->length))
        convert_line_ends(text);
    return true;
}

bool encoding_check_utf8(const Text *text, Error *error)
{
    size_t valid = utf8_valid_length(text->data, text->length);
    return valid == text->length ||
           FAIL_AT(error, place_of_offset(text->data, valid),
                   "the byte 0x%02X is not UTF-8, so the file may be in Latin-1 or Windows-1252; "
                   "save it as UTF-8",
                   (uint8_t)text->data[valid]);
}

bool encoding_normalise(Text *text, Error *error)
{
    return encoding_decode(text, error) && encoding_check_utf8(text, error);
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

const char *encoding_best_effort(Arena *arena, const Text *bytes)
{
    const char *text = encoding_normalised(arena, bytes, &(Error){0});
    Text ascii = {0};
    for (size_t i = 0; !text && i < bytes->length; i++)
        if ((bytes->data[i] >= ' ' && bytes->data[i] <= '~') || is_blank(bytes->data[i]))
            text_add_char(&ascii, bytes->data[i]);
    return text ? text : text_finish(&ascii, arena);
}

/* The length of the line end at `at`, which is LF, CR, or CRs and an LF; 0 if there is none. */
static size_t line_end_length(const char *at)
{
    size_t returns = strspn(at, "\r");
    return at[returns] == '\n' ? returns + 1 : returns > 0;
}

/* Finds an offset of the normalised `text` in the `original`, which has its own line ends. */
static const char *find_in_original(const char *original, const char *text, size_t offset)
{
    const char *at = skip_byte_order_marks(original);
    for (size_t i = 0; i < offset; i++)
        at += text[i] == '\n' ? line_end_length(at) : 1;
    return at;
}

/* Adds lines that end as the first line of the original does. */
static void add_lines(Text *out, const char *lines, const char *original)
{
    const char *line_end = str_or(strpbrk(original, "\r\n"), "\n");
    for (; *lines; lines++) {
        if (*lines == '\n')
            text_add_bytes(out, line_end, line_end_length(line_end));
        else
            text_add_char(out, *lines);
    }
}

static void add_utf16_unit(Text *out, uint32_t unit, bool is_big_endian)
{
    text_add_char(out, (char)(is_big_endian ? unit >> 8 : unit));
    text_add_char(out, (char)(is_big_endian ? unit : unit >> 8));
}

static void encode_utf16(Text *text, bool is_big_endian)
{
    Text utf16 = {0};
    for (const char *at = text->data; *at;) {
        uint32_t c = utf8_next(&at);
        if (c > 0xffff)
            add_utf16_unit(&utf16, 0xd800 | (c - 0x10000) >> 10, is_big_endian);
        add_utf16_unit(&utf16, c > 0xffff ? 0xdc00 | (c & 0x3ff) : c, is_big_endian);
    }
    text_free(text);
    *text = utf16;
}

void splice_edits(Text *bytes, const char *text, const Edits *edits)
{
    if (!edits->count)
        return;
    bool is_utf16 = encoding_is_utf16(bytes), is_big_endian = STARTS_WITH(bytes, UTF16_BE_MARK);
    if (is_utf16)
        decode_utf16(bytes, &(Error){0}); /* cannot fail, since `text` was made of these bytes */
    const char *original = str_or(bytes->data, ""), *rest = original;
    Text out = {0};
    FOR_EACH (const Edit, edit, *edits) {
        text_add_bytes(&out, rest, (size_t)(find_in_original(original, text, edit->offset) - rest));
        add_lines(&out, edit->added, original);
        rest = find_in_original(original, text, edit->offset + edit->removed);
    }
    text_add(&out, rest);
    text_free(bytes);
    *bytes = out;
    if (is_utf16)
        encode_utf16(bytes, is_big_endian);
}
