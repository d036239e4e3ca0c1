/* retarget.c: see retarget.h. Sites keep their ops: a new body has an intrinsic if and only if the old one had. */
#include "interp/retarget.h"
#include "interp/dispatch.h"
#include "object/domain.h"
#include "object/revision.h"

static void visit_body(const MethodBody *body, void (*visit)(const Code *code))
{
    if (body->code && body->bytecode)
        visit(body->code);
}

void class_visit_code(const Class *cls, void (*visit)(const Code *code))
{
    const Lineage *lineage = class_lineage(cls);
    for (uint32_t i = 0; i < cls->method_count; i++)
        visit_body(lineage ? &lineage->first_bodies[i] : cls->methods[i].body, visit);
    LATER_VERSIONS_FOR_EACH (version, cls)
        for (uint32_t i = 0; i < cls->method_count; i++)
            visit_body(&version->revision->bodies[i], visit);
}

static MetaAddress present_entry(MetaAddress entry)
{
    return entry ? code_entry(code_at_entry(entry)->body->method->body->code) : 0;
}

static bool names_callee(Op op)
{
    return (op >= OP_CALL_STATIC_1 && op <= OP_CALL_DIRECT_N) ||
           (op >= OP_CALL_STATIC_INTRINSIC_1 && op <= OP_CALL_STATIC_0);
}

static void retarget_sites(const Code *code)
{
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++) {
        Unit *ip = (Unit *)code->instructions + site->offset;
        if (names_callee(op_unfused(*ip)))
            unit_set_word(ip + LIST_WORD, present_entry(unit_word(ip + LIST_WORD)));
    }
}

static void retarget_caches(Class *cls)
{
    for (uint32_t i = 0; i < cls->vtable_length; i++)
        cls->virtual_cache[i] = present_entry(cls->virtual_cache[i]);
    DispatchEntry *table = meta_pointer((uint32_t)cls->interface_cache);
    for (uint32_t i = 0; i < dispatch_table_capacity(cls); i++)
        table[i].value = present_entry(table[i].value);
}

void retarget_calls(void)
{
    CLASSES_FOR_EACH (cls) {
        class_visit_code(cls, retarget_sites);
        if (!class_is_interface(cls))
            retarget_caches(cls);
    }
}
