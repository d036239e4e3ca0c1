/* jar.h: reads entries of a ZIP file. Immutable once open, and so thread-safe. The file is read rather than mapped,
 * so that overwriting it cannot crash the VM. */
#ifndef TENURE_CLASSFILE_JAR_H
#define TENURE_CLASSFILE_JAR_H
#include "classfile/class_file.h"

typedef struct Jar Jar;

/* NULL if the file has no sound central directory. The descriptor stays the caller's, and must stay open. */
Jar *jar_open(int descriptor, uint64_t size_bytes);

/* `data` is NULL if the entry is absent or damaged. */
Bytes jar_read(const Jar *jar, const char *name, Arena *arena);
void jar_close(Jar *jar);

/* Exactly `length` bytes of a file, in a block that the caller frees, or NULL. */
void *file_read_block(int descriptor, uint64_t offset, uint64_t length);
#endif
