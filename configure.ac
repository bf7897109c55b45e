AC_PREREQ([2.69])
AC_INIT([cudaenv], [0.2.0])
m4_syscmd([build-aux/list-sources])dnl
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_CANONICAL_HOST
AM_CONDITIONAL([WINDOWS], [test "$host_os" = mingw32])
AC_ARG_VAR([LAZY_LIBRARIES], [the libraries to load at their first call, where the linker is not given them])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([READELF], [readelf], [readelf])

# The oldest are those of RHEL 8. docs/installing.md lists them.
PKG_CHECK_MODULES([LIBRARIES], [libcurl >= 7.61 libarchive >= 3.3.3 libcrypto >= 1.1.1 sqlite3 >= 3.26 dnl
	jansson >= 2.11 liblzma >= 5.2.4 yaml-0.1 >= 0.1.7 zlib >= 1.2.11])
PKG_CHECK_MODULES([ISAL], [libisal >= 2.26],
	[AC_DEFINE([HAVE_ISAL]) LIBRARIES_CFLAGS="$LIBRARIES_CFLAGS $ISAL_CFLAGS" LIBRARIES_LIBS="$LIBRARIES_LIBS $ISAL_LIBS"],
	[AC_MSG_WARN([no ISA-L: wheels will be unpacked by zlib, more slowly])])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
saved_LIBS=$LIBS
AC_SEARCH_LIBS([dlopen], [dl])
AC_SUBST([DL_LIBS], [$LIBS])
LIBS=$saved_LIBS

# Loading libc would be a third of the shim's time. Sanitizers, and systems with no libc.a, do without.
AC_CACHE_CHECK([whether cudaenv-shim can be static], [cudaenv_cv_static_shim], [
	saved_LDFLAGS=$LDFLAGS
	LDFLAGS="$LDFLAGS -static"
	AC_LINK_IFELSE([AC_LANG_PROGRAM], [cudaenv_cv_static_shim=yes], [cudaenv_cv_static_shim=no])
	LDFLAGS=$saved_LDFLAGS])
AS_IF([test "$cudaenv_cv_static_shim" = yes], [AC_SUBST([SHIM_LDFLAGS], ["-static -Wl,--gc-sections"])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
