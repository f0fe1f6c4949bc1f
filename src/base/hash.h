/* A fast 64-bit hash, the same on every machine. Fingerprints and database keys are made from
 * it, so it never changes. It is no defence against someone who forges collisions. */
#ifndef CLREPORT_BASE_HASH_H
#define CLREPORT_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t hash_number(uint64_t seed, uint64_t number);
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_string(uint64_t seed, const char *text); /* NULL differs from "" */

#endif
