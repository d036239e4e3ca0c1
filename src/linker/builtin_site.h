/* builtin_site.h: links the call sites that javac writes for lambdas, concatenation and records without running
 * java.lang.invoke, whose start costs more than the whole boot. Each site gets a hidden class with one static method.
 * A site that is unusual or wrong is declined, and the library then links it or reports the fault. */
#ifndef TENURE_LINKER_BUILTIN_SITE_H
#define TENURE_LINKER_BUILTIN_SITE_H
#include "classfile/class_writer.h"
#include "linker/call_link.h"

/* NULL with nothing pending declines the site. So it does for the functions below. */
MAY_GC THROWS const CallLink *builtin_site_link(Thread *t, ConstantPool *pool, uint32_t index);

/* Whether it is that static method. Reflection leaves it out, so that a lambda's class looks as the library's would. */
bool method_is_site_target(const Method *method);

/* ---- For the three kinds */

#define OBJECT_TYPE "Ljava/lang/Object;"
#define STRING_TYPE "Ljava/lang/String;"

/* StringConcatFactory's limit. */
enum { MAX_SITE_SLOTS = 200 };

typedef struct {
    const char *descriptor;
    Class *result;
    uint32_t count;
    Class *parameters[MAX_SITE_SLOTS];
} MethodType;

typedef struct {
    ConstantPool *pool;
    const Symbol *name;
    MethodType type;
    IndexList arguments; /* of the bootstrap method */
} BuiltinSite;

MAY_GC THROWS const CallLink *builtin_lambda_link(Thread *t, const BuiltinSite *site);
MAY_GC THROWS const CallLink *builtin_serializable_lambda_link(Thread *t, const BuiltinSite *site);
MAY_GC THROWS const CallLink *builtin_concat_link(Thread *t, const BuiltinSite *site);
MAY_GC THROWS const CallLink *builtin_record_link(Thread *t, const BuiltinSite *site);

/* The pool index of a static argument, or 0 if there is none with that number and tag. */
uint32_t site_argument(const BuiltinSite *site, uint32_t number, ConstantTag tag);

/* Resolves the classes of a descriptor as the site's class sees them (JVMS 5.4.3.5). */
MAY_GC THROWS bool site_resolve_type(Thread *t, const BuiltinSite *site, const Symbol *descriptor, MethodType *type);

/* Ends the static method, which must be the class's last. */
void site_end_target(ClassWriter *w, const char *descriptor, uint32_t max_stack);

/* Defines and initialises the class: in the nest of the site's class, or else as one of the JDK's own.
 * The link has no appendix yet. */
MAY_GC THROWS CallLink *site_define(Thread *t, const BuiltinSite *site, const char *name, Bytes bytes,
                                    bool is_nestmate);
#endif
