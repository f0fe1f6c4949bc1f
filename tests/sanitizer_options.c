/* Linked into the program when it is built with sanitizers. */
#include <stdbool.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names. */
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
int __lsan_is_turned_off(void);

/* A driver's crash must arrive as its signal, and a finding must not look like exit code 1. */
const char *__asan_default_options(void)
{
    return "handle_segv=0:handle_abort=0:handle_sigbus=0:alloc_dealloc_mismatch=0:exitcode=99";
}

const char *__ubsan_default_options(void)
{
    return "print_stacktrace=1:exitcode=99";
}

static bool is_child;

/* glibc gives a constructor the arguments of main. */
__attribute__((constructor)) static void notice_role(int count, char **arguments)
{
    is_child = count == 2 && strstr(arguments[1], "--child=");
}

/* Drivers leak, and they live in the children. */
int __lsan_is_turned_off(void)
{
    return is_child;
}
/* NOLINTEND(bugprone-reserved-identifier) */
