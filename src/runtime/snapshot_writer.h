/* snapshot_writer.h: lays out a boot snapshot of the JDK classes that this process has loaded. */
#ifndef TENURE_RUNTIME_SNAPSHOT_WRITER_H
#define TENURE_RUNTIME_SNAPSHOT_WRITER_H
#include "linker/snapshot.h"
#include "object/object.h"

/* Fills in the SNAPSHOT_MAX_BYTES of zeros that begin with `header`. */
MAY_GC THROWS bool snapshot_write(Thread *t, SnapshotHeader *header);
#endif
