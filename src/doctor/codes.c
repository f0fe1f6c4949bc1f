/* What a signal, an error code or a memory limit usually means. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "format/format.h"
#include "model/display.h"
#include "os/text.h"

typedef struct {
    const char *names; /* patterns for the word that a worker or a driver gave */
    const char *meaning, *remedy;
    const char *meaning_on_processor, *remedy_on_processor; /* where they differ */
} Code;

#define MIXED_LIBRARIES "Update the driver, and see that all its libraries are of one release."
#define OTHER_USERS "See whether other processes hold the card or have filled its memory."

/* clang-format off */
static const Code signals[] = {
    {"SIGSEGV STATUS_ACCESS_VIOLATION",
     "a bug in the driver, or libraries of different releases", MIXED_LIBRARIES, NULL, NULL},
    {"SIGABRT SIGTRAP STATUS_STACK_BUFFER_OVERRUN",
     "that a check in the driver failed", MIXED_LIBRARIES,
     "that a check in the driver or its compiler failed, or that it could not start a thread",
     "See what it printed, and raise any limit on processes or memory."},
    {"SIGILL STATUS_ILLEGAL_INSTRUCTION",
     "that the driver was built for a newer processor", "Install a build for this processor.",
     "that the driver compiles for instructions which this processor or virtual machine lacks",
     "Give a virtual machine the host's processor model, or set POCL_LLVM_CPU_NAME for PoCL."},
    {"SIGBUS",
     "that the card's memory could not be reached, or that a file of the driver was cut short",
     "See what the kernel's log says of the card, and install the driver again.",
     "that the disk with the driver's cache is full", "Make room for the cache, or move it."},
    {"SIGKILL", "that the system ended it for a lack of memory",
     "Raise the memory limit of the job or the container.", NULL, NULL},
    {"SIGSYS", "that a sandbox forbids a system call of the driver",
     "Allow the call in the sandbox's seccomp profile.", NULL, NULL},
    {"SIGXCPU", "that the limit on processor time was reached", "Raise ulimit -t.", NULL, NULL},
    {"SIGFPE STATUS_INTEGER_DIVIDE_BY_ZERO",
     "that the driver does not know this hardware, and divides by a count of zero",
     "Update the driver.", NULL, NULL},
    {0},
};

static const Code errors[] = {
    {"CL_DEVICE_NOT_AVAILABLE",
     "that another process has the card in an exclusive compute mode", OTHER_USERS,
     "that the driver does not support this processor", "Update the driver."},
    {"CL_COMPILER_NOT_AVAILABLE CL_LINKER_NOT_AVAILABLE",
     "that the driver's compiler is not installed", "Install the rest of the driver.", NULL, NULL},
    {"CL_MEM_OBJECT_ALLOCATION_FAILURE CL_OUT_OF_RESOURCES",
     "a lack of memory on the card, or a fault on it", OTHER_USERS,
     "a lack of memory", "Free some memory, or raise the limit of the job or the container."},
    {"CL_OUT_OF_HOST_MEMORY",
     "a lack of memory, or that the driver could not set the card up",
     OTHER_USERS " Otherwise see what the kernel's log says.",
     "a lack of memory or of threads", "Raise the limits of the job or the container."},
    {"CL_BUILD_PROGRAM_FAILURE CL_LINK_PROGRAM_FAILURE",
     "that a library of the compiler is missing or does not know the chip",
     "Install the rest of the driver, in a release that supports the card.",
     "that the driver cannot run its linker, or load a file from its cache folder",
     "See that the cache folder can be written to, and is not mounted with noexec."},
    {"CL_INVALID_DEVICE CL_INVALID_PLATFORM CL_INVALID_VALUE",
     "that the driver's libraries and its kernel module do not fit each other",
     "Restart the machine, and see that all of the driver is of one release.",
     "that the loader and the driver do not fit each other", "Update both."},
    {"-9999 999", "that NVIDIA's driver has lost its state, as after a suspend or a fault on the card",
     "Reload nvidia_uvm, or restart the machine.", NULL, NULL},
    {0},
};
/* clang-format on */

/* The cause counts as unknown, so that any evidence takes its place. */
static Cause look_up(Arena *arena, const Code *code, const char *detail, bool is_processor)
{
    Strings words = str_split(arena, str_or(detail, ""), " ,");
    for (; code->names; code++) {
        bool differs = is_processor && code->meaning_on_processor;
        FOR_EACH (const char *, word, words)
            if (any_pattern_matches(code->names, *word))
                return (Cause){arena_printf(arena, "%s%s usually means %s",
                                            is_letter(**word) ? "" : "the error ", *word,
                                            differs ? code->meaning_on_processor : code->meaning),
                               differs ? code->remedy_on_processor : code->remedy,
                               .is_unknown = true};
    }
    return NO_CAUSE;
}

Cause cause_of_signal(Arena *arena, const char *detail, bool is_processor)
{
    return look_up(arena, signals, detail, is_processor);
}

Cause cause_of_error_code(Arena *arena, const char *detail, bool is_processor)
{
    return look_up(arena, errors, detail, is_processor);
}

Cause cause_in_memory_limit(Arena *arena, const Report *report, uint64_t bytes)
{
    static const struct {
        const char *key, *words, *command;
    } limits[] = {{"address_space", "address space", "ulimit -v"}, {"data", "data", "ulimit -d"}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const Node *limit = node_get(node_get(report->host, "limits"), limits[i].key);
        uint64_t size;
        if (limit && quantity_read(limit, UNIT_CAPACITY, &size, &(Error){0}) && size <= bytes)
            return CAUSE(arena_printf(arena, "likely the limit of %s on this process's %s (%s)",
                                      display_bytes(arena, size), limits[i].words,
                                      limits[i].command),
                         arena_printf(arena,
                                      "Raise %s, or have the scheduler limit memory with a "
                                      "control group.",
                                      limits[i].command));
    }
    return NO_CAUSE;
}
