/* class_builder.c: see class_builder.h. */
#include "linker/class_builder.h"
#include "gc/barrier.h"
#include "linker/known_binding.h"
#include "linker/layout.h"
#include "linker/registry.h"
#include "linker/supertypes.h"
#include "object/known.h"
#include "object/method.h"
#include "runtime/allocate.h"
#include "threads/scheduler.h"
#include <inttypes.h>

Class *class_place(const Class *draft)
{
    size_t size_bytes = sizeof(Class) + draft->vtable_length * sizeof(MetaAddress);
    Class *cls = arena_alloc_aligned(&draft->domain->arena, size_bytes, CLASS_ALIGNMENT);
    *cls = *draft;
    cls->mirror = domain_add_root(cls->domain, nullptr);
    return cls;
}

static const Symbol *acquire_hidden_name(const Class *cls)
{
    static uintptr_t seeded_count; /* an address would depend on the terminal and the environment */
    TEXT(name);
    text_printf(&name, "%s+0x%016" PRIxPTR, cls->name->chars, scheduler_is_on ? ++seeded_count : (uintptr_t)cls);
    return symbol_acquire(name.chars, name.length);
}

ConstantPool *pool_new(Class *cls, const ClassFile *file, Arena *arena)
{
    ConstantPool *pool = ARENA_NEW(arena, ConstantPool, 1);
    *pool = (ConstantPool){.holder = cls, .file = file};
    return pool;
}

static void build_pool_and_bodies(Class *cls, Arena *arena)
{
    cls->pool = pool_new(cls, cls->file, arena);
    MethodBody *bodies = ARENA_NEW(arena, MethodBody, cls->method_count);
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        bodies[i] = (MethodBody){.method = method, .pool = cls->pool, .bytecode = method->info->bytecode};
        method->holder = cls;
        method->body = &bodies[i];
    }
}

static void build_fields(Class *cls, Arena *arena)
{
    uint32_t declared = cls->file->field_count;
    InjectedFields injected = cls->loader == loader_boot() ? known_injected_fields(cls->name) : (InjectedFields){};
    cls->field_count = (uint16_t)(declared + injected.count);
    cls->fields = ARENA_NEW(arena, Field, cls->field_count);
    for (uint32_t i = 0; i < cls->field_count; i++) {
        const MemberInfo *info = i < declared ? &cls->file->fields[i] : &injected.items[i - declared];
        cls->fields[i] = (Field){.holder = cls,
                                 .info = info,
                                 .type = descriptor_type(info->descriptor->chars),
                                 .is_injected = i >= declared};
    }
}

static Shape shape_of(const Class *cls)
{
    if (cls->loader != loader_boot())
        return cls->super->shape;
    const struct {
        const Symbol *name;
        Shape shape;
    } founders[] = {
        {SYMBOL("java/lang/Object"), SHAPE_INSTANCE},
        {SYMBOL("java/lang/Class"), SHAPE_MIRROR},
        {SYMBOL("java/lang/ClassLoader"), SHAPE_LOADER},
        {SYMBOL("java/lang/ref/SoftReference"), SHAPE_SOFT_REFERENCE},
        {SYMBOL("java/lang/ref/WeakReference"), SHAPE_WEAK_REFERENCE},
        {SYMBOL("java/lang/ref/FinalReference"), SHAPE_FINAL_REFERENCE},
        {SYMBOL("java/lang/ref/PhantomReference"), SHAPE_PHANTOM_REFERENCE},
    };
    for (size_t i = 0; i < COUNT_OF(founders); i++) {
        if (founders[i].name == cls->name)
            return founders[i].shape;
    }
    return cls->super->shape;
}

/* A finalize method that only returns, as Object's does, is none. */
static bool has_finalizer(const Class *cls)
{
    const Method *method = class_declared_method(cls, SYMBOL("finalize"), SYMBOL("()V"));
    if (!method || method->access & (ACC_STATIC | ACC_PRIVATE))
        return cls->super && cls->super->has_finalizer;
    return !method->body->bytecode || method->body->bytecode->length > 1;
}

static void find_defaults(Class *cls)
{
    for (uint32_t i = 0; class_is_interface(cls) && i < cls->method_count; i++)
        cls->declares_defaults |= !(cls->methods[i].access & (ACC_ABSTRACT | ACC_STATIC));
    for (uint32_t i = 0; i < cls->interface_count; i++)
        cls->inherits_defaults |= cls->interfaces[i]->declares_defaults || cls->interfaces[i]->inherits_defaults;
}

/* Object does not count, since it names only its own package. */
static bool leaves_loader(const Class *cls, const Class *super)
{
    return super && super->super && (super->loader != cls->loader || super->spans_loaders);
}

static bool spans_loaders(const Class *cls)
{
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        if (leaves_loader(cls, cls->interfaces[i]))
            return true;
    }
    return leaves_loader(cls, cls->super);
}

Class *class_build(const Class *draft, bool is_hidden)
{
    Class *cls = class_place(draft);
    Arena *arena = &cls->domain->arena;
    cls->is_hidden = is_hidden;
    cls->name = is_hidden ? acquire_hidden_name(cls) : symbol_retain(cls->name);
    build_pool_and_bodies(cls, arena);
    build_fields(cls, arena);
    class_index_members(cls, arena);
    layout_instance_fields(cls, arena);
    if (known.Class)
        layout_static_fields(cls, known.Class->instance_bytes);
    supertypes_build(cls, arena);
    find_defaults(cls);
    cls->spans_loaders = spans_loaders(cls);
    cls->shape = shape_of(cls);
    cls->has_finalizer = has_finalizer(cls);
    cls->is_cloneable = known.Cloneable && class_is_subtype(cls, known.Cloneable);
    return cls;
}

MAY_GC THROWS bool class_make_mirror(Thread *t, Class *cls, Handle protection_domain)
{
    Object *mirror = object_allocate(t, known.Class, cls->mirror_bytes);
    if (!mirror)
        return false;
    OBJECT_FIELD(mirror, Class *, offset_of.Class_vm_class) = cls;
    OBJECT_FIELD(mirror, uint32_t, offset_of.Class_size_bytes) = cls->mirror_bytes;
    OBJECT_FIELD(mirror, uint32_t, offset_of.Class_static_ref_count) = cls->static_ref_count;
    object_store_ref(mirror, offset_of.Class_classLoader, loader_object(cls->loader));
    object_store_ref(mirror, offset_of.Class_protection_domain, handle_get(protection_domain));
    if (cls->component)
        object_store_ref(mirror, offset_of.Class_componentType, class_mirror(cls->component));
    domain_set_root(cls->mirror, mirror);
    return true;
}
