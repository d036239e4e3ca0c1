/* method.h: a Method is a stable identity; its MethodBody is what runs, and what frames name. */
#ifndef TENURE_OBJECT_METHOD_H
#define TENURE_OBJECT_METHOD_H
#include "object/class.h"

typedef struct Code Code;

typedef struct MethodBody {
    Method *method;
    ConstantPool *pool;
    const Bytecode *bytecode; /* NULL if native or abstract */
    Code *code;               /* the register form; NULL until the first call */
} MethodBody;

/* The signature-polymorphic methods that the interpreter itself carries out. The linker makes one Method for each
 * descriptor in use: native, and hidden from stack walks. */
typedef enum {
    POLYMORPHIC_NONE,
    POLYMORPHIC_INVOKE_BASIC,
    POLYMORPHIC_LINK_TO_STATIC,
    POLYMORPHIC_LINK_TO_SPECIAL,
    POLYMORPHIC_LINK_TO_VIRTUAL,
    POLYMORPHIC_LINK_TO_INTERFACE,
} PolymorphicKind;

enum { NO_VTABLE_INDEX = -1 };

struct Method {
    Class *holder;
    const Symbol *name, *descriptor;
    const MemberInfo *info;
    MethodBody *body;        /* never NULL */
    MetaAddress native_plan; /* see runtime/native_plan.h; 0 until made */
    /* Set when the holder is defined. Resolved methods with one index select the same method in any receiver class
     * that has them both. NO_VTABLE_INDEX if static, private, final, a constructor, or declared by a final class or an
     * interface. */
    int32_t vtable_index;
    uint16_t access, vm_annotations;
    uint16_t argument_slots; /* the receiver included */
    uint8_t result_type;     /* BasicType */
    uint8_t polymorphic;     /* PolymorphicKind */
};

static inline bool method_is_static(const Method *method)
{
    return method->access & ACC_STATIC;
}

/* Appends "void java.lang.Object.wait(long, int)". */
void method_print_signature(Text *text, const Method *method);

/* The same, for a method that may not exist, or as seen in a subclass of its holder. */
void method_print_reference(Text *text, const Class *cls, const Symbol *name, const Symbol *descriptor);
#endif
