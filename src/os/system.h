/* The machine, its family of systems and its shared libraries. */
#ifndef CLREPORT_OS_SYSTEM_H
#define CLREPORT_OS_SYSTEM_H

#include "base/text.h"
#include "base/vector.h"

/* What the system says of the machine. Where it says so in a file, `root` is as in os/root.h. */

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

/* What sets this family of systems apart, as far as the rest of the program must know. configure
 * picks the files behind the headers of os/: unix/ with one of linux.c, posix.c and macos.c, or
 * else windows/. */

typedef struct {
    const char *name;
    const char *loader; /* the library that applications link */
    /* Files register the drivers, and variables can choose among them. Without that, all drivers
     * are asked in one process, and none can be replayed. */
    bool has_icd_files;
    bool has_sysfs; /* or may have it; see os/root.h */
    bool paths_ignore_case, variables_ignore_case;
} Family;

extern const Family os_family;

/* Shared libraries, opened at run time and never closed. */

typedef enum {
    LIBRARY_PRIVATE,
    LIBRARY_GLOBAL, /* its symbols serve the libraries that come after it, as if it were linked */
} LibraryReach;

/* Any at all, which a statically linked program cannot. */
bool library_can_be_opened(void);

/* On failure it is NULL, and library_failure gives the system's words until the next call here. */
void *library_open(const char *name, LibraryReach reach);
const char *library_failure(void);
void *library_symbol(void *library, const char *name);

/* The real file of a library that is already open, or NULL. Some systems find it only by a symbol
 * that it defines. */
const char *library_path(Arena *arena, const char *name, const char *symbol);

/* Appends the text as UTF-8, up to its first invalid character. After a failure, errno is EILSEQ
 * for such a character, and anything else if the system has no converter. */
bool utf16_decode(Text *out, const char *bytes, size_t size, bool is_big_endian);

#endif
