/* method.c: prints methods as error messages name them. */
#include "object/method.h"

void method_print_reference(Text *text, const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    descriptor_print_type(text, descriptor_result(descriptor->chars));
    text_append(text, " ");
    class_print_name(text, cls);
    text_printf(text, ".%s(", name->chars);
    descriptor_print_parameters(text, descriptor->chars);
    text_append(text, ")");
}

void method_print_signature(Text *text, const Method *method)
{
    method_print_reference(text, method->holder, method->name, method->descriptor);
}
