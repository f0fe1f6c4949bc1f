#include "base/hash.h"

#include <string.h>

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define MULTIPLIER UINT64_C(0xd6e8feb86659fd93)

static uint64_t mix(uint64_t state)
{
    state *= MULTIPLIER;
    return state ^ state >> 32;
}

/* Compilers make one load of this. */
static uint64_t little_endian_word(const uint8_t *bytes)
{
    return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

uint64_t hash_number(uint64_t seed, uint64_t number)
{
    return mix(mix(mix(seed + GOLDEN_RATIO) ^ number));
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    uint64_t state = mix(seed + GOLDEN_RATIO) + size, word;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        state = mix(mix(state ^ little_endian_word(at)));
    }
    for (word = 0; size; size--)
        word = word << 8 | at[size - 1];
    return mix(mix(state ^ word));
}

uint64_t hash_string(uint64_t seed, const char *text)
{
    return text ? hash_bytes(seed, text, strlen(text)) : hash_number(seed, UINT64_MAX);
}
