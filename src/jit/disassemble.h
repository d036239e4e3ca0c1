/* disassemble.h: machine code as text, through Zydis 4, which is loaded on first use.
 * Locking: the caller holds LOCK_COMPILER. */
#ifndef TENURE_JIT_DISASSEMBLE_H
#define TENURE_JIT_DISASSEMBLE_H
#include "base/text.h"
#include "runtime/compiled.h"

/* Appends a line for each instruction, each after a line break; or one that says why it cannot. */
void disassemble(Text *text, const CompiledMethod *method);
#endif
