/* The encodings that clreport(5) lists. */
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
    {BYTES("x\0y\0"), "xy"},
    {BYTES("\0x\0y"), "xy"},
    {BYTES("\xff\xfe\0\0x\0\0\0"), "x"},
    {BYTES("\0\0\0x\0\0\0y"), "xy"},
    /* Half a surrogate pair, and then half a character. */
    {BYTES("\xff\xfe\x3d\xd8x\0y"), "\xef\xbf\xbdx"},
    /* Windows-1252, an unassigned byte of it, and UTF-8, all in one paste. */
    {BYTES("\x99 \x81 \xc3\xa9"), "\xe2\x84\xa2 \xc2\x81 \xc3\xa9"},
};

START_TEST(every_encoding_becomes_utf8)
{
    Text text = {0};
    Error error;
    text_add_bytes(&text, files[_i].bytes, files[_i].size);
    ck_assert(encoding_normalise(&text, &error));
    ck_assert_str_eq(text_finish(&text, &arena), files[_i].utf8);
}
END_TEST

void add_encoding_tests(TCase *cases)
{
    add_test_of_rows(cases, every_encoding_becomes_utf8, files);
}
