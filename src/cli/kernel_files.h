/* The files of --kernel. */
#ifndef CLREPORT_CLI_KERNEL_FILES_H
#define CLREPORT_CLI_KERNEL_FILES_H

#include "base/vector.h"
#include "collect/kernel_source.h"

/* `kernels` has the options already. Says what is wrong with a file that cannot be used. */
bool kernel_files_read(Arena *arena, const Strings *paths, KernelSources *kernels);

#endif
