/* build_call.c: finds what a call runs, from constants, the class hierarchy and the profile, and whether to inline it.
 */
#include "base/flags.h"
#include "interp/dispatch.h"
#include "interp/frame.h"
#include "jit/builder.h"
#include "jit/jni_stubs.h"
#include "linker/call_link.h"
#include "linker/resolve.h"
#include "object/known.h"
#include "object/revision.h"

enum { TRIVIAL_BYTES = 12, SMALL_BYTES = 35, MAX_FORCED_BYTES = 30000, MAX_DEPTH = 40 };

/* Sizes are bytes of bytecode. */
typedef struct {
    uint32_t hot_callee_bytes, total_bytes, depth;
} InlineBudget;

static const InlineBudget inline_budgets[] = {[BUDGET_QUICK] = {50, 400, 6}, [BUDGET_FULL] = {300, 1600, 12}};

/* Calls for each run of the compiled method, from which a site is hot, and below which it is cold. The sites in
 * busy loops share twice the full budget, of which those before the loops, which come first, take nothing. */
static const float hot_frequency = 0.25F, cold_frequency = 0.002F, busy_frequency = 50;

static bool is_busy(const Builder *b)
{
    return b->graph->budget == BUDGET_FULL && b->block->frequency >= busy_frequency;
}

static bool should_inline(const Builder *b, const Code *callee)
{
    const Method *method = callee->body->method;
    const Activation *activation = b->activation;
    if (!callee->body->bytecode || callee->intrinsic || (method->vm_annotations & VM_DONT_INLINE) || !flags.Inline ||
        activation->depth >= MAX_DEPTH ||
        (activation->stack_slots + callee->slot_count) * sizeof(Slot) > UNCHECKED_FRAME_BYTES / 2 ||
        compilation_is_excluded(method))
        return false;
    uint32_t size = callee->body->bytecode->length;
    uint32_t total = b->compilation->inlined_bytes - b->compilation->code->body->bytecode->length;
    if (method->vm_annotations & (VM_FORCE_INLINE | VM_COMPILED_LAMBDA_FORM))
        return total < MAX_FORCED_BYTES;
    uint32_t recursion = 0;
    uint32_t depth = 0;
    for (const Activation *outer = activation; outer; outer = outer->caller) {
        recursion += outer->code == callee;
        depth += !(outer->code->body->method->vm_annotations & (VM_FORCE_INLINE | VM_COMPILED_LAMBDA_FORM));
    }
    const InlineBudget *budget = &inline_budgets[b->graph->budget];
    float frequency = b->block->frequency;
    if (recursion > (b->graph->budget == BUDGET_FULL) || total > MAX_FORCED_BYTES)
        return false;
    if (size <= TRIVIAL_BYTES && frequency >= cold_frequency)
        return true;
    if (depth > budget->depth << (frequency >= hot_frequency) || frequency < cold_frequency)
        return size <= TRIVIAL_BYTES && callee->site_count <= 1;
    uint32_t total_bytes = budget->total_bytes << is_busy(b);
    total = is_busy(b) ? b->compilation->busy_bytes : total;
    if (size <= SMALL_BYTES)
        return total < total_bytes + budget->total_bytes;
    return size <= budget->hot_callee_bytes && frequency >= hot_frequency && total + size < total_bytes;
}

static Node *add_call(Builder *b, Node *entry, Operands arguments, Intrinsic intrinsic)
{
    Node *inputs[(size_t)arguments.count + 1];
    inputs[0] = entry;
    for (uint32_t i = 0; i < arguments.count; i++)
        inputs[i + 1] = arguments.nodes[i];
    Node *call =
        add_node(b, IR_CALL, step_result_type(b->activation->code, current_step(b)), arguments.count + 1, inputs);
    call->state = state_during_call(b);
    call->value = (intptr_t)intrinsic;
    build_catch_after(b, call);
    return call->type == IR_VOID ? nullptr : call;
}

static Node *add_cached_call(Builder *b, Node *entry, Operands arguments)
{
    add_guard(b, IS_NE, entry, int_constant(b, 0), TRAP_SLOW_CASE);
    return add_call(b, entry, arguments, nullptr);
}

MAY_GC static Node *call_handle_target(Builder *b, const Code *stub, Operands arguments);

/* Any receiver has been checked. */
MAY_GC static Node *call_code(Builder *b, const Code *callee, Operands arguments)
{
    const Method *method = callee->body->method;
    Node *result = nullptr;
    if (!b->block)
        return nullptr;
    if (method->polymorphic)
        return call_handle_target(b, callee, arguments);
    class_summary_add(&b->compilation->relied_on, method->holder);
    pool_keep(b->compilation->thread, callee->body->pool);
    if (!body_is_revised(callee->body) && build_intrinsic(b, method, arguments, &result))
        return result;
    if (should_inline(b, callee)) {
        b->compilation->busy_bytes += is_busy(b) ? callee->body->bytecode->length : 0;
        return build_inline(b, callee, arguments);
    }
    jni_stub_install(method->body->code);
    Edge *results = nullptr;
    if (callee->intrinsic && !body_is_revised(callee->body) && b->block->frequency >= hot_frequency)
        build_shortcut(b, method, arguments, &results);
    leave_with(b, &results, add_call(b, int_constant(b, (int32_t)code_entry(callee)), arguments, callee->intrinsic));
    return join_values(b, results);
}

typedef struct {
    Method *resolved;
    Class *named;         /* the receiver is an instance of this, unless it is an interface */
    MetaAddress selector; /* 0 if the vtable index selects */
} Selection;

static const Code *selected_code(Selection selection, const Class *receiver)
{
    if (!selection.selector && !class_is_subtype(receiver, selection.resolved->holder))
        return nullptr; /* on a path that cannot be taken */
    MetaAddress entry = selection.selector ? dispatch_find_interface(receiver, selection.selector)
                                           : receiver->virtual_cache[selection.resolved->vtable_index];
    return entry ? code_at_entry(entry) : nullptr;
}

static const Code *assume_unique_target(Builder *b, Selection selection, const Node *receiver)
{
    if (selection.selector)
        return nullptr;
    Class *context =
        receiver->cls && class_is_subtype(receiver->cls, selection.named) ? receiver->cls : selection.named;
    Method *target = hierarchy_unique_target(context, selection.resolved);
    if (!target || !target->body->code)
        return nullptr;
    VECTOR_PUSH(&b->compilation->assumptions, (Assumption){context, selection.resolved, target});
    class_constant(b, context);
    class_constant(b, target->holder);
    return target->body->code;
}

static Node *load_cached_entry(Builder *b, Selection selection, Node *receiver_class)
{
    if (!selection.selector) {
        size_t offset = offsetof(Class, virtual_cache) + selection.resolved->vtable_index * sizeof(MetaAddress);
        return add_metadata_load(b, PLACE_METADATA, TYPE_INT, receiver_class, offset);
    }
    Node *entry = add_node(b, IR_FIND_INTERFACE, IR_I32, INPUTS(receiver_class));
    entry->value = selection.selector;
    return entry;
}

/* Where many classes come and the profiled ones all inherit one small method, most others will too. */
static const Code *shared_callee(const Builder *b, Selection selection, const ReceiverProfile *profile)
{
    const Code *shared = nullptr;
    for (uint32_t i = 0; i < PROFILED_CLASSES; i++) {
        const Code *callee =
            profile->classes[i] ? selected_code(selection, meta_pointer(profile->classes[i])) : nullptr;
        if (!callee || (shared && callee != shared))
            return nullptr;
        shared = callee;
    }
    return profile->other_count && should_inline(b, shared) && shared->body->bytecode->length <= SMALL_BYTES ? shared
                                                                                                             : nullptr;
}

MAY_GC static Node *call_expecting(Builder *b, const Code *callee, Node *entry, Operands arguments)
{
    Edge *results = nullptr;
    class_constant(b, callee->body->method->holder);
    IrBlock *other = add_branch(b, IS_EQ, entry, int_constant(b, (int32_t)code_entry(callee)), 0.8F);
    leave_with(b, &results, call_code(b, callee, arguments));
    continue_in(b, other);
    if (b->block && !b->compilation->failure)
        leave_with(b, &results, add_cached_call(b, entry, arguments));
    return join_values(b, results);
}

/* While a callee is walked behind a test of the receiver's class, the builder knows that class. */
MAY_GC static Node *call_as_instance(Builder *b, Class *cls, const Code *callee, Operands arguments)
{
    Node *receiver = arguments.nodes[0];
    Node outside = *receiver;
    receiver->cls = cls;
    receiver->is_exact = true;
    Node *result = call_code(b, callee, arguments);
    receiver->cls = outside.cls;
    receiver->is_exact = outside.is_exact;
    return result;
}

MAY_GC static Node *call_by_profile(Builder *b, Selection selection, Operands arguments)
{
    ReceiverProfile profile = current_profile(b);
    Node *receiver_class = class_of(b, arguments.nodes[0]);
    const Code *shared = shared_callee(b, selection, &profile);
    if (shared)
        return call_expecting(b, shared, load_cached_entry(b, selection, receiver_class), arguments);
    Class *classes[PROFILED_CLASSES];
    const Code *callees[PROFILED_CLASSES];
    float counts[PROFILED_CLASSES];
    float remaining = (float)profile.other_count + (float)profile.counts[0] + (float)profile.counts[1];
    bool is_complete = !profile.other_count;
    uint32_t tested = 0;
    for (uint32_t i = 0; i < PROFILED_CLASSES; i++) {
        uint32_t rank = i ^ (profile.counts[1] > profile.counts[0]);
        if (!profile.counts[rank])
            continue;
        classes[tested] = meta_pointer(profile.classes[rank]);
        callees[tested] = classes[tested] ? selected_code(selection, classes[tested]) : nullptr;
        counts[tested] = (float)profile.counts[rank];
        if (callees[tested] && (is_complete || counts[tested] >= 0.3F * remaining))
            class_constant(b, classes[tested++]);
        else
            is_complete = false;
    }

    Edge *results = nullptr;
    for (uint32_t i = 0; i < tested && !b->compilation->failure; i++) {
        IrBlock *other = nullptr;
        if (is_complete && i == tested - 1)
            add_guard(b, IS_EQ, receiver_class, class_constant(b, classes[i]), TRAP_CLASS);
        else
            other =
                add_branch(b, IS_EQ, receiver_class, class_constant(b, classes[i]), counts[i] / (remaining * 1.05F));
        remaining -= counts[i];
        leave_with(b, &results, call_as_instance(b, classes[i], callees[i], arguments));
        continue_in(b, other);
    }
    if (b->block && !b->compilation->failure)
        leave_with(b, &results, add_cached_call(b, load_cached_entry(b, selection, receiver_class), arguments));
    return join_values(b, results);
}

MAY_GC static Node *call_selected(Builder *b, Selection selection, Operands arguments)
{
    Node *receiver = arguments.nodes[0];
    add_null_check(b, receiver);
    if (!b->block)
        return nullptr;
    const Code *callee = receiver->is_exact ? selected_code(selection, receiver->cls) : nullptr;
    if (callee)
        class_constant(b, receiver->cls);
    else
        callee = assume_unique_target(b, selection, receiver);
    return callee ? call_code(b, callee, arguments) : call_by_profile(b, selection, arguments);
}

/* Loads the entry of a MemberName's method. */
static Node *call_member(Builder *b, Node *member_name, Operands arguments)
{
    Node *method = add_load(b, (Access){.type = TYPE_LONG, .place = PLACE_FIELD}, member_name, nullptr,
                            offset_of.MemberName_vm_target);
    Node *body = add_metadata_load(b, PLACE_METADATA, TYPE_INT, method, offsetof(Method, body));
    Node *code = add_metadata_load(b, PLACE_METADATA, TYPE_INT, body, offsetof(MethodBody, code));
    add_guard(b, IS_NE, code, int_constant(b, 0), TRAP_SLOW_CASE);
    return add_call(b, add_pure(b, IR_ADD, IR_I32, 0, INPUTS(code, int_constant(b, offsetof(Code, instructions)))),
                    arguments, nullptr);
}

static Node *load_form_entry(Builder *b, Node *handle)
{
    const Object *constant = constant_object(b, handle);
    if (constant && class_is_subtype(handle->cls, known.MethodHandle)) /* a handle's later forms all do the same */
        return object_constant(
            b, object_load_ref(object_load_ref(constant, offset_of.MethodHandle_form), offset_of.LambdaForm_vmentry));
    Access access = {.type = TYPE_REFERENCE, .place = PLACE_FIELD};
    return add_load(b, access, add_load(b, access, handle, nullptr, offset_of.MethodHandle_form), nullptr,
                    offset_of.LambdaForm_vmentry);
}

MAY_GC static Node *call_handle_target(Builder *b, const Code *stub, Operands arguments)
{
    PolymorphicKind kind = stub->body->method->polymorphic;
    bool is_basic = kind == POLYMORPHIC_INVOKE_BASIC;
    Node *member_name = is_basic ? load_form_entry(b, arguments.nodes[0]) : arguments.nodes[arguments.count - 1];
    Operands passed = {arguments.nodes, arguments.count - !is_basic};
    Method *target = member_name->op == IR_OBJECT && member_name->cls == known.MemberName
                         ? member_name_method(constant_object(b, member_name))
                         : nullptr;
    bool selects = kind == POLYMORPHIC_LINK_TO_VIRTUAL || kind == POLYMORPHIC_LINK_TO_INTERFACE;
    if (selects && target && (class_is_interface(target->holder) || target->vtable_index != NO_VTABLE_INDEX)) {
        MetaAddress selector = target->vtable_index == NO_VTABLE_INDEX ? meta_address(target) : 0;
        return call_selected(b, (Selection){target, target->holder, selector}, passed);
    }
    if (!is_basic && kind != POLYMORPHIC_LINK_TO_STATIC)
        add_null_check(b, passed.nodes[0]);
    if (target && target->body->code)
        return call_code(b, target->body->code, passed);
    if (selects || node_is_constant(member_name))
        return add_call(b, int_constant(b, (int32_t)code_entry(stub)), arguments, nullptr);
    return call_member(b, member_name, passed);
}

/* Of a linked site. */
static Selection current_selection(const Builder *b, bool has_selector)
{
    const Code *code = b->activation->code;
    const ConstantPool *pool = code->body->pool;
    uint32_t index = code_pool_index(code, current_step(b)->site);
    Method *resolved = resolved_member(pool, index);
    GUARANTEE(resolved); /* the site is linked */
    return (Selection){resolved, resolved_class(pool, pool->file->constants[index].first),
                       has_selector ? current_word(b, 0) : 0};
}

MAY_GC static Node *call_linked(Builder *b, const CallLink *link, Operands arguments)
{
    if (link->appendix)
        arguments.nodes[arguments.count++] = object_constant(b, ref_decode(*link->appendix));
    return call_code(b, link->target->body->code, arguments);
}

MAY_GC static Node *call_by_op(Builder *b, Op op, Operands arguments)
{
    switch (op) {
    case OP_LINK_CALL:
        add_trap(b, TRAP_UNLINKED);
        return nullptr;
    case OP_CALL_VIRTUAL_1 ... OP_CALL_INTERFACE_N:
        return call_selected(b, current_selection(b, op >= OP_CALL_INTERFACE_1), arguments);
    case OP_CALL_HANDLE:
        add_null_check(b, arguments.nodes[0]);
        return call_linked(b, meta_pointer(current_word(b, 0)), arguments);
    case OP_CALL_LINKED:
        return call_linked(b, meta_pointer(current_word(b, 0)), arguments);
    case OP_CALL_DIRECT_1 ... OP_CALL_DIRECT_N:
    case OP_CALL_DIRECT_INTRINSIC_1 ... OP_CALL_DIRECT_INTRINSIC_N:
        add_null_check(b, arguments.nodes[0]);
        return call_code(b, code_at_entry(current_word(b, 0)), arguments);
    default:
        return call_code(b, code_at_entry(current_word(b, 0)), arguments);
    }
}

MAY_GC void build_call(Builder *b)
{
    const Decoded *decoded = &current_step(b)->decoded;
    Operands arguments = {ARENA_NEW(b->arena, Node *, decoded->source_count + 1), decoded->source_count};
    for (uint32_t i = 0; i < arguments.count; i++) {
        Node *argument = arguments.nodes[i] = source(b, i);
        if (argument->type == IR_I64 || argument->type == IR_F64)
            arguments.nodes[++i] = node_constant(b->graph, IR_VOID, 0);
    }
    Node *result = call_by_op(b, decoded->op, arguments);
    if (!b->compilation->failure)
        set_result(b, result);
}
