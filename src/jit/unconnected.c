/* unconnected.c: lets the VM link until the compilation policy defines these. */
#include "runtime/compiler.h"

#define UNUSED __attribute__((unused))

__attribute__((weak)) void compiler_note_count(Thread *t UNUSED, Code *code UNUSED, Unit *counter UNUSED)
{
}

__attribute__((weak)) bool compiler_note_hot(Thread *t UNUSED, CompiledMethod *method UNUSED)
{
    fatal("there is no compiled code");
}

__attribute__((weak)) void compiler_note_trap(CompiledMethod *method UNUSED, const CompiledSite *site UNUSED)
{
    fatal("there is no compiled code");
}
