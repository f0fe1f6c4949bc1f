/* What sets this family of systems apart, as far as the rest of the program must know. configure
 * picks the files behind the headers of os/: unix/ with one of linux.c, posix.c and macos.c, or
 * else windows/. */
#ifndef CLREPORT_OS_FAMILY_H
#define CLREPORT_OS_FAMILY_H

#include <stdbool.h>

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

#endif
