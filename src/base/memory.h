/* Heap allocation that never returns NULL, so that callers need no failure path for it. */
#ifndef CLREPORT_BASE_MEMORY_H
#define CLREPORT_BASE_MEMORY_H

#include <stddef.h>

/* The handler must not return. Without one, running out of memory aborts. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

void *memory_resize(void *block, size_t size);

#endif
