/* bootstrap.c: the first classes. A mirror is an instance of java.lang.Class, and allocating one may collect; so every
 * class that the collector must understand is loaded first, and the mirrors follow. */
#include "base/lock.h"
#include "linker/boot_path.h"
#include "linker/class_builder.h"
#include "linker/define.h"
#include "linker/initialize.h"
#include "linker/known_binding.h"
#include "linker/layout.h"
#include "linker/registry.h"
#include "linker/supertypes.h"
#include "object/known.h"
#include "runtime/allocate.h"

MAY_GC static void load_or_fail(Thread *t, const Symbol *name)
{
    if (!loader_try_load(t, loader_boot(), name))
        fail_startup("The class library has no %s.", name->chars);
}

static Class *make_primitive(BasicType type)
{
    Class *cls = class_place(&(Class){
        .domain = loader_boot()->domain,
        .state = CLASS_INITIALIZED,
        .basic_type = type,
        .access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT,
        .name = symbol_intern(basic_type_info[type].name),
        .loader = loader_boot(),
        .package = known.Object->package,
        .mirror_bytes = known.Class->instance_bytes,
    });
    supertypes_build(cls, &cls->domain->arena);
    LOCK_SCOPE(LOCK_LOADERS);
    registry_publish(cls);
    return cls;
}

/* Static fields follow the instance fields of java.lang.Class, which these classes came too early to know. */
static void place_early_statics(void)
{
    for (Class *cls = loader_boot()->domain->classes; cls; cls = cls->next_in_domain) {
        layout_static_fields(cls, known.Class->instance_bytes);
        known_bind(cls);
    }
}

MAY_GC void linker_bootstrap(Thread *t, const char *java_home)
{
    registry_start();
    known_binding_start();
    boot_path_open(java_home);

    mirrors_are_deferred = true;
    load_or_fail(t, SYMBOL("java/lang/Object"));
    load_or_fail(t, SYMBOL("java/lang/Class"));
    place_early_statics();
    for (uint32_t number = 0; known_eager_class(number); number++)
        load_or_fail(t, known_eager_class(number));
    for (BasicType type = TYPE_BOOLEAN; type < TYPE_COUNT; type++) {
        if (type != TYPE_REFERENCE)
            known.primitive[type] = make_primitive(type);
    }
    mirrors_are_deferred = false;

    /* This early, a failed allocation ends the process. */
    for (Class *cls = loader_boot()->domain->classes; cls; cls = cls->next_in_domain)
        GUARANTEE(class_make_mirror(t, cls, NULL_HANDLE));
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_REFERENCE; type++)
        known.array_of[type] = class_array_of(t, type == TYPE_REFERENCE ? known.Object : known.primitive[type]);
    initialization_start(object_new(t, known.Object));
}
