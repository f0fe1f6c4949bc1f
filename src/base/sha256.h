/* SHA-256 (FIPS 180-4), for values that must not be recovered. base/hash.h can be inverted. */
#ifndef CLREPORT_BASE_SHA256_H
#define CLREPORT_BASE_SHA256_H

#include "base/arena.h"

/* 64 hexadecimal digits, as sha256sum prints them. */
char *sha256_hex(Arena *arena, const char *text);

#endif
