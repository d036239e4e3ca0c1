/* jni_downcall.c: calls a native method's C function.
 * The System V ABI fills six integer and eight floating registers independently, and passes the remaining arguments in
 * order on the stack, a word each, which the caller pops. So one C signature, with all those registers and a struct of
 * words, calls any function: a Plan says which word each argument goes in. */
#include "classfile/syntax.h"
#include "native/jni_binding.h"
#include "native/jni_table.h"
#include "object/domain.h"

enum {
    INTEGER_REGISTERS = 4, /* after the JNIEnv and the receiver or class */
    FLOATING_REGISTERS = 8,
    REGISTERS = INTEGER_REGISTERS + FLOATING_REGISTERS,
    FEW_STACK_WORDS = 8,
};

typedef struct {
    uint16_t word; /* integer registers, floating registers, then the stack */
    uint8_t type;  /* BasicType */
} Move;

typedef struct {
    void *function; /* NULL until bound */
    bool is_simple; /* every argument goes in an integer register */
    uint8_t move_count, stack_words;
    Move moves[];
} Plan;

/* Comes back in rax and xmm0. */
typedef struct {
    uint64_t integer;
    double floating;
} Returned;

typedef struct {
    uint64_t words[FEW_STACK_WORDS];
} FewWords;

typedef struct {
    uint64_t words[MAX_ARGUMENT_SLOTS];
} AllWords;

#define INTEGER_TYPES JNIEnv *, Ref *, uint64_t, uint64_t, uint64_t, uint64_t
#define REGISTER_TYPES INTEGER_TYPES, double, double, double, double, double, double, double, double
#define REGISTER_VALUES(t, self, words)                                                                       \
    env_of_thread(t), self, (words)[0].bits, (words)[1].bits, (words)[2].bits, (words)[3].bits, (words)[4].d, \
        (words)[5].d, (words)[6].d, (words)[7].d, (words)[8].d, (words)[9].d, (words)[10].d, (words)[11].d

static Plan *make_plan(const Method *method)
{
    const char *descriptor = method->descriptor->chars;
    uint32_t count = descriptor_parameter_count(descriptor);
    Plan *plan = arena_alloc(&method->holder->domain->arena, sizeof(Plan) + count * sizeof(Move));
    uint16_t integers = 0, floats = 0;
    for (const char *parameter = descriptor + 1; *parameter != ')'; parameter = descriptor_skip(parameter)) {
        BasicType type = descriptor_type(parameter);
        bool is_floating = type == TYPE_FLOAT || type == TYPE_DOUBLE;
        uint16_t word;
        if (is_floating && floats < FLOATING_REGISTERS)
            word = INTEGER_REGISTERS + floats++;
        else if (!is_floating && integers < INTEGER_REGISTERS)
            word = integers++;
        else
            word = REGISTERS + plan->stack_words++;
        plan->moves[plan->move_count++] = (Move){word, type};
    }
    plan->is_simple = integers == count;
    return plan;
}

void binding_set(Method *method, void *function)
{
    if (!atomic_load_pointer(&method->native_binding))
        atomic_cas_pointer(&method->native_binding, NULL, make_plan(method));
    atomic_store_pointer(&((Plan *)method->native_binding)->function, function);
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
MAY_GC static ALWAYS_INLINE Returned call_simply(Thread *t, const Plan *plan, void *function, Ref *self,
                                                 const Slot *slot)
{
    uint64_t words[INTEGER_REGISTERS] = {0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < INTEGER_REGISTERS; i++) {
        if (i == plan->move_count)
            break;
        words[i] = next_word(plan->moves[i].type, &slot);
    }
    thread_enter_safe(t);
    return ((Returned(*)(INTEGER_TYPES))function)(env_of_thread(t), self, words[0], words[1], words[2], words[3]);
}

MAY_GC NOINLINE static Returned call_generally(Thread *t, const Plan *plan, void *function, Ref *self, const Slot *slot)
{
    Slot words[REGISTERS + MAX_ARGUMENT_SLOTS];
    __asm__("" : "=m"(words)); /* unused words may hold anything */
    for (uint32_t i = 0, count = plan->move_count; i < count; i++)
        words[plan->moves[i].word].bits = next_word(plan->moves[i].type, &slot);
    thread_enter_safe(t);
    const void *stack = words + REGISTERS;
    if (!plan->stack_words)
        return ((Returned(*)(REGISTER_TYPES))function)(REGISTER_VALUES(t, self, words));
    if (plan->stack_words <= FEW_STACK_WORDS)
        return ((Returned(*)(REGISTER_TYPES, FewWords))function)(REGISTER_VALUES(t, self, words),
                                                                 *(const FewWords *)stack);
    return ((Returned(*)(REGISTER_TYPES, AllWords))function)(REGISTER_VALUES(t, self, words), *(const AllWords *)stack);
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

MAY_GC THROWS Slot native_call_jni(Thread *t, Method *method, Arguments arguments)
{
    const Plan *plan = atomic_load_pointer(&method->native_binding);
    void *function = LIKELY(plan) ? atomic_load_pointer(&plan->function) : NULL;
    if (UNLIKELY(!function)) {
        function = bind(t, method);
        if (!function)
            return SLOT_VOID;
        plan = method->native_binding;
    }
    LocalScope scope = local_scope_open(t);
    Ref *self = method_is_static(method) ? method->holder->mirror : argument_handle(arguments, 0).place;
    const Slot *slot = arguments.first;
    skip_slot_if(!method_is_static(method), &slot);
    Returned returned = LIKELY(plan->is_simple) ? call_simply(t, plan, function, self, slot)
                                                : call_generally(t, plan, function, self, slot);
    thread_leave_safe(t);
    Slot result = result_of(t, method->result_type, returned);
    local_scope_close(t, &scope);
    return result;
}
