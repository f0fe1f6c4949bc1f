/* Arenas, and heap allocation that cannot fail. */
#ifndef CLREPORT_BASE_ARENA_H
#define CLREPORT_BASE_ARENA_H

#include <inttypes.h>
#include <stdarg.h>
#include <stddef.h>

#include "base/macros.h"

typedef struct ArenaBlock ArenaBlock;

/* An arena holds memory that is released all at once. A zeroed Arena is ready to use. Any function
 * that takes an arena allocates its results there. */
typedef struct {
    ArenaBlock *blocks; /* in use, newest first */
    ArenaBlock *spares; /* kept by arena_reset */
    char *next;
    size_t available;
} Arena;

void *arena_alloc(Arena *arena, size_t size); /* zeroed */
void *arena_alloc_raw(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text); /* NULL stays NULL */
char *arena_substring(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *pattern, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *pattern, va_list arguments) PRINTF_LIKE(2, 0);

size_t arena_size(const Arena *arena); /* the bytes of the blocks in use */

/* Moves all that `other` holds into the arena, and leaves `other` empty. */
void arena_adopt(Arena *arena, Arena *other);

/* Drops the contents but keeps the memory, for loops that handle one input after another. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

/* When memory runs out, the handler is called, and must not return. The default is to abort. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Like realloc, but never returns NULL. */
void *memory_resize(void *block, size_t size);

#endif
