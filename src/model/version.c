/* Packed versions and dotted numbers. */
#include <string.h>

#include "base/str.h"
#include "model/version.h"

enum { MAJOR_SHIFT = 22, MAX_MAJOR = 0x3ff };

static const uint32_t patch_bits[] = {[LAYOUT_OPENCL] = 12, [LAYOUT_INTEL_IP] = 14};

Version version_unpack_as(VersionLayout layout, uint64_t packed)
{
    uint32_t below_major = (uint32_t)packed % (1U << MAJOR_SHIFT);
    return (Version){(uint32_t)packed >> MAJOR_SHIFT, below_major >> patch_bits[layout],
                     below_major % (1U << patch_bits[layout])};
}

const char *version_format_as(Arena *arena, VersionLayout layout, uint64_t packed)
{
    Version version = version_unpack_as(layout, packed);
    return arena_printf(arena, "%u.%u.%u", version.major, version.minor, version.patch);
}

static bool pack(VersionLayout layout, const DottedNumber *number, uint64_t *packed)
{
    const uint64_t *parts = number->parts;
    uint32_t minor_shift = patch_bits[layout];
    if (parts[0] > MAX_MAJOR || parts[1] >> (MAJOR_SHIFT - minor_shift) || parts[2] >> minor_shift)
        return false;
    *packed = parts[0] << MAJOR_SHIFT | parts[1] << minor_shift | parts[2];
    return true;
}

bool version_parse_as(VersionLayout layout, const char *text, uint64_t *packed)
{
    DottedNumber number;
    const char *end = is_digit(*text) ? dotted_find(text, &number) : NULL;
    return end && !*end && number.count <= 3 && pack(layout, &number, packed);
}

Version version_unpack(uint64_t packed)
{
    return version_unpack_as(LAYOUT_OPENCL, packed);
}

const char *version_format(Arena *arena, uint64_t packed)
{
    return version_format_as(arena, LAYOUT_OPENCL, packed);
}

bool version_parse(const char *text, uint64_t *packed)
{
    return version_parse_as(LAYOUT_OPENCL, text, packed);
}

bool version_from_banner(const char *text, uint64_t *packed)
{
    DottedNumber number;
    if (!dotted_find(text, &number) || number.count < 2)
        return false;
    number.parts[2] = 0;
    return pack(LAYOUT_OPENCL, &number, packed);
}

const char *dotted_find(const char *text, DottedNumber *number)
{
    *number = (DottedNumber){0};
    text += strcspn(text, DIGITS);
    while (scan_digits(&text, 10, &number->parts[number->count])) {
        if (++number->count == MAX_DOTTED_PARTS || (*text != '.' && *text != '-') ||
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
