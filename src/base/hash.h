/* Hash functions. */
#ifndef CLREPORT_BASE_HASH_H
#define CLREPORT_BASE_HASH_H

#include <stdint.h>

#include "base/arena.h"

/* A fast 64-bit hash that is the same on every machine. It must never change, because fingerprints
 * and database keys are made from it. It is not cryptographic. */

#define HASH_OFFSET UINT64_C(0x9e3779b97f4a7c15) /* from the golden ratio */

static inline uint64_t hash_mix(uint64_t state)
{
    state *= UINT64_C(0xd6e8feb86659fd93);
    return state ^ state >> 32;
}

static inline uint64_t hash_number(uint64_t seed, uint64_t number)
{
    return hash_mix(hash_mix(hash_mix(seed + HASH_OFFSET) ^ number));
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_string(uint64_t seed, const char *text); /* NULL differs from "" */

/* SHA-256 (FIPS 180-4) as 64 hexadecimal digits, for text that must not be recoverable. */
char *sha256_hex(Arena *arena, const char *text);

#endif
