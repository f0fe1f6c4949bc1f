/* The Linux versions of the functions in plain.c. */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/str.h"
#include "os/file.h"
#include "os/process.h"
#include "os/system.h"
#include "os/unix/internal.h"

const OsFamily os_family = {"Linux", "libOpenCL.so.1", .has_icd_files = true, .has_sysfs = true};

/* Returns the command line without the program's own arguments. That is its name alone, unless
 * ld.so or an emulator was run with the program as an argument. */
static Strings launcher_arguments(Arena *arena, const char *command_line_file)
{
    Text bytes = {0};
    Strings words = {0};
    file_read(command_line_file, &bytes, &(Error){0});
    for (size_t at = 0; at < bytes.length; at += strlen(bytes.data + at) + 1)
        strings_add(arena, &words, arena_string(arena, bytes.data + at));
    text_free(&bytes);
    words.count -= MIN(words.count, invocation_argument_count());
    return words;
}

const char *process_own_path(Arena *arena)
{
    /* realpath would fail on a program that an update has replaced. */
    return launcher_arguments(arena, "/proc/self/cmdline").count == 1
               ? file_link_target(arena, "/proc/self/exe")
               : invocation_path(arena);
}

static void exec_with_argument(Arena *arena, const char *file, Strings words, const char *argument)
{
    strings_add(arena, &words, argument);
    strings_add(arena, &words, NULL);
    if (file && words.count > 2)
        execv(file, (char *const *)words.items);
}

void exec_self(const char *argument)
{
    Arena arena = {0};
    exec_with_argument(&arena, file_link_target(&arena, "/proc/self/exe"),
                       launcher_arguments(&arena, "/proc/self/cmdline"), argument);
    /* This link still leads to an executable that an update has replaced. Under qemu it leads to
     * qemu itself, which emulates only /proc/self. */
    exec_with_argument(&arena, "/proc/thread-self/exe",
                       launcher_arguments(&arena, "/proc/thread-self/cmdline"), argument);
    const char *path = invocation_path(&arena);
    if (path)
        execl(path, path, argument, (char *)NULL);
}

void close_inherited(int kept)
{
    Arena arena = {0};
    Strings paths = {0};
    file_list_folder(&arena, "/dev/fd", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        uint64_t number;
        if (str_to_uint(str_basename(paths.items[i]), &number) && number > STDERR_FILENO &&
            (int)number != kept)
            close((int)number);
    }
    arena_free(&arena);
}

void die_with_parent(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
}

static struct {
    FILE *stream;
    pid_t sender; /* and not a process that a library forks */
    const void *bytes;
    size_t size;
} last_message;

/* A container's first process may reap no orphan. The kernel gives the host's namespace this id. */
void child_send_after_exit_handlers(int records, const void *bytes, size_t size)
{
    Arena arena = {0};
    if (str_equal(file_link_target(&arena, "/proc/self/ns/pid"), "pid:[4026531836]"))
        last_message = (__typeof__(last_message)){fdopen(records, "w"), getpid(), bytes, size};
    arena_free(&arena);
}

/* The message waits in its stream until exit has run the handlers that are left, and has flushed
 * the streams that were opened later. Standard output is older. */
static void queue_last_message(void *unused)
{
    (void)unused;
    fflush(stdout);
    fwrite(last_message.bytes, 1, last_message.size, last_message.stream);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

/* The program's destructors run before those of its libraries. glibc runs a handler that is added
 * now after all of them, unless it belongs to the program, as one of atexit does. musl never does.
 */
__attribute__((destructor)) static void add_last_handler(void)
{
    if (last_message.stream && last_message.sender == getpid())
        __cxa_atexit(queue_last_message, NULL, NULL);
}

void end_command_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

const char *library_path(Arena *arena, const char *name, const char *symbol)
{
    (void)symbol;
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    const struct link_map *map;
    if (!library)
        return NULL;
    const char *path =
        dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? file_real_path(arena, map->l_name) : NULL;
    dlclose(library);
    return path;
}

/* A memfd needs no writable folder. It is passed by path, since a program may close the descriptors
 * that it inherits. */
const char *scratch_share(Arena *arena, const Text *contents, Error *error)
{
    int descriptor = memfd_create("clreport", MFD_CLOEXEC);
    const char *path = arena_printf(arena, "/proc/%ld/fd/%d", (long)getpid(), descriptor);
    struct stat status;
    if (descriptor >= 0 && file_write_all(descriptor, contents->data, contents->length)) {
        /* /proc may be missing, or belong to another PID namespace. */
        if (fstat(descriptor, &status) == 0 &&
            file_identity(path) == hash_number(status.st_dev, status.st_ino))
            return path;
        errno = ENOENT;
    }
    error_set(error, (Place){0}, "through /proc: %s", strerror(errno));
    return NULL;
}

void scratch_unshare(Arena *arena, const char *path)
{
    (void)arena;
    (void)path; /* the memfd is freed when this process exits */
}

uint32_t system_usable_cpus(void)
{
    cpu_set_t allowed;
    return (uint32_t)(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                          : get_nprocs());
}

AclCopy copy_acl(const char *path, int descriptor)
{
    static const char name[] = "system.posix_acl_access";
    char acl[4096]; /* a longer list counts as not copied */
    ssize_t size = getxattr(path, name, acl, sizeof acl);
    if (size < 0 && (errno == ENODATA || errno == ENOTSUP)) {
        /* A new file inherits the default list of its folder. */
        fremovexattr(descriptor, name);
        return ACL_ABSENT;
    }
    return size >= 0 && fsetxattr(descriptor, name, acl, (size_t)size, 0) == 0 ? ACL_COPIED
                                                                               : ACL_NOT_COPIED;
}
