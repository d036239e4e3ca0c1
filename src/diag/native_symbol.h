/* native_symbol.h: names the C function at an address, for crash reports and profiles. Allocates nothing; not
 * thread-safe. */
#ifndef TENURE_DIAG_NATIVE_SYMBOL_H
#define TENURE_DIAG_NATIVE_SYMBOL_H
#include "base/defs.h"

typedef struct {
    const char *function; /* NULL if unknown */
    const char *library;
    size_t library_offset; /* what addr2line takes */
} NativeSymbol;

NativeSymbol native_symbol_at(uintptr_t pc);
#endif
