/* resolve.h: resolves constant pool entries (JVMS 5.4.3), with access checks and loader constraints. An entry gives
 * the same result, or the same LinkageError, each time. Nothing here initialises a class. */
#ifndef TENURE_LINKER_RESOLVE_H
#define TENURE_LINKER_RESOLVE_H
#include "base/atomics.h"
#include "classfile/bytecodes.h"
#include "object/method.h"

MAY_GC THROWS Class *resolve_class(Thread *t, ConstantPool *pool, uint32_t index);

/* The class of an entry that is already resolved, or NULL. */
Class *resolved_class(const ConstantPool *pool, uint32_t index);

/* Also makes the link-time checks of the instruction `opcode` in `user` (JVMS 6.5): static or not, and final. */
MAY_GC THROWS Field *resolve_field(Thread *t, const MethodBody *user, uint32_t index, Opcode opcode);

/* Likewise. For invokespecial the result is the selected method. A signature-polymorphic method resolves to its
 * PolymorphicKind Method if it has one, and otherwise to the declared method: see method_needs_call_link. */
MAY_GC THROWS Method *resolve_method(Thread *t, const MethodBody *user, uint32_t index, Opcode opcode);

/* Throws if the entry of a method handle's member names nothing, or a method that does not suit `kind`. The library
 * checks access. */
MAY_GC THROWS bool resolve_check_handle_member(Thread *t, ConstantPool *pool, uint32_t index, ReferenceKind kind);

/* A String, Class, MethodType, MethodHandle or dynamic constant: the root that holds it. A dynamic constant of a
 * primitive type is held boxed. */
MAY_GC THROWS Ref *resolve_constant(Thread *t, ConstantPool *pool, uint32_t index);

/* The look-ups of JVMS 5.4.3.2 to 5.4.3.4 alone, without checks. NULL if there is no such member. */
Field *class_lookup_field(const Class *cls, const Symbol *name, const Symbol *descriptor);
Method *class_lookup_method(const Class *cls, const Symbol *name, const Symbol *descriptor);

/* The method that a call of `resolved` runs on a `receiver` (JVMS 5.4.6). It collects only in order to throw: what
 * invokevirtual throws, or invokeinterface if `resolved` is an interface's, for a receiver that lacks the interface,
 * an abstract, conflicting or inaccessible method. Callers cache the answer: see interp/dispatch.h. */
MAY_GC THROWS Method *method_select(Thread *t, Method *resolved, Class *receiver);

/* What a word of ConstantPool.resolved points at. Acquires. */
static inline void *pool_word_load(const MetaAddress *word)
{
    return meta_pointer(atomic_load_u32(word));
}

/* The entry's word. The words are made on demand, since many classes are loaded and never run. */
MetaAddress *pool_word(ConstantPool *pool, uint32_t index);

/* The Field or the Method of an entry that is already resolved, or NULL. Nothing is checked or selected. */
static inline void *resolved_member(const ConstantPool *pool, uint32_t index)
{
    const MetaAddress *words = atomic_load_pointer(&pool->resolved);
    return words ? pool_word_load(&words[index]) : nullptr;
}
#endif
