/* What the system says of the machine. Where it says so in a file, `root` is as in os/root.h. */
#ifndef CLREPORT_OS_SYSTEM_H
#define CLREPORT_OS_SYSTEM_H

#include <stdint.h>

#include "base/vector.h"

typedef struct {
    const char *host, *os, *kernel, *architecture;
    const char *machine_id, *output; /* NULL if not known */
} SystemNames;

SystemNames system_names(Arena *arena, const char *root);

/* Who runs this, by the user database and by the environment. Either list may have repeats. */
typedef struct {
    Strings names;
    Strings homes; /* each as it is given, and with its links followed */
} SystemUser;

SystemUser system_user(Arena *arena);

uint32_t system_usable_cpus(void); /* by this process; at least 1 */
uint64_t system_memory(void);      /* in bytes; 0 if not known */

/* NULL unless the kernel module is loaded. */
const char *system_module_version(Arena *arena, const char *root, const char *name);

#define NO_MEMORY_LIMIT UINT64_MAX

/* On this process, in bytes. */
typedef struct {
    uint64_t address_space, data, control_group;
} MemoryLimits;

MemoryLimits system_memory_limits(Arena *arena, const char *root);

#endif
