/* class_source.h: where the boot loader's bytes come from: lib/modules, folders and jars. Thread-safe. */
#ifndef TENURE_CLASSFILE_CLASS_SOURCE_H
#define TENURE_CLASSFILE_CLASS_SOURCE_H
#include "classfile/class_file.h"

typedef struct Image Image;

/* Maps a lib/modules file. NULL appends the reason to `problem`. */
Image *image_open(const char *path, Text *problem);
void image_close(Image *image);

/* The whole file. */
Bytes image_bytes(const Image *image);

/* The bytes of /module/name.class: in place in the mapping, or in `arena` if compressed. `data` is NULL if absent. */
Bytes image_find_class(const Image *image, const char *module, const char *name, Arena *arena);

/* Unmaps the pages that reading these bytes brought in, if they lie in the image. They can still be read. */
void image_release(const Image *image, Bytes bytes);

/* A folder or a jar, from -Xbootclasspath/a or --patch-module. */
typedef struct ClassSource ClassSource;

/* NULL if the path is neither. */
ClassSource *class_source_open(const char *path);
void class_source_close(ClassSource *source);
const char *class_source_path(const ClassSource *source);
Bytes class_source_find_class(ClassSource *source, const char *name, Arena *arena);
#endif
