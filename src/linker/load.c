/* load.c: finds the class that a name stands for in a loader (JVMS 5.3.1 to 5.3.3); see loader.h.
 * No thread waits here for another. The boot loader lets them race, and the first definition wins; other loaders
 * order them with their own locks, or with their monitor if they are not parallel capable. */
#include "classfile/syntax.h"
#include "linker/access.h"
#include "linker/boot_path.h"
#include "linker/define.h"
#include "linker/registry.h"
#include "object/known.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "threads/monitor.h"
#include <string.h>

/* The platform and application loaders pass a name in one of the boot loader's JDK modules straight to it. Nobody can
 * observe that, unless a security manager is asked on the way, so their Java code need not run. */
static bool delegates_to_boot(const Loader *loader, const Symbol *name)
{
    if (!loader_is_builtin(loader) || has_security_manager())
        return false;
    const Package *package = package_find_of_class(loader_boot(), name);
    return package && package->module->location;
}

/* NULL with nothing pending if the loader answers with null or with a class of another name. */
MAY_GC THROWS static Class *call_load_class(Thread *t, Loader *loader, const Symbol *name)
{
    HANDLE_SCOPE(t);
    TEXT(binary_name);
    descriptor_print_class_name(&binary_name, name->chars);
    Handle string = handle_new(t, string_from_utf8(t, text_chars(&binary_name)));
    if (exception_pending(t))
        return nullptr;
    Slot result = call_named(t, known.ClassLoader, SYMBOL("loadClass"), SYMBOL("(Ljava/lang/String;)Ljava/lang/Class;"),
                             (Handle){loader->object}, string);
    if (exception_pending(t) || !result.ref)
        return nullptr;
    Class *cls = mirror_class(ref_decode(result.ref));
    if (cls->name != name || cls->is_hidden || class_is_primitive(cls))
        return nullptr;
    return registry_add_initiated(t, loader, cls);
}

MAY_GC THROWS static Class *load_plain(Thread *t, Loader *loader, const Symbol *name)
{
    Class *cls = loader_find(loader, name);
    if (cls)
        return cls;
    if (loader == loader_boot())
        return boot_path_load(t, name);
    if (delegates_to_boot(loader, name)) {
        cls = load_plain(t, loader_boot(), name);
        if (cls || exception_pending(t))
            return cls ? registry_add_initiated(t, loader, cls) : nullptr;
    }
    if (!loader_lock_if_serial(t, loader))
        return call_load_class(t, loader, name);
    cls = loader_find(loader, name);
    if (!cls)
        cls = call_load_class(t, loader, name);
    monitor_exit(t, loader_object(loader));
    return cls;
}

static Class *primitive_of_letter(char letter)
{
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_LONG; type++) {
        if (basic_type_info[type].letter == letter)
            return known.primitive[type];
    }
    return nullptr;
}

/* The name comes from a user, and may be malformed. */
MAY_GC THROWS static Class *load_array(Thread *t, Loader *loader, const Symbol *name)
{
    size_t dimensions = strspn(name->chars, "[");
    const char *element = name->chars + dimensions;
    size_t length = name->length - dimensions;
    if (dimensions > MAX_ARRAY_DIMENSIONS)
        return nullptr;
    Class *cls = nullptr;
    if (length == 1) {
        cls = primitive_of_letter(element[0]);
    } else if (length > 2 && element[0] == 'L' && element[1] != '[' && element[length - 1] == ';') {
        AUTO_RELEASE const Symbol *element_name = symbol_acquire(element + 1, length - 2);
        cls = load_plain(t, loader, element_name);
    }
    for (; cls && dimensions; dimensions--)
        cls = class_array_of(t, cls);
    return cls;
}

MAY_GC THROWS Class *loader_try_load(Thread *t, Loader *loader, const Symbol *name)
{
    return name->chars[0] == '[' ? load_array(t, loader, name) : load_plain(t, loader, name);
}

MAY_GC THROWS Class *loader_load(Thread *t, Loader *loader, const Symbol *name)
{
    Class *cls = loader_try_load(t, loader, name);
    if (cls)
        return cls;
    if (!exception_pending(t))
        exception_raise(t, JAVA_LANG "NoClassDefFoundError", "%s", name->chars);
    else if (class_extends_boot_class(object_class(exception_peek(t)), SYMBOL(JAVA_LANG "ClassNotFoundException")))
        exception_wrap(t, JAVA_LANG "NoClassDefFoundError", "%s", name->chars);
    return nullptr;
}

MAY_GC THROWS Class *loader_load_descriptor(Thread *t, Class *context, const char *descriptor)
{
    BasicType type = descriptor_type(descriptor);
    if (type != TYPE_REFERENCE)
        return known.primitive[type];
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    AUTO_RELEASE const Symbol *name =
        descriptor[0] == '[' ? symbol_acquire(descriptor, length) : symbol_acquire(descriptor + 1, length - 2);
    return loader_load(t, context->loader, name);
}
