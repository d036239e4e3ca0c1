/* jni_downcall.c: calls a native method's C function, as its NativePlan says. */
#include "base/flags.h"
#include "classfile/syntax.h"
#include "interp/frame.h"
#include "native/jni_binding.h"
#include "native/jni_check.h"
#include "native/jni_table.h"
#include "runtime/native_plan.h"

/* Comes back in rax and xmm0. */
typedef struct {
    uint64_t integer;
    double floating;
} Returned;

typedef struct {
    uint64_t words[MAX_ARGUMENT_SLOTS];
} AllWords;

#define INTEGER_TYPES JNIEnv *, Ref *, uint64_t, uint64_t, uint64_t, uint64_t
#define REGISTER_TYPES INTEGER_TYPES, double, double, double, double, double, double, double, double
#define REGISTER_VALUES(t, self, words)                                                                       \
    env_of_thread(t), self, (words)[0].bits, (words)[1].bits, (words)[2].bits, (words)[3].bits, (words)[4].d, \
        (words)[5].d, (words)[6].d, (words)[7].d, (words)[8].d, (words)[9].d, (words)[10].d, (words)[11].d

void binding_set(Method *method, void *function)
{
    atomic_store_pointer(&native_plan(method)->function, function);
}

/* Steps to the next slot by a branch, never by arithmetic, so that loading an argument need not wait for the plan. */
static ALWAYS_INLINE void skip_slot_if(bool condition, const Slot **slot)
{
    if (condition) {
        --*slot;
        __asm__ volatile("" : "+r"(*slot));
    }
}

/* A reference is passed as the address of its slot, which the collector keeps up to date. */
static ALWAYS_INLINE uint64_t next_word(BasicType type, const Slot **cursor)
{
    const Slot *slot = (*cursor)--;
    if (type == TYPE_REFERENCE)
        return slot->ref ? (uintptr_t)slot : 0;
    skip_slot_if(type == TYPE_LONG || type == TYPE_DOUBLE, cursor);
    return slot->bits;
}

/* These two start at the first parameter's slot, and leave the thread SAFE. */
MAY_GC static ALWAYS_INLINE Returned call_simply(Thread *t, const NativePlan *plan, void *function, Ref *self,
                                                 const Slot *slot)
{
    uint64_t words[INTEGER_WORDS] = {};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < INTEGER_WORDS; i++) {
        if (i == plan->move_count)
            break;
        words[i] = next_word(plan->moves[i].type, &slot);
    }
    thread_enter_safe(t);
    return ((Returned (*)(INTEGER_TYPES))function)(env_of_thread(t), self, words[0], words[1], words[2], words[3]);
}

MAY_GC static Returned call_with_words(Thread *t, const NativePlan *plan, void *function, Ref *self, const Slot *slot)
{
    Slot words[REGISTER_WORDS + MAX_ARGUMENT_SLOTS];
    __asm__("" : "=m"(words)); /* unused words may hold anything */
    for (uint32_t i = 0, count = plan->move_count; i < count; i++)
        words[plan->moves[i].word].bits = next_word(plan->moves[i].type, &slot);
    thread_enter_safe(t);
    const void *stack = words + REGISTER_WORDS;
    if (!plan->stack_words)
        return ((Returned (*)(REGISTER_TYPES))function)(REGISTER_VALUES(t, self, words));
    if (plan->stack_words <= FEW_STACK_WORDS)
        return ((Returned (*)(REGISTER_TYPES, FewWords))function)(REGISTER_VALUES(t, self, words),
                                                                  *(const FewWords *)stack);
    return ((Returned (*)(REGISTER_TYPES, AllWords))function)(REGISTER_VALUES(t, self, words),
                                                              *(const AllWords *)stack);
}

MAY_GC NOINLINE static Returned call_generally(Thread *t, const NativePlan *plan, void *function, Ref *self,
                                               const Slot *slot)
{
    Returned returned = call_with_words(t, plan, function, self, slot);
    if (UNLIKELY(flags.CheckJNICalls))
        jni_check_return(t, returned.integer);
    return returned;
}

static ALWAYS_INLINE Slot result_of(Thread *t, BasicType type, Returned returned)
{
    if (LIKELY(type == TYPE_INT || type == TYPE_LONG || type == TYPE_VOID))
        return (Slot){.bits = returned.integer};
    if (type == TYPE_FLOAT || type == TYPE_DOUBLE)
        return slot_of_double(returned.floating);
    return exception_pending(t) ? SLOT_VOID : jni_to_slot(type, returned.integer);
}

MAY_GC THROWS COLD static void *bind(Thread *t, Method *method)
{
    void *function = binding_search(t, method);
    if (function)
        binding_set(method, function);
    return function;
}

/* NULL if there is none. */
MAY_GC THROWS static ALWAYS_INLINE void *function_of(Thread *t, Method *method)
{
    const NativePlan *plan = meta_pointer(atomic_load_u32(&method->native_plan));
    void *function = LIKELY(plan) ? atomic_load_pointer(&plan->function) : nullptr;
    return LIKELY(function) ? function : bind(t, method);
}

static ALWAYS_INLINE Ref *receiver_or_class(const Method *method, Slot *first_argument)
{
    return method_is_static(method) ? method->holder->mirror : &first_argument->ref;
}

MAY_GC THROWS static ALWAYS_INLINE Slot come_back(Thread *t, const Method *method, Returned returned,
                                                  const LocalScope *scope)
{
    thread_leave_safe(t);
    Slot result = result_of(t, method->result_type, returned);
    local_scope_close(t, scope);
    return result;
}

MAY_GC THROWS Slot native_call_jni(Thread *t, Method *method, Arguments arguments)
{
    void *function = function_of(t, method);
    if (!function)
        return SLOT_VOID;
    const NativePlan *plan = meta_pointer(method->native_plan);
    LocalScope scope = local_scope_open(t);
    Ref *self = receiver_or_class(method, arguments.first);
    const Slot *slot = arguments.first;
    skip_slot_if(!method_is_static(method), &slot);
    Returned returned = LIKELY(plan->is_simple) ? call_simply(t, plan, function, self, slot)
                                                : call_generally(t, plan, function, self, slot);
    return come_back(t, method, returned, &scope);
}

#define PLACED_VALUES i0, i1, i2, i3, f0, f1, f2, f3, f4, f5, f6, f7

MAY_GC THROWS static
    ALWAYS_INLINE Slot call_placed(Thread *t, Method *method, NATIVE_REGISTER_PARAMETERS, const FewWords *stack)
{
    void *function = function_of(t, method);
    if (!function)
        return SLOT_VOID;
    LocalScope scope = local_scope_open(t);
    Ref *self = receiver_or_class(method, frame_slot(t->anchor.frame, 0));
    thread_enter_safe(t);
    Returned returned =
        stack ? ((Returned (*)(REGISTER_TYPES, FewWords))function)(env_of_thread(t), self, PLACED_VALUES, *stack)
              : ((Returned (*)(REGISTER_TYPES))function)(env_of_thread(t), self, PLACED_VALUES);
    return come_back(t, method, returned, &scope);
}

MAY_GC THROWS Slot native_call_placed(Thread *t, Method *method, NATIVE_REGISTER_PARAMETERS)
{
    return call_placed(t, method, PLACED_VALUES, nullptr);
}

MAY_GC THROWS Slot native_call_placed_with_stack(Thread *t, Method *method, NATIVE_REGISTER_PARAMETERS, FewWords stack)
{
    return call_placed(t, method, PLACED_VALUES, &stack);
}
