/* define.h: turns bytes into a class that every thread can see (JVMS 5.3.5). */
#ifndef TENURE_LINKER_DEFINE_H
#define TENURE_LINKER_DEFINE_H
#include "object/class.h"
#include "object/handle.h"

typedef struct {
    Loader *loader;
    const Symbol *name; /* NULL takes the file's. A hidden class is named after this, whatever its file says */
    Bytes bytes;
    const ClassFile *parsed; /* from the snapshot; if it is not NULL, the bytes may be missing */
    Bytes basis;             /* if an agent has changed the bytes: see object/revision.h */
    const char *source;      /* for the log; may be NULL */
    Handle protection_domain, class_data;
    Class *nest_host;  /* of a hidden class that joins a nest */
    bool is_in_image;  /* the bytes are those of lib/modules */
    bool is_boot_load; /* another thread may define the same class first; that one is then the result */
    bool is_hidden;
    bool is_weak; /* hidden, and unloaded once unreachable even if its loader lives */
    bool honours_annotations;
} Definition;

/* The caller must put a weak class's mirror in a handle before it can reach a safepoint. */
MAY_GC THROWS Class *class_define(Thread *t, const Definition *definition);

/* NULL until an agent wants to see class files. It may replace the bytes with ones in `scratch`, and throws nothing. */
extern MAY_GC void (*class_load_hook)(Thread *t, Definition *definition, Arena *scratch);

/* Copies and parses the file of a new version of a class. */
MAY_GC THROWS const ClassFile *class_parse_revision(Thread *t, const Class *cls, Bytes bytes, Arena *arena);

/* Enters the monitor of a loader that is not parallel capable, and says whether it did. */
MAY_GC bool loader_lock_if_serial(Thread *t, Loader *loader);

/* While true, classes get no mirror: bootstrap.c makes them once the collector could understand them. */
extern bool mirrors_are_deferred;
#endif
