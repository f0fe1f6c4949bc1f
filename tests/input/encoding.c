/* The encodings that clreport(5) lists are read, and others are refused. */
#include <string.h>

#include "input/input.h"
#include "unit/unit.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *bytes;
    size_t size;
    const char *utf8;
} files[] = {
    {BYTES("\xef\xbb\xbfx\r\ny\r\r\nz\r\x1a"), "x\ny\nz\n"},
    {BYTES("\xff\xfex\0\x3d\xd8\x00\xde"), "x\xf0\x9f\x98\x80"},
    {BYTES("\xfe\xff\0x\x20\xac"), "x\xe2\x82\xac"},
};

START_TEST(utf8_and_utf16_become_plain_utf8)
{
    Text text = {0};
    Error error;
    text_add_bytes(&text, files[_i].bytes, files[_i].size);
    ck_assert(encoding_normalise(&text, &error));
    ck_assert_str_eq(text_finish(&text, &arena), files[_i].utf8);
}
END_TEST

static const struct {
    const char *bytes;
    size_t size;
    uint32_t line, column;
    const char *cause;
} refused[] = {
    {BYTES("x\0y\0"), 1, 2, "UTF-16 or UTF-32 without a byte-order mark"},
    {BYTES("\0\0\0x\0\0\0y"), 1, 1, "UTF-16 or UTF-32 without a byte-order mark"},
    {BYTES("\xff\xfe\0\0x\0\0\0"), 1, 1, "is in UTF-32"},
    {BYTES("\0\0\xfe\xff\0\0\0x"), 1, 1, "is in UTF-32"},
    {BYTES("\xff\xfe\n\0\x3d\xd8x\0"), 2, 1, "invalid UTF-16"}, /* half a surrogate pair */
    {BYTES("\xff\xfe\n\0x\0y"), 2, 2, "invalid UTF-16"},        /* half a character */
    {BYTES("x\r\ncaf\xe9"), 2, 4, "0xE9 is not UTF-8, so the file may be in Latin-1"},
};

START_TEST(other_encodings_are_refused_by_name)
{
    Text text = {0};
    Error error;
    text_add_bytes(&text, refused[_i].bytes, refused[_i].size);
    ck_assert(!encoding_normalise(&text, &error));
    text_free(&text);
    ck_assert_msg(strstr(error.cause, refused[_i].cause) && strstr(error.cause, "as UTF-8"), "%s",
                  error.cause);
    ck_assert_uint_eq(error.place.line, refused[_i].line);
    ck_assert_uint_eq(error.place.column, refused[_i].column);
}
END_TEST

void add_encoding_tests(TCase *cases)
{
    add_test_of_rows(cases, utf8_and_utf16_become_plain_utf8, files);
    add_test_of_rows(cases, other_encodings_are_refused_by_name, refused);
}
