/* Linked into the program when it is built with sanitizers. */
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names. */
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
int __lsan_is_turned_off(void);

static pid_t first_process;

__attribute__((constructor)) static void remember_first_process(void)
{
    first_process = getpid();
}

/* A driver's crash must arrive as its signal, and a finding must not look like exit code 1. */
const char *__asan_default_options(void)
{
    return "handle_segv=0:handle_abort=0:handle_sigbus=0:alloc_dealloc_mismatch=0:exitcode=99";
}

const char *__ubsan_default_options(void)
{
    return "print_stacktrace=1:exitcode=99";
}

/* Drivers leak, and they live in the workers. */
int __lsan_is_turned_off(void)
{
    return getpid() != first_process;
}
/* NOLINTEND(bugprone-reserved-identifier) */
