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
    uint8_t slot;
    bool is_reference;
} Move;

typedef struct {
    void *function; /* NULL until bound */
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

#define REGISTER_TYPES                                                                                               \
    JNIEnv *, Ref *, uint64_t, uint64_t, uint64_t, uint64_t, double, double, double, double, double, double, double, \
        double
#define REGISTER_VALUES(t, self, words)                                                                       \
    env_of_thread(t), self, (words)[0].bits, (words)[1].bits, (words)[2].bits, (words)[3].bits, (words)[4].d, \
        (words)[5].d, (words)[6].d, (words)[7].d, (words)[8].d, (words)[9].d, (words)[10].d, (words)[11].d

static Plan *make_plan(const Method *method)
{
    const char *descriptor = method->descriptor->chars;
    Plan *plan = arena_alloc(&method->holder->domain->arena,
                             sizeof(Plan) + descriptor_parameter_count(descriptor) * sizeof(Move));
    uint8_t slot = !method_is_static(method);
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
        plan->moves[plan->move_count++] = (Move){word, slot, type == TYPE_REFERENCE};
        slot += basic_type_info[type].slots;
    }
    return plan;
}

void binding_set(Method *method, void *function)
{
    if (!atomic_load_pointer(&method->native_binding))
        atomic_cas_pointer(&method->native_binding, NULL, make_plan(method));
    atomic_store_pointer(&((Plan *)method->native_binding)->function, function);
}

/* A reference is passed as the address of its slot, which the collector keeps up to date. */
static ALWAYS_INLINE void move_arguments(const Plan *plan, Arguments arguments, Slot *words)
{
    for (const Move *move = plan->moves; move != plan->moves + plan->move_count; move++) {
        Slot value = argument(arguments, move->slot);
        if (move->is_reference)
            value.bits = value.ref ? (uintptr_t)argument_handle(arguments, move->slot).place : 0;
        words[move->word] = value;
    }
}

/* These two leave the thread SAFE. */
MAY_GC static ALWAYS_INLINE Returned call_in_registers(Thread *t, const Plan *plan, void *function, Ref *self,
                                                       Arguments arguments)
{
    Slot words[REGISTERS];
    __asm__("" : "=m"(words)); /* unused registers may hold anything */
    move_arguments(plan, arguments, words);
    thread_enter_safe(t);
    return ((Returned(*)(REGISTER_TYPES))function)(REGISTER_VALUES(t, self, words));
}

MAY_GC NOINLINE static Returned call_with_stack(Thread *t, const Plan *plan, void *function, Ref *self,
                                                Arguments arguments)
{
    Slot words[REGISTERS + MAX_ARGUMENT_SLOTS];
    __asm__("" : "=m"(words));
    move_arguments(plan, arguments, words);
    thread_enter_safe(t);
    const void *stack = words + REGISTERS;
    if (plan->stack_words <= FEW_STACK_WORDS)
        return ((Returned(*)(REGISTER_TYPES, FewWords))function)(REGISTER_VALUES(t, self, words),
                                                                 *(const FewWords *)stack);
    return ((Returned(*)(REGISTER_TYPES, AllWords))function)(REGISTER_VALUES(t, self, words), *(const AllWords *)stack);
}

MAY_GC THROWS Slot native_call_jni(Thread *t, Method *method, Arguments arguments)
{
    const Plan *plan = atomic_load_pointer(&method->native_binding);
    void *function = plan ? atomic_load_pointer(&plan->function) : NULL;
    if (UNLIKELY(!function)) {
        function = binding_search(t, method);
        if (!function)
            return SLOT_VOID;
        binding_set(method, function);
        plan = method->native_binding;
    }
    LocalScope scope = local_scope_open(t);
    /* A copy of the class's root, since native code may delete it. */
    Ref class_root = *method->holder->mirror;
    Ref *self = method_is_static(method) ? handle_new(t, ref_decode_nonnull(class_root)).place
                                         : argument_handle(arguments, 0).place;
    Returned returned = LIKELY(!plan->stack_words) ? call_in_registers(t, plan, function, self, arguments)
                                                   : call_with_stack(t, plan, function, self, arguments);
    thread_leave_safe(t);
    BasicType type = method->result_type;
    Slot result = SLOT_VOID;
    if (type == TYPE_FLOAT || type == TYPE_DOUBLE)
        result = slot_of_double(returned.floating);
    else if (!exception_pending(t))
        result = jni_to_slot(type, returned.integer);
    local_scope_close(t, &scope);
    return result;
}
