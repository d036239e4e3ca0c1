/* bridge_offsets.h: what bridges.S knows of C's structures. steps_bridge.h checks it. */
#ifndef TENURE_INTERP_BRIDGE_OFFSETS_H
#define TENURE_INTERP_BRIDGE_OFFSETS_H

#define THREAD_INTERPRETER_SP 128
#define SAVED_REGISTER_BYTES 256
#endif
