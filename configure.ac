AC_PREREQ([2.69])
AC_INIT([clreport], [0.2.0])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_AUX_DIR([.autotools])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB

PKG_CHECK_MODULES([CJSON], [libcjson >= 1.7.13])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# The loader is opened at run time, so only the headers are needed here.
AC_CHECK_HEADER([CL/cl_icd.h], [],
    [AC_MSG_ERROR([the OpenCL headers are missing (Debian: opencl-c-headers)])],
    [#define CL_TARGET_OPENCL_VERSION 300])
AC_SEARCH_LIBS([dlopen], [dl])

AC_ARG_ENABLE([strict],
    [AS_HELP_STRING([--enable-strict], [more warnings, and all of them errors])])
AS_IF([test "$enable_strict" = yes],
    [STRICT_CFLAGS="-Werror -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
-Wmissing-prototypes -Wvla -Wundef"])
AC_SUBST([STRICT_CFLAGS])

# Not through CFLAGS, which would reach the drivers too: other programs load those.
AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers], [build the program with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
    [SANITIZER_CFLAGS="-DSANITIZED -fsanitize=address,undefined -fno-sanitize-recover=all \
-fno-omit-frame-pointer"])
AC_SUBST([SANITIZER_CFLAGS])
AM_CONDITIONAL([SANITIZED], [test "$enable_sanitizers" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
