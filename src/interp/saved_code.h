/* saved_code.h: register form in the boot snapshot, as the translator left it. It is run, linked and counted in place.
 * Whatever the translator reads besides the class file must be checked here, or bound when the code is taken. */
#ifndef TENURE_INTERP_SAVED_CODE_H
#define TENURE_INTERP_SAVED_CODE_H
#include "interp/code.h"

/* Every Bytecode in the snapshot begins one of these. */
typedef struct {
    Bytecode bytecode;
    MetaAddress code;                  /* 0 if the method was not translated */
    MetaAddress dead_maps;             /* which the code gets only with -XX:+ProfileDeadSlots */
    bool has_intrinsic, has_finalizer; /* as the translation assumed */
    bool names_metadata;               /* its class's mirror, or a primitive array's class */
} SavedBytecode;

static inline size_t code_bytes(const Code *code)
{
    return sizeof(Code) + code->length * sizeof(Unit);
}

/* Whether the flags let the translator give what a snapshot holds. */
bool saved_code_suits_flags(void);

/* For the Code itself, for what is only read, and for what is seldom read. */
typedef struct {
    Arena *written, *constant, *rare;
} SavedCodeArenas;

/* Translates the body afresh. */
MAY_GC THROWS bool saved_code_write(Thread *t, const MethodBody *body, SavedBytecode *saved, SavedCodeArenas arenas);

/* Gives the body the snapshot's code for it. NULL if there is none that suits, or another body has taken it. */
MAY_GC Code *saved_code_take(Thread *t, MethodBody *body, bool has_intrinsic);
#endif
