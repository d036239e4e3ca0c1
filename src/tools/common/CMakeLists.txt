# What tenure-lab and tenure-stress share. They are built on GLib, which the VM itself does not use.

find_package(PkgConfig)
require_file(PKG_CONFIG_FOUND pkgconf)
pkg_check_modules(GLIB QUIET IMPORTED_TARGET GLOBAL glib-2.0>=2.74)
require_file(GLIB_FOUND libglib2.0-dev)

add_library(tools-common STATIC child.c duration.c progress.c shell.c tool.c)
target_link_libraries(tools-common PUBLIC PkgConfig::GLIB m)
