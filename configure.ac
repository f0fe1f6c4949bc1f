AC_PREREQ([2.69])
AC_INIT([clreport], [0.3.0])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_AUX_DIR([.autotools])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AC_PROG_CC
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

AC_ARG_WITH([os],
    [AS_HELP_STRING([--with-os=FAMILY], [the files in src/os: linux, posix, macos or windows])], [],
    [AS_CASE([$host_os], [linux*], [with_os=linux], [darwin*], [with_os=macos],
        [mingw*], [with_os=windows], [with_os=posix])])
AS_CASE([$with_os],
    [linux|posix|macos], [
        AC_SEARCH_LIBS([dlopen], [dl])
        AC_SEARCH_LIBS([iconv_open], [iconv])],
    [windows], [
        # A driver's compiler needs the stack that it has on Linux.
        LDFLAGS="-Wl,--stack,8388608 $LDFLAGS"],
    [AC_MSG_ERROR([--with-os takes linux, posix, macos or windows])])
AM_CONDITIONAL([OS_LINUX], [test "$with_os" = linux])
AM_CONDITIONAL([OS_POSIX], [test "$with_os" = posix])
AM_CONDITIONAL([OS_MACOS], [test "$with_os" = macos])
AM_CONDITIONAL([OS_WINDOWS], [test "$with_os" = windows])
AM_CONDITIONAL([HAS_ICD_FILES], [test "$with_os" = linux || test "$with_os" = posix])

# The BSDs and macOS show everything unless asked for POSIX. The others show only C11, and there a
# GNU function outside src/os does not compile.
AS_CASE([$host_os], [linux*|mingw*], [AC_DEFINE([_POSIX_C_SOURCE], [200809L])])
AS_CASE([$host_os],
    [mingw*], [AC_DEFINE([PRINTF_DIALECT], [gnu_printf])],
    [AC_DEFINE([PRINTF_DIALECT], [printf])])
AC_DEFINE([_FILE_OFFSET_BITS], [64])
AC_DEFINE([_TIME_BITS], [64])

AC_ARG_ENABLE([strict],
    [AS_HELP_STRING([--enable-strict], [more warnings, and all of them errors])])
# Whole constants are enumerators here, and clang objects to those beside a double.
AS_IF([test "$enable_strict" = yes],
    [STRICT_CFLAGS="-Werror -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
-Wmissing-prototypes -Wvla -Wundef -Wno-enum-float-conversion"])
AC_SUBST([STRICT_CFLAGS])

# Not through CFLAGS, which would reach the drivers too: other programs load those.
AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers], [build the program with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
    [SANITIZER_CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all \
-fno-omit-frame-pointer"
     AC_DEFINE([SANITIZED], [1])],
    [AC_DEFINE([SANITIZED], [0])])
AC_SUBST([SANITIZER_CFLAGS])
AM_CONDITIONAL([SANITIZED], [test "$enable_sanitizers" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
