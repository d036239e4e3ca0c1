/* define.c: see define.h. */
#include "linker/define.h"
#include "base/atomics.h"
#include "base/flags.h"
#include "base/log.h"
#include "base/memory.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "linker/boot_path.h"
#include "linker/class_builder.h"
#include "linker/describe.h"
#include "linker/hierarchy.h"
#include "linker/registry.h"
#include "object/known.h"
#include "object/revision.h"
#include "runtime/call.h"
#include "runtime/compiler.h"
#include "runtime/exception.h"
#include "runtime/options.h"
#include "threads/monitor.h"
#include <string.h>

/* A failed definition leaves garbage in its loader's arena. Past this much, each is first tried in a scratch arena. */
#define WASTE_LIMIT_BYTES (128 * KB)

bool mirrors_are_deferred;
MAY_GC void (*class_load_hook)(Thread *t, Definition *definition, Arena *scratch);

/* The JDK's own classes are exempt: they are finite, and a program needs them to handle the error. */
MAY_GC THROWS static bool check_memory(Thread *t, const Definition *definition)
{
    if (definition->is_boot_load || !(metadata_is_exhausted() || mem_is_exhausted()))
        return true;
    heap_collect_fully(t, "Metadata GC Threshold", true);
    if (metadata_is_exhausted()) {
        exception_report_exhaustion(t, "Metaspace");
        exception_raise_out_of_memory(t, "Metaspace");
    } else if (mem_is_exhausted()) {
        exception_raise_out_of_memory(t, "C heap space");
    }
    return !exception_pending(t);
}

static bool is_trusted(const Definition *definition)
{
    return definition->is_in_image || (definition->honours_annotations && definition->loader == loader_boot());
}

MAY_GC THROWS static const ClassFile *parse(Thread *t, const Definition *definition, Arena *arena)
{
    if (definition->parsed)
        return definition->parsed;
    ParseOptions parse_options = {
        .is_trusted = is_trusted(definition) && !flags.BytecodeVerificationLocal,
        .is_privileged = loader_is_jdk(definition->loader) || definition->honours_annotations,
        .allows_preview = options.enable_preview,
        .copies_rest = true,
        .expected_name = definition->name ? definition->name->chars : nullptr,
    };
    ClassError error = {};
    const ClassFile *file = class_file_parse(arena, definition->bytes, parse_options, &error);
    if (definition->is_in_image)
        boot_path_release(definition->bytes);
    if (!file)
        exception_raise(t, error.error_class, "%s", text_chars(&error.message));
    text_free(&error.message);
    return file;
}

MAY_GC THROWS const ClassFile *class_parse_revision(Thread *t, const Class *cls, Bytes bytes, Arena *arena)
{
    Definition definition = {.loader = cls->loader, .name = cls->name, .bytes = bytes};
    return check_memory(t, &definition) ? parse(t, &definition, arena) : nullptr;
}

MAY_GC THROWS static bool check_name(Thread *t, const Definition *definition, const Class *draft)
{
    const Symbol *name = draft->name;
    if (!definition->is_hidden && name != draft->file->name) {
        exception_raise(t, JAVA_LANG "NoClassDefFoundError", "%s (wrong name: %s)", name->chars,
                        draft->file->name->chars);
        return false;
    }
    if (loader_is_jdk(draft->loader) || !has_prefix(name->chars, "java/"))
        return true;
    SCRATCH_ARENA(words);
    exception_raise(
        t, JAVA_LANG "SecurityException", "Class loader (instance of): %s tried to load prohibited package name: %.*s",
        describe_loader(&words, draft->loader), (int)package_name_length(name), describe_name(&words, name->chars));
    return false;
}

COLD MAY_GC static void raise_duplicate(Thread *t, const Class *cls)
{
    SCRATCH_ARENA(words);
    exception_raise(t, JAVA_LANG "LinkageError", "loader %s attempted duplicate %s definition for %s. (%s)",
                    describe_loader(&words, cls->loader), describe_kind(cls), describe_class(&words, cls),
                    describe_origin_with_parent(&words, cls));
}

MAY_GC THROWS static bool check_is_first(Thread *t, const Definition *definition, const Class *draft)
{
    if (definition->is_hidden || definition->is_boot_load || !loader_find(draft->loader, draft->name))
        return true;
    raise_duplicate(t, draft);
    return false;
}

/* Makes all the checks that the bytes can fail. On success the draft owns its file's symbols. */
MAY_GC THROWS static bool derive(Thread *t, const Definition *definition, Arena *arena, Class *draft)
{
    const ClassFile *file = parse(t, definition, arena);
    if (!file)
        return false;
    *draft = (Class){
        .basic_type = TYPE_REFERENCE,
        .access = file->access,
        .name = definition->name ? definition->name : file->name,
        .loader = definition->loader,
        .file = file,
        .nest_host = definition->nest_host,
        .is_trusted = is_trusted(definition),
    };
    if (check_name(t, definition, draft)) {
        draft->package = package_of_class(draft->loader, draft->name);
        if (hierarchy_derive(t, draft, definition->is_hidden, arena) && check_is_first(t, definition, draft))
            return true;
    }
    class_file_release(file);
    return false;
}

MAY_GC THROWS static bool rehearse(Thread *t, const Definition *definition)
{
    SCRATCH_ARENA(arena);
    Class draft;
    if (!derive(t, definition, &arena, &draft))
        return false;
    class_file_release(draft.file);
    return true;
}

MAY_GC THROWS static bool make_mirror(Thread *t, const Definition *definition, Class *cls)
{
    if (mirrors_are_deferred)
        return true;
    if (!class_make_mirror(t, cls, definition->protection_domain))
        return false;
    object_store_ref(class_mirror(cls), offset_of.Class_classData, handle_get(definition->class_data));
    if (cls->nest_host && !cls->nest_host->domain->is_permanent)
        domain_add_root(cls->domain, class_mirror(cls->nest_host));
    return true;
}

MAY_GC THROWS static Class *publish(Thread *t, Class *cls)
{
    compiler_add_class(t, cls);
    Class *registered = registry_add_defined(t, cls);
    if (registered != cls)
        compiler_retract_class(cls);
    return registered;
}

static Revision *first_revision(const Class *cls, Bytes basis)
{
    Arena *arena = &cls->domain->arena;
    basis.data = arena_copy(arena, basis.data, basis.length);
    return arena_copy(arena, &(Revision){.basis = basis, .domain = cls->domain, .keeper = cls->mirror},
                      sizeof(Revision));
}

/* The result is another class if one of that name was registered meanwhile. */
MAY_GC THROWS static Class *define_in(Thread *t, const Definition *definition, Domain *domain)
{
    Class draft;
    if (!derive(t, definition, &domain->arena, &draft))
        return nullptr;
    draft.domain = domain;
    Class *cls = class_build(&draft, definition->is_hidden);
    if (definition->basis.data)
        cls->pool->revision = first_revision(cls, definition->basis);
    Class *registered = make_mirror(t, definition, cls) ? publish(t, cls) : nullptr;
    if (registered == cls) {
        SCRATCH_ARENA(words);
        LOG(LOG_CLASS_LOAD, LEVEL_INFO, "%s source: %s", describe_class(&words, cls),
            definition->source ? definition->source : "__JVM_DefineClass__");
        return cls;
    }
    if (registered && !definition->is_boot_load)
        raise_duplicate(t, cls);
    domain_set_root(cls->mirror, nullptr);
    class_release_symbols(cls);
    return definition->is_boot_load ? registered : nullptr;
}

MAY_GC THROWS static bool tell_loader(Thread *t, const Class *cls)
{
    if (cls->is_hidden || cls->loader == loader_boot())
        return true;
    call_named(t, known.ClassLoader, SYMBOL("addClass"), SYMBOL("(Ljava/lang/Class;)V"), (Handle){cls->loader->object},
               (Handle){cls->mirror});
    return !exception_pending(t);
}

MAY_GC THROWS static Class *define(Thread *t, const Definition *definition)
{
    if (!check_memory(t, definition))
        return nullptr;
    if (definition->is_weak) {
        Domain *domain = domain_new(false);
        Class *cls = define_in(t, definition, domain);
        domain_unhold(domain);
        return cls;
    }
    Loader *loader = definition->loader;
    if (atomic_load_u64(&loader->wasted_bytes) > WASTE_LIMIT_BYTES && !rehearse(t, definition))
        return nullptr;
    Class *cls = define_in(t, definition, loader->domain);
    if (!cls)
        atomic_add_u64(&loader->wasted_bytes, definition->bytes.length);
    return cls && tell_loader(t, cls) ? cls : nullptr;
}

MAY_GC THROWS Class *class_define(Thread *t, const Definition *definition)
{
    if (LIKELY(!class_load_hook) || definition->is_hidden)
        return define(t, definition);
    SCRATCH_ARENA(scratch);
    Definition transformed = *definition;
    if (!transformed.bytes.data && transformed.parsed)
        transformed.bytes = class_file_bytes(&scratch, transformed.parsed);
    class_load_hook(t, &transformed, &scratch);
    return define(t, &transformed);
}

MAY_GC bool loader_lock_if_serial(Thread *t, Loader *loader)
{
    const Object *class_loader = loader_object(loader);
    if (!class_loader || object_load_ref(class_loader, offset_of.ClassLoader_parallelLockMap))
        return false;
    monitor_enter(t, (Handle){loader->object}, 0);
    return true;
}

MAY_GC THROWS Class *loader_define(Thread *t, Loader *loader, const Symbol *name, Bytes bytes, Handle protection_domain,
                                   const char *source)
{
    Definition definition = {
        .loader = loader, .name = name, .bytes = bytes, .source = source, .protection_domain = protection_domain};
    if (name && loader_is_builtin(loader))
        definition.is_in_image = boot_path_find_original(&definition);
    bool is_locked = loader_lock_if_serial(t, loader);
    Class *cls = class_define(t, &definition);
    if (is_locked)
        monitor_exit(t, loader_object(loader));
    return cls;
}
