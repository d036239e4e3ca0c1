/* redefine.c: see redefine.h. All that can fail comes before the pause: parsing, verification and translation. */
#include "linker/redefine.h"
#include "base/log.h"
#include "base/map.h"
#include "classfile/annotation_pool.h"
#include "interp/retarget.h"
#include "linker/class_builder.h"
#include "linker/define.h"
#include "linker/describe.h"
#include "linker/initialize.h"
#include "linker/verify.h"
#include "object/known.h"
#include "runtime/allocate.h"
#include "runtime/compiler.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "threads/safepoint.h"

typedef struct {
    Class *cls;
    Domain *domain; /* held until the redefinition ends */
    ConstantPool *pool;
    MethodBody **bodies; /* by method; one that has not changed stays, with its profile */
} Version;

/* The verdicts have no room for the exception's message, so it goes to the log. */
static RedefineVerdict drop_exception(Thread *t, const Class *cls, RedefineVerdict verdict)
{
    const Object *error = exception_take(t);
    const Symbol *name = object_class(error)->name;
    AUTO_FREE char *message = string_to_utf8(object_load_ref(error, offset_of.Throwable_detailMessage));
    SCRATCH_ARENA(words);
    LOG(LOG_REDEFINE, LEVEL_INFO, "refused %s: %s: %s", describe_class(&words, cls), describe_name(&words, name->chars),
        message ?: "");
    if (name == SYMBOL(JAVA_LANG "OutOfMemoryError"))
        return REDEFINE_OUT_OF_MEMORY;
    return verdict == REDEFINE_BAD_FORMAT && name == SYMBOL(JAVA_LANG "UnsupportedClassVersionError")
               ? REDEFINE_BAD_VERSION
               : verdict;
}

/* Reflection and the class's index know methods by their positions. */
static const ClassFile *with_methods_in_order(const Class *cls, const ClassFile *file, Arena *arena)
{
    ClassFile *ordered = arena_copy(arena, file, sizeof *file);
    MemberInfo *methods = ARENA_NEW(arena, MemberInfo, file->method_count);
    for (const MemberInfo *info = file->methods; info < file->methods + file->method_count; info++)
        methods[class_declared_method(cls, info->name, info->descriptor) - cls->methods] = *info;
    ordered->methods = methods;
    return ordered;
}

/* A keeper is a blank ClassLoader, since the collector follows those to their domains. Java never sees it. */
MAY_GC THROWS static Ref *make_keeper(Thread *t, const Version *version)
{
    Object *keeper = object_allocate(t, known.ClassLoader, known.ClassLoader->instance_bytes);
    if (!keeper)
        return nullptr;
    OBJECT_FIELD(keeper, Domain *, offset_of.ClassLoader_vm_domain) = version->domain;
    domain_add_root(version->domain, class_mirror(version->cls));
    return domain_add_root(version->domain, keeper);
}

MAY_GC static RedefineVerdict read_version(Thread *t, const Redefinition *request, Version *version)
{
    Class *cls = request->cls;
    *version = (Version){.cls = cls, .domain = domain_new(false)};
    Arena *arena = &version->domain->arena;
    if (cls->state == CLASS_FAILED)
        return REDEFINE_INVALID_CLASS;
    if (!class_link(t, cls))
        return drop_exception(t, cls, REDEFINE_INVALID_CLASS);
    Ref *keeper = make_keeper(t, version);
    const ClassFile *file = keeper ? class_parse_revision(t, cls, request->bytes, arena) : nullptr;
    if (!file)
        return drop_exception(t, cls, REDEFINE_BAD_FORMAT);
    version->pool = pool_new(cls, file, arena);
    RedefineVerdict verdict = redefine_check_shape(cls, file);
    if (verdict != REDEFINE_OK)
        return verdict;
    version->pool->file = with_methods_in_order(cls, file, arena);
    Bytes basis = {arena_copy(arena, request->basis.data, request->basis.length), request->basis.length};
    version->pool->revision = ARENA_NEW(arena, Revision, 1);
    *version->pool->revision = (Revision){.basis = basis,
                                          .domain = version->domain,
                                          .keeper = keeper,
                                          .bodies = ARENA_NEW(arena, MethodBody, cls->method_count)};
    return class_verify_revision(t, version->pool) ? REDEFINE_OK : drop_exception(t, cls, REDEFINE_UNSOUND);
}

static bool has_same_code(const MemberInfo *older, const MemberInfo *newer)
{
    const Bytecode *was = older->bytecode, *is = newer->bytecode;
    size_t size_bytes = is->attributes.data + is->attributes.length - is->code;
    return was->max_stack == is->max_stack && was->max_locals == is->max_locals && was->length == is->length &&
           was->attributes.data + was->attributes.length == was->code + size_bytes &&
           memcmp(was->code, is->code, size_bytes) == 0;
}

/* A new body is translated at once, since whatever leads to the old one's Code must lead to a Code. */
MAY_GC static RedefineVerdict make_bodies(Thread *t, Version *version, Arena *scratch)
{
    Class *cls = version->cls;
    const ClassFile *file = version->pool->file;
    bool keeps_constants = redefine_keeps_constants(cls->file, file);
    pool_keep(t, cls->pool);
    version->pool->revision->older = cls->pool;
    version->bodies = ARENA_NEW(scratch, MethodBody *, cls->method_count);
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        const MemberInfo *info = &file->methods[i];
        version->bodies[i] = method->body;
        if (!info->bytecode || (keeps_constants && has_same_code(method->info, info)))
            continue;
        version->bodies[i] = &version->pool->revision->bodies[i];
        *version->bodies[i] = (MethodBody){.method = method, .pool = version->pool, .bytecode = info->bytecode};
        if (!code_translate(t, version->bodies[i]))
            return drop_exception(t, cls, REDEFINE_UNSOUND);
    }
    return REDEFINE_OK;
}

/* For a class that still has its first version. */
static Lineage *lineage_new(const Class *cls)
{
    uint32_t hold_count = cls->method_count + 1U;
    Lineage *lineage = arena_alloc(&cls->domain->arena, sizeof(Lineage) + hold_count * sizeof(Ref *));
    lineage->first = cls->pool;
    lineage->first_bodies = cls->method_count ? cls->methods[0].body : nullptr;
    for (uint32_t i = 0; i < hold_count; i++)
        lineage->holds[i] = domain_add_root(cls->domain, nullptr);
    return lineage;
}

static void install(const Version *version)
{
    Class *cls = version->cls;
    const ClassFile *file = version->pool->file;
    Revision *revision = version->pool->revision;
    Lineage *lineage = class_lineage(cls) ?: lineage_new(cls);
    lineage->first->file = annotations_move_to_pool(&cls->domain->arena, file, lineage->first->file);
    revision->lineage = lineage;
    revision->older = cls->pool;
    domain_set_root(lineage->holds[cls->method_count], pool_keeper(version->pool));
    cls->file = file;
    cls->pool = version->pool;
    for (uint32_t i = 0; i < file->field_count; i++)
        cls->fields[i].info = &file->fields[i];
    uint32_t replaced_count = 0;
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        replaced_count += method->body != version->bodies[i];
        method->info = &file->methods[i];
        method->body = version->bodies[i];
        domain_set_root(lineage->holds[i], pool_keeper(method->body->pool));
    }
    if (replaced_count)
        compiler_redefine_class(cls);
    SCRATCH_ARENA(words);
    LOG(LOG_REDEFINE, LEVEL_INFO, "redefined %s: %u of %u methods are new", describe_class(&words, cls), replaced_count,
        cls->method_count);
}

static bool inherits_from_any(const Class *cls, const Map *redefined)
{
    for (; cls; cls = cls->super)
        if (map_get(redefined, cls))
            return true;
    return false;
}

/* A mirror drops the reflective objects that it has cached when this count changes. */
static void outdate_reflection(const Version *versions, uint32_t count)
{
    const Field *counter = class_declared_field(known.Class, SYMBOL("classRedefinedCount"), SYMBOL("I"));
    Map redefined = {};
    for (uint32_t i = 0; i < count; i++)
        map_put(&redefined, versions[i].cls, versions[i].cls);
    CLASSES_FOR_EACH (cls)
        if (inherits_from_any(cls, &redefined))
            OBJECT_FIELD(class_mirror(cls), int32_t, counter->offset)++;
    map_free(&redefined);
}

/* False if another thread has redefined one of the classes since its bodies were chosen. */
MAY_GC static bool try_to_install(Thread *t, const Version *versions, uint32_t count)
{
    safepoint_begin(t, "RedefineClasses");
    bool is_fresh = true;
    for (uint32_t i = 0; i < count; i++)
        is_fresh &= pool_older(versions[i].pool) == versions[i].cls->pool;
    if (is_fresh) {
        for (uint32_t i = 0; i < count; i++)
            install(&versions[i]);
        retarget_calls();
        outdate_reflection(versions, count);
    }
    safepoint_end(t);
    return is_fresh;
}

MAY_GC RedefineVerdict classes_redefine(Thread *t, const Redefinition *requests, uint32_t count)
{
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(scratch);
    Version *versions = ARENA_NEW(&scratch, Version, count);
    RedefineVerdict verdict = REDEFINE_OK;
    for (uint32_t i = 0; i < count && verdict == REDEFINE_OK; i++)
        verdict = read_version(t, &requests[i], &versions[i]);
    while (verdict == REDEFINE_OK) {
        for (uint32_t i = 0; i < count && verdict == REDEFINE_OK; i++)
            verdict = make_bodies(t, &versions[i], &scratch);
        if (verdict == REDEFINE_OK && try_to_install(t, versions, count))
            break;
    }
    for (uint32_t i = 0; i < count && versions[i].domain; i++) {
        if (verdict != REDEFINE_OK && versions[i].pool)
            class_file_release(versions[i].pool->file);
        domain_unhold(versions[i].domain);
    }
    return verdict;
}
