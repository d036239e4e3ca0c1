/* native_plan.c: see native_plan.h. */
#include "runtime/native_plan.h"
#include "base/atomics.h"
#include "base/flags.h"
#include "object/class.h"
#include "object/domain.h"

static NativePlan *make_plan(const Method *method)
{
    const char *descriptor = method->descriptor->chars;
    uint32_t count = descriptor_parameter_count(descriptor);
    NativePlan *plan = arena_alloc(&method->holder->domain->arena, sizeof(NativePlan) + count * sizeof(NativeMove));
    uint16_t integers = 0, floats = 0;
    for (const char *parameter = descriptor + 1; *parameter != ')'; parameter = descriptor_skip(parameter)) {
        BasicType type = descriptor_type(parameter);
        bool is_floating = type == TYPE_FLOAT || type == TYPE_DOUBLE;
        uint16_t word;
        if (is_floating && floats < FLOATING_WORDS)
            word = INTEGER_WORDS + floats++;
        else if (!is_floating && integers < INTEGER_WORDS)
            word = integers++;
        else
            word = REGISTER_WORDS + plan->stack_words++;
        plan->moves[plan->move_count++] = (NativeMove){word, type};
    }
    plan->is_simple = integers == count && !flags.CheckJNICalls; /* only the general call checks the return */
    return plan;
}

NativePlan *native_plan(Method *method)
{
    if (!atomic_load_u32(&method->native_plan))
        atomic_cas_u32(&method->native_plan, 0, meta_address(make_plan(method)));
    return meta_pointer(method->native_plan);
}
