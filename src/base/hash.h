/* Hash functions. */
#ifndef CLREPORT_BASE_HASH_H
#define CLREPORT_BASE_HASH_H

#include <stdint.h>

#include "base/arena.h"

/* A fast 64-bit hash, the same on every machine. Fingerprints and database keys are made from
 * it, so it never changes. It is no defence against someone who forges collisions. */

uint64_t hash_number(uint64_t seed, uint64_t number);
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_string(uint64_t seed, const char *text); /* NULL differs from "" */

/* SHA-256 (FIPS 180-4), for values that must not be recovered. base/hash.h can be inverted. */

/* 64 hexadecimal digits, as sha256sum prints them. */
char *sha256_hex(Arena *arena, const char *text);

#endif
