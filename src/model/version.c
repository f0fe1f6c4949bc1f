#include "model/version.h"

#include <string.h>

#include "base/str.h"

Version version_unpack(uint64_t packed)
{
    return (Version){(uint32_t)(packed >> 22 & 0x3ff), (uint32_t)(packed >> 12 & 0x3ff),
                     (uint32_t)(packed & 0xfff)};
}

const char *version_format(Arena *arena, uint64_t packed)
{
    Version version = version_unpack(packed);
    return arena_printf(arena, "%u.%u.%u", version.major, version.minor, version.patch);
}

static bool pack(const DottedNumber *number, uint64_t *packed)
{
    const uint64_t *parts = number->parts;
    if (parts[0] > 0x3ff || parts[1] > 0x3ff || parts[2] > 0xfff)
        return false;
    *packed = VERSION_OF(parts[0], parts[1], parts[2]);
    return true;
}

bool version_parse(const char *text, uint64_t *packed)
{
    DottedNumber number;
    const char *end = is_digit(*text) ? dotted_find(text, &number) : NULL;
    return end && !*end && number.count <= 3 && pack(&number, packed);
}

bool version_from_banner(const char *text, uint64_t *packed)
{
    DottedNumber number;
    if (!dotted_find(text, &number) || number.count < 2)
        return false;
    number.parts[2] = 0;
    return pack(&number, packed);
}

const char *dotted_find(const char *text, DottedNumber *number)
{
    *number = (DottedNumber){0};
    text += strcspn(text, DIGITS);
    while (scan_digits(&text, 10, &number->parts[number->count])) {
        if (++number->count == MOST_DOTTED_PARTS || (*text != '.' && *text != '-') ||
            !is_digit(text[1]))
            return text;
        text++;
    }
    return NULL;
}

int dotted_compare(const DottedNumber *left, const DottedNumber *right, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (left->parts[i] != right->parts[i])
            return ORDER_OF(left->parts[i], right->parts[i]);
    return 0;
}
