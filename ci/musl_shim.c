/* All that Debian's ocl-icd wants of glibc and musl lacks, so that ci/ports can test with the real
 * loader. */
#include <stdarg.h>
#include <stdio.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __sprintf_chk(char *buffer, int strictness, size_t size, const char *pattern, ...)
{
    (void)strictness, (void)size;
    va_list arguments;
    va_start(arguments, pattern);
    int length = vsprintf(buffer, pattern, arguments);
    va_end(arguments);
    return length;
}
