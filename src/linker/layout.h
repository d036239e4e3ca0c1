/* layout.h: gives fields their offsets.
 * Fields go largest first, each aligned to its size, and fill the gaps that superclasses left; so no order of
 * declaration wastes space. A class's references lie together, but for one that may fill a gap. */
#ifndef TENURE_LINKER_LAYOUT_H
#define TENURE_LINKER_LAYOUT_H
#include "object/class.h"

/* Keeps @Contended fields apart by two cache lines, since x86 processors fetch lines in pairs. */
enum { CONTENDED_PADDING_BYTES = 128 };

/* Sets the instance fields' offsets, instance_bytes, gaps and ref_runs. Reads super, fields and the file's
 * vm_annotations. */
void layout_instance_fields(Class *cls, Arena *arena);

/* Sets the static fields' offsets, references first from `start`, and mirror_bytes and static_ref_count. */
void layout_static_fields(Class *cls, uint32_t start);
#endif
