/* boot_path.h: what the boot loader can see. A package of one of its named modules is sought in that module's patches
 * and then in lib/modules; any other package is sought on the boot class path alone. Thread-safe. */
#ifndef TENURE_LINKER_BOOT_PATH_H
#define TENURE_LINKER_BOOT_PATH_H
#include "linker/define.h"

/* Opens lib/modules, --patch-module and -Xbootclasspath/a. */
void boot_path_open(const char *java_home);

/* The mapping of lib/modules. */
Bytes boot_path_image_bytes(void);

/* NULL with nothing pending if there is no such class. */
MAY_GC THROWS Class *boot_path_load(Thread *t, const Symbol *name);

/* If the bytes are those of its loader's class in lib/modules, says so, and finds any parsed form. */
bool boot_path_find_original(Definition *definition);

/* See image_release. */
void boot_path_release(Bytes bytes);
#endif
