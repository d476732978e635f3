find_package(PkgConfig REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0>=2.66)
# A call that Debian 11's GLib lacks draws a warning.
target_compile_definitions(PkgConfig::glib INTERFACE GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_66
                           GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_66)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
find_library(CSV_LIBRARY csv REQUIRED)
# Before glibc 2.34 this was not part of the C library.
link_libraries(pthread)
