/* link_site.c: resolves a site on first use. Racing threads store the same immediates, and then the same op.
 * A site that depends on a class still being initialised gets its immediates but keeps its LINK_ op, so that other
 * threads still stop there; the initialising thread runs the linked op just this once. */
#include "interp/dispatch.h"
#include "interp/fusion.h"
#include "interp/slow_paths.h"
#include "linker/call_link.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "runtime/box.h"
#include "runtime/exception.h"
#include "threads/yield_point.h"

typedef struct {
    MethodBody *body;
    const Site *site;
    Opcode opcode;
    uint32_t index;
    Decoded decoded;
} Request;

/* What a site becomes. */
typedef struct {
    Op op;
    uint32_t words[2];
    Class *initialized; /* must be initialised first; may be NULL */
} Link;

static Link link_field_access(const Field *field, Opcode opcode)
{
    static const uint8_t get_variant[TYPE_COUNT] = {[TYPE_BOOLEAN] = 0,   [TYPE_BYTE] = 0, [TYPE_CHAR] = 1,
                                                    [TYPE_SHORT] = 2,     [TYPE_INT] = 3,  [TYPE_FLOAT] = 3,
                                                    [TYPE_REFERENCE] = 3, [TYPE_LONG] = 4, [TYPE_DOUBLE] = 4};
    static const uint8_t put_variant[TYPE_COUNT] = {[TYPE_BOOLEAN] = 0, [TYPE_BYTE] = 1,   [TYPE_CHAR] = 2,
                                                    [TYPE_SHORT] = 2,   [TYPE_INT] = 3,    [TYPE_FLOAT] = 3,
                                                    [TYPE_LONG] = 4,    [TYPE_DOUBLE] = 4, [TYPE_REFERENCE] = 5};
    bool is_static = field_is_static(field);
    Link link = {.words = {field->offset, meta_address(field->holder->mirror)},
                 .initialized = is_static ? field->holder : nullptr};
    if (opcode == BC_GETFIELD || opcode == BC_GETSTATIC)
        link.op = is_static ? OP_GET_STATIC_I8 + get_variant[field->type] : OP_GET_FIELD_I8 + get_variant[field->type];
    else if (field->info->access & ACC_VOLATILE)
        link.op =
            (is_static ? OP_PUT_STATIC_VOLATILE_BOOLEAN : OP_PUT_FIELD_VOLATILE_BOOLEAN) + put_variant[field->type];
    else
        link.op = (is_static ? OP_PUT_STATIC_BOOLEAN : OP_PUT_FIELD_BOOLEAN) + put_variant[field->type];
    return link;
}

/* The member of a CALL_OPS family for this many argument slots. */
static Op call_op(Op family, const Request *request)
{
    return family + MIN(request->decoded.source_count - 1, MAX_COUNTED_ARGUMENTS);
}

MAY_GC THROWS static Link link_direct_call(Thread *t, const Request *request, const Method *method)
{
    bool is_static = method_is_static(method);
    if (is_static && !method->polymorphic ? !class_initialize(t, method->holder) : !class_link(t, method->holder))
        return (Link){};
    const Code *code = code_of_method(t, method);
    if (!code)
        return (Link){};
    Op family = code->intrinsic ? (is_static ? OP_CALL_STATIC_INTRINSIC_1 : OP_CALL_DIRECT_INTRINSIC_1)
                                : (is_static ? OP_CALL_STATIC_1 : OP_CALL_DIRECT_1);
    Op op = request->decoded.source_count || code->intrinsic ? call_op(family, request) : OP_CALL_STATIC_0;
    return (Link){op, {code_entry(code)}, is_static && !method->polymorphic ? method->holder : nullptr};
}

MAY_GC THROWS static Link link_through_adapter(Thread *t, Op op, const CallLink *link)
{
    if (!link || !code_of_method(t, link->target))
        return (Link){};
    return (Link){op, {meta_address(link)}, nullptr};
}

MAY_GC THROWS static Link link_call(Thread *t, const Request *request)
{
    ConstantPool *pool = request->body->pool;
    if (request->opcode == BC_INVOKEDYNAMIC)
        return link_through_adapter(t, OP_CALL_LINKED,
                                    call_link_dynamic(t, request->body, request->site->pc, request->index));
    Method *method = resolve_method(t, request->body, request->index, request->opcode);
    if (!method)
        return (Link){};
    if (method_needs_call_link(method))
        return link_through_adapter(t, OP_CALL_HANDLE, call_link_polymorphic(t, pool, request->index));
    Class *named = resolved_class(pool, pool->file->constants[request->index].first);
    if (request->opcode == BC_INVOKEINTERFACE)
        return (Link){call_op(OP_CALL_INTERFACE_1, request), {dispatch_selector(named, method)}, nullptr};
    if (request->opcode == BC_INVOKEVIRTUAL && !(method->access & (ACC_PRIVATE | ACC_FINAL))) {
        /* A class may inherit the method from an interface. */
        if (class_is_interface(method->holder))
            return (Link){call_op(OP_CALL_INTERFACE_1, request), {meta_address(method)}, nullptr};
        bool is_exact = (named->access & ACC_FINAL) && !(method->access & ACC_ABSTRACT);
        if (method->vtable_index != NO_VTABLE_INDEX && !is_exact)
            return (Link){call_op(OP_CALL_VIRTUAL_1, request), {method->vtable_index}, nullptr};
    }
    return link_direct_call(t, request, method);
}

MAY_GC THROWS static Link link_class_use(Thread *t, const Request *request)
{
    Class *cls = resolve_class(t, request->body->pool, request->index);
    if (cls && request->opcode == BC_ANEWARRAY)
        cls = class_array_of(t, cls);
    if (!cls)
        return (Link){};
    if (request->opcode == BC_NEW && (cls->access & (ACC_ABSTRACT | ACC_INTERFACE))) {
        TEXT(name);
        class_print_name(&name, cls);
        exception_raise(t, JAVA_LANG "InstantiationError", "%s", text_chars(&name));
    }
    return (Link){
        request->decoded.op + 1, {meta_address(cls), cls->instance_bytes}, request->opcode == BC_NEW ? cls : nullptr};
}

static bool is_primitive_constant(const Request *request)
{
    const ClassFile *file = request->body->pool->file;
    return file->tags[request->index] == CONSTANT_DYNAMIC &&
           descriptor_type(constant_member_descriptor(file, request->index)->chars) != TYPE_REFERENCE;
}

MAY_GC THROWS static Op install(Thread *t, const Request *request, Link link)
{
    if (exception_pending(t) || (link.initialized && !class_initialize(t, link.initialized)))
        return OP_EXIT;
    Unit *immediates = (Unit *)request->decoded.immediates;
    unit_set_word(immediates, link.words[0]);
    if (op_info[link.op].immediates == 4)
        unit_set_word(immediates + 2, link.words[1]);
    if (!link.initialized || class_is_initialized(link.initialized)) {
        atomic_store_u16((Unit *)anchor_ip(t), link.op);
        fusion_apply_around(frame_code(t->anchor.frame), request->site);
    }
    return link.op;
}

MAY_GC THROWS Op slow_link(Thread *t)
{
    LINKING_SCOPE(t, true);
    const Code *code = frame_code(t->anchor.frame);
    const Site *site = anchor_site(t);
    Request request = {code->body, site, code->body->bytecode->code[site->pc], code_pool_index(code, site),
                       op_decode(anchor_ip(t))};
    switch (request.decoded.op) {
    case OP_LINK_GET_FIELD:
    case OP_LINK_GET_STATIC:
    case OP_LINK_PUT_FIELD:
    case OP_LINK_PUT_STATIC: {
        const Field *field = resolve_field(t, request.body, request.index, request.opcode);
        return field ? install(t, &request, link_field_access(field, request.opcode)) : OP_EXIT;
    }
    case OP_LINK_CONSTANT: {
        const Ref *root = resolve_constant(t, request.body->pool, request.index);
        if (!root)
            return OP_EXIT;
        if (!is_primitive_constant(&request))
            return install(t, &request, (Link){OP_LOAD_ROOT, {meta_address(root)}, nullptr});
        Slot value = SLOT_VOID;
        box_open(ref_decode(*root), &value);
        return anchor_complete(t, value);
    }
    case OP_LINK_CHECK_CAST:
    case OP_LINK_INSTANCE_OF:
    case OP_LINK_NEW:
    case OP_LINK_NEW_ARRAY:
        return install(t, &request, link_class_use(t, &request));
    case OP_LINK_CALL:
        return install(t, &request, link_call(t, &request));
    default: /* another thread has linked it meanwhile */
        return anchor_retry(t);
    }
}
