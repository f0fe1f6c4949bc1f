/* The fast hash, and SHA-256. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"

/* Compilers reduce this function to a single load. */
static uint64_t little_endian_word(const uint8_t *bytes)
{
    return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    uint64_t state = hash_mix(seed + HASH_OFFSET) + size, word;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word)
        state = hash_mix(hash_mix(state ^ little_endian_word(at)));
    for (word = 0; size; size--)
        word = word << 8 | at[size - 1];
    return hash_mix(hash_mix(state ^ word));
}

uint64_t hash_string(uint64_t seed, const char *text)
{
    return text ? hash_bytes(seed, text, strlen(text)) : hash_number(seed, UINT64_MAX);
}

/* SHA-256 */

enum { BLOCK_BYTES = 64, BLOCK_WORDS = 16, STATE_WORDS = 8, ROUNDS = 64, LENGTH_BYTES = 8 };

/* The fractional parts of the cube roots of the first 64 primes. */
static const uint32_t round_constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t word, uint32_t bits)
{
    return word >> bits | word << (32 - bits);
}

static void expand_block(const uint8_t *block, uint32_t schedule[ROUNDS])
{
    for (size_t i = 0; i < BLOCK_WORDS; i++, block += sizeof *schedule)
        schedule[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 |
                      (uint32_t)block[2] << 8 | block[3];
    for (size_t i = BLOCK_WORDS; i < ROUNDS; i++) {
        uint32_t early = schedule[i - 15], late = schedule[i - 2];
        schedule[i] = schedule[i - 16] + (rotate(early, 7) ^ rotate(early, 18) ^ early >> 3) +
                      schedule[i - 7] + (rotate(late, 17) ^ rotate(late, 19) ^ late >> 10);
    }
}

static void add_block(uint32_t state[STATE_WORDS], const uint8_t *block)
{
    enum { A, B, C, D, E, F, G, H };
    uint32_t schedule[ROUNDS], v[STATE_WORDS];
    expand_block(block, schedule);
    memcpy(v, state, sizeof v);
    for (size_t i = 0; i < ROUNDS; i++) {
        uint32_t choice = (v[E] & v[F]) ^ (~v[E] & v[G]);
        uint32_t majority = (v[A] & v[B]) ^ (v[A] & v[C]) ^ (v[B] & v[C]);
        uint32_t sum = v[H] + (rotate(v[E], 6) ^ rotate(v[E], 11) ^ rotate(v[E], 25)) + choice +
                       round_constants[i] + schedule[i];
        memmove(&v[B], &v[A], sizeof v - sizeof *v);
        v[E] += sum;
        v[A] = sum + (rotate(v[B], 2) ^ rotate(v[B], 13) ^ rotate(v[B], 22)) + majority;
    }
    for (size_t i = 0; i < STATE_WORDS; i++)
        state[i] += v[i];
}

char *sha256_hex(Arena *arena, const char *text)
{
    /* The fractional parts of the square roots of the first 8 primes. */
    uint32_t state[STATE_WORDS] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                   0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    uint64_t bits = (uint64_t)strlen(text) * 8;
    Text padded = {0}, digits = {0};
    text_add(&padded, text);
    text_add(&padded, "\x80");
    while (padded.length % BLOCK_BYTES != BLOCK_BYTES - LENGTH_BYTES)
        text_add_char(&padded, '\0');
    for (size_t i = LENGTH_BYTES; i-- > 0;)
        text_add_char(&padded, (char)(bits >> 8 * i));
    for (size_t offset = 0; offset < padded.length; offset += BLOCK_BYTES)
        add_block(state, (const uint8_t *)padded.data + offset);
    text_free(&padded);
    for (size_t i = 0; i < STATE_WORDS; i++)
        text_printf(&digits, "%08" PRIx32, state[i]);
    return text_finish(&digits, arena);
}
