/* snapshot.h: the boot snapshot, a file of parsed JDK classes and their methods' register form that is used in place.
 * It holds only what parsing and translating would compute from lib/modules: no class in it is loaded, and no
 * instruction is linked. Its pointers are right at one address, where it is mapped privately and for ever. */
#ifndef TENURE_LINKER_SNAPSHOT_H
#define TENURE_LINKER_SNAPSHOT_H
#include "base/frozen_symbols.h"
#include "classfile/class_file.h"

#define SNAPSHOT_FOLDER "lib/server"
#define SNAPSHOT_NAME "boot.snapshot"

/* Just below the code cache, and far above the first metadata. */
enum { SNAPSHOT_MAX_BYTES = 64 << 20, SNAPSHOT_ADDRESS = (1 << 30) - SNAPSHOT_MAX_BYTES };

/* What a snapshot is tied to. It has no padding. */
typedef struct {
    char magic[16];
    uint8_t vm_build_id[32];
    char jdk_version[128];
    int64_t image_bytes, image_seconds, image_nanos; /* the size of lib/modules, and when it last changed */
} SnapshotKey;

typedef struct {
    const Symbol *name, *module;
    const ClassFile *file;
} SnapshotClass;

typedef struct {
    SnapshotKey key;
    size_t size_bytes;
    FrozenSymbols symbols;
    SnapshotClass *classes; /* in the order of snapshot_compare_classes */
    uint32_t class_count;
} SnapshotHeader;

/* Maps the home's snapshot if the options allow that and it can be used. No symbol has been made yet. */
void snapshot_open(const char *java_home, const char *jdk_version);

/* The parsed form of a class of lib/modules, or NULL. Thread-safe. */
const ClassFile *snapshot_find_class(const Symbol *module, const Symbol *name);

bool snapshot_holds(const void *pointer);

/* The rest is for making one. The key is the one that snapshot_open found for this VM and JDK. */
const SnapshotKey *snapshot_key(void);
int snapshot_compare_classes(const void *first, const void *second);

/* Maps the file, or zeros if `descriptor` is -1, at the snapshot's address. NULL if that is taken. */
SnapshotHeader *snapshot_map(int descriptor, size_t size_bytes);
#endif
