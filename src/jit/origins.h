/* origins.h: tells the profiler which inlined method each stretch of machine code came from. Sites say that only
 * where a frame may stop, and a small inlined method has none. Without -XX:CPUProfile nothing has an origin. */
#ifndef TENURE_JIT_ORIGINS_H
#define TENURE_JIT_ORIGINS_H
#include "jit/x86_assembler.h"
#include "runtime/compiled.h"

typedef struct Origin {
    const struct Origin *caller; /* NULL for the compiled method itself */
    MetaAddress entry;           /* of the Code */
} Origin;

/* NULL unless the profiler is on. */
const Origin *origin_new(Arena *arena, const Origin *caller, const Code *code);

/* What is written from now on has this origin. NULL leaves it as it was. */
void origins_note(Assembler *a, const Origin *origin);

/* The table ends the method's block. */
uint32_t origins_table_bytes(const Assembler *a);
void origins_copy_out(const Assembler *a, CompiledMethod *method);

/* The entries of the methods that are inlined at `pc`, innermost first, and then 0. */
const MetaAddress *origins_at(const CompiledMethod *method, uintptr_t pc);
#endif
