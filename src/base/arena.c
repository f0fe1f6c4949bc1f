/* Heap allocation and arenas. */
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

void memory_exhausted(void)
{
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

void *memory_resize(void *block, size_t size)
{
    void *resized = realloc(block, size ? size : 1);
    if (!resized)
        memory_exhausted();
    return resized;
}

/* A sanitizer detects an overrun only at the end of a heap block, so in a sanitized build each
 * object has its own block. */
enum { BLOCK_SIZE = SANITIZED ? 0 : 64 << 10, ALIGNMENT = SANITIZED ? 1 : alignof(uint64_t) };

struct ArenaBlock {
    ArenaBlock *next;
    size_t size;
    alignas(uint64_t) char bytes[];
};

static char *add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = arena->spares;
    if (block && size == BLOCK_SIZE)
        arena->spares = block->next;
    else
        block = memory_resize(NULL, sizeof *block + size);
    block->size = size;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_alloc_raw(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->available) {
        if (size > BLOCK_SIZE / 4)
            return add_block(arena, size);
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->available = BLOCK_SIZE;
    }
    void *object = arena->next;
    arena->next += size;
    arena->available -= size;
    return object;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_raw(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc_raw(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *arena_substring(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc_raw(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vprintf(Arena *arena, const char *pattern, va_list arguments)
{
    char first_try[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(first_try, sizeof first_try, pattern, arguments);
    size_t size = (size_t)MAX(length, 0) + 1;
    char *text = arena_alloc(arena, size);
    if (size <= sizeof first_try)
        memcpy(text, first_try, size - 1);
    else
        vsnprintf(text, size, pattern, again);
    va_end(again);
    return text;
}

char *arena_printf(Arena *arena, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *text = arena_vprintf(arena, pattern, arguments);
    va_end(arguments);
    return text;
}

size_t arena_size(const Arena *arena)
{
    size_t size = 0;
    for (const ArenaBlock *block = arena->blocks; block; block = block->next)
        size += block->size;
    return size;
}

void arena_adopt(Arena *arena, Arena *other)
{
    for (ArenaBlock *block; (block = other->blocks);) {
        other->blocks = block->next;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    arena_free(other);
}

void arena_reset(Arena *arena)
{
    ArenaBlock *spares = arena->spares;
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block->size == BLOCK_SIZE) {
            block->next = spares;
            spares = block;
        } else {
            free(block);
        }
    }
    *arena = (Arena){.spares = spares};
}

void arena_free(Arena *arena)
{
    arena_reset(arena);
    for (ArenaBlock *block = arena->spares, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}
