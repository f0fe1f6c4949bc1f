#include "base/hash.h"

#include <endian.h>
#include <string.h>

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define SCRAMBLER UINT64_C(0xd6e8feb86659fd93)

static uint64_t stir(uint64_t state)
{
    state *= SCRAMBLER;
    return state ^ state >> 32;
}

uint64_t hash_number(uint64_t seed, uint64_t number)
{
    return stir(stir(stir(seed + GOLDEN_RATIO) ^ number));
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    uint64_t state = stir(seed + GOLDEN_RATIO) + size, word;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        state = stir(stir(state ^ le64toh(word)));
    }
    for (word = 0; size; size--)
        word = word << 8 | at[size - 1];
    return stir(stir(state ^ word));
}

uint64_t hash_string(uint64_t seed, const char *text)
{
    return text ? hash_bytes(seed, text, strlen(text)) : hash_number(seed, UINT64_MAX);
}
