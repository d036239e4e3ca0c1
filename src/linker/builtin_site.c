/* builtin_site.c: recognises the bootstrap methods, and defines the classes that stand in for their work.
 * Classes are resolved in the order of JVMS 5.4.3.6, so an error in that is the one that the library's way gives. */
#include "linker/builtin_site.h"
#include "base/flags.h"
#include "linker/access.h"
#include "linker/define.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "object/domain.h"
#include "object/known.h"
#include "runtime/exception.h"
#include "runtime/options.h"
#include "threads/yield_point.h"

#define TARGET_NAME "site$"
#define INVOKE(name) "Ljava/lang/invoke/" name ";"
#define BOOTSTRAP(parameters, result) "(" INVOKE("MethodHandles$Lookup") STRING_TYPE parameters ")" result
#define CALL_SITE_BOOTSTRAP(parameters) BOOTSTRAP(INVOKE("MethodType") parameters, INVOKE("CallSite"))

typedef struct {
    const char *class_name, *name, *descriptor;
    MAY_GC THROWS const CallLink *(*link)(Thread *t, const BuiltinSite *site);
} Kind;

static const Kind kinds[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     CALL_SITE_BOOTSTRAP(INVOKE("MethodType") INVOKE("MethodHandle") INVOKE("MethodType")), builtin_lambda_link},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", CALL_SITE_BOOTSTRAP("[" OBJECT_TYPE),
     builtin_serializable_lambda_link},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     CALL_SITE_BOOTSTRAP(STRING_TYPE "[" OBJECT_TYPE), builtin_concat_link},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     BOOTSTRAP(INVOKE("TypeDescriptor") "Ljava/lang/Class;" STRING_TYPE "[" INVOKE("MethodHandle"), OBJECT_TYPE),
     builtin_record_link},
};

/* Whether something may change or watch the library's way. The scheduler knows the library's classes by name. */
static bool library_must_link(void)
{
    return !flags.UseIntrinsics || class_load_hook || options.patches.count || has_security_manager() ||
           yield_points.are_on || options_property("jdk.internal.lambda.dumpProxyClasses") ||
           options_property("jdk.internal.lambda.disableEagerInitialization");
}

static const Kind *find_kind(const ClassFile *file, Constant handle)
{
    if (handle.first != REF_INVOKE_STATIC || file->tags[handle.second] != CONSTANT_METHODREF)
        return nullptr;
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (strcmp(constant_member_name(file, handle.second)->chars, kind->name) == 0 &&
            strcmp(constant_text(file, file->constants[handle.second].first)->chars, kind->class_name) == 0 &&
            strcmp(constant_member_descriptor(file, handle.second)->chars, kind->descriptor) == 0)
            return kind;
    }
    return nullptr;
}

MAY_GC THROWS const CallLink *builtin_site_link(Thread *t, ConstantPool *pool, uint32_t index)
{
    const ClassFile *file = pool->file;
    const BootstrapMethod *bootstrap = &file->bootstrap_methods[file->constants[index].first];
    Constant handle = file->constants[bootstrap->method_handle];
    const Kind *kind = find_kind(file, handle);
    /* No other class can name a hidden one, and a redefined class's links lie in another domain. */
    if (!kind || pool->holder->is_hidden || pool->revision || library_must_link() || !native_stack_check(t) ||
        !resolve_class(t, pool, file->constants[handle.second].first))
        return nullptr;
    BuiltinSite site = {.pool = pool,
                        .name = constant_member_name(file, index),
                        .arguments = {bootstrap->arguments, bootstrap->argument_count}};
    HANDLE_SCOPE(t);
    return site_resolve_type(t, &site, constant_member_descriptor(file, index), &site.type) ? kind->link(t, &site)
                                                                                            : nullptr;
}

uint32_t site_argument(const BuiltinSite *site, uint32_t number, ConstantTag tag)
{
    uint32_t index = number < site->arguments.count ? site->arguments.items[number] : 0;
    return constant_is(site->pool->file, index, tag) ? index : 0;
}

MAY_GC THROWS bool site_resolve_type(Thread *t, const BuiltinSite *site, const Symbol *descriptor, MethodType *type)
{
    if (descriptor_parameter_slots(descriptor->chars) > MAX_SITE_SLOTS)
        return false;
    type->descriptor = descriptor->chars;
    type->count = 0;
    const char *at = descriptor->chars + 1;
    for (; *at != ')'; at = descriptor_skip(at))
        if (!(type->parameters[type->count++] = class_resolve_descriptor(t, site->pool->holder, at)))
            return false;
    type->result = class_resolve_descriptor(t, site->pool->holder, at + 1);
    return type->result;
}

void site_end_target(ClassWriter *w, const char *descriptor, uint32_t max_stack)
{
    class_writer_end_method(w, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, TARGET_NAME, descriptor, max_stack);
}

bool method_is_site_target(const Method *method)
{
    return method->vm_annotations & VM_COMPILED_LAMBDA_FORM && method->name == SYMBOL(TARGET_NAME);
}

MAY_GC THROWS static Class *define_and_link(Thread *t, Class *user, const char *name, Bytes bytes, bool is_nestmate)
{
    AUTO_RELEASE const Symbol *symbol = symbol_acquire_string(name);
    Definition definition = {.loader = is_nestmate ? user->loader : loader_boot(),
                             .name = symbol,
                             .bytes = bytes,
                             .source = user->name->chars,
                             .nest_host = is_nestmate ? class_nest_host(t, user) : nullptr,
                             .is_hidden = true,
                             .is_weak = !is_nestmate && !user->domain->is_permanent,
                             .honours_annotations = !is_nestmate};
    if (is_nestmate)
        definition.protection_domain =
            handle_new(t, object_load_ref(class_mirror(user), offset_of.Class_protection_domain));
    Class *cls = exception_pending(t) ? nullptr : class_define(t, &definition);
    if (cls && definition.is_weak)
        domain_add_root(user->domain, class_mirror(cls));
    return cls && class_link(t, cls) ? cls : nullptr;
}

MAY_GC THROWS CallLink *site_define(Thread *t, const BuiltinSite *site, const char *name, Bytes bytes, bool is_nestmate)
{
    if (!bytes.data)
        return nullptr;
    Class *user = site->pool->holder, *cls = define_and_link(t, user, name, bytes, is_nestmate);
    if (!cls) {
        if (!exception_is_vm_error(exception_peek(t)))
            exception_take(t);
        return nullptr;
    }
    if (!class_initialize(t, cls)) { /* a lambda's interface has an initialiser, which cannot run a second time */
        TEXT(cause);
        class_print_name(&cause, object_class(exception_peek(t)));
        if (!exception_is_vm_error(exception_peek(t)))
            exception_wrap(t, JAVA_LANG "InternalError", "%s", cause.chars);
        return nullptr;
    }
    CallLink *link = ARENA_NEW(&user->domain->arena, CallLink, 1);
    link->target = &cls->methods[cls->method_count - 1];
    link->target->vm_annotations |= VM_COMPILED_LAMBDA_FORM; /* always inlined, and never anybody's caller */
    return link;
}
