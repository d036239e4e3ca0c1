/* backtrace_element.c: turns recorded frames into StackTraceElements and text. */
#include "gc/barrier.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "object/revision.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/java_string.h"

enum { NATIVE_METHOD_LINE = -2 };

static int frame_line(BacktraceFrame frame)
{
    const MethodBody *body = meta_pointer(frame.body);
    return body->bytecode ? bytecode_line_number(body->pool->file, body->bytecode, frame.pc) : NATIVE_METHOD_LINE;
}

MAY_GC THROWS static bool store_name(Thread *t, Handle element, uint32_t offset, const Symbol *name)
{
    Object *string = name ? string_intern_symbol(t, name) : nullptr;
    object_store_ref(handle_get(element), offset, string);
    return string || !name;
}

MAY_GC THROWS bool backtrace_fill_element(Thread *t, Handle element, BacktraceFrame frame)
{
    const MethodBody *body = meta_pointer(frame.body);
    const Method *method = body->method;
    const Class *cls = method->holder;
    HANDLE_SCOPE(t);
    pool_keep(t, body->pool);
    Object *class_name = string_of_class_name(t, cls);
    if (!class_name)
        return false;
    Object *raw = handle_get(element), *loader = loader_object(cls->loader);
    object_store_ref(raw, offset_of.StackTraceElement_declaringClass, class_name);
    object_store_ref(raw, offset_of.StackTraceElement_declaringClassObject, class_mirror(cls));
    if (loader)
        object_store_ref(raw, offset_of.StackTraceElement_classLoaderName,
                         object_load_ref(loader, offset_of.ClassLoader_name));
    OBJECT_FIELD(raw, int32_t, offset_of.StackTraceElement_lineNumber) = frame_line(frame);
    return store_name(t, element, offset_of.StackTraceElement_methodName, method->name) &&
           store_name(t, element, offset_of.StackTraceElement_fileName, body->pool->file->source_file) &&
           store_name(t, element, offset_of.StackTraceElement_moduleName, class_module_name(cls)) &&
           store_name(t, element, offset_of.StackTraceElement_moduleVersion, class_module_version(cls));
}

MAY_GC THROWS Object *backtrace_to_elements(Thread *t, const Backtrace *trace)
{
    Class *cls = loader_load(t, loader_boot(), SYMBOL("java/lang/StackTraceElement"));
    if (!cls || !class_initialize(t, cls))
        return nullptr;
    HANDLE_SCOPE(t);
    Handle elements = handle_new(t, array_new_of(t, cls, (int32_t)trace->count));
    Handle element = handle_new(t, nullptr);
    for (uint32_t i = 0; i < trace->count && !exception_pending(t); i++) {
        handle_set(element, object_new(t, cls));
        if (handle_get(element) && backtrace_fill_element(t, element, trace->items[i]))
            array_store_ref(handle_get(elements), (int32_t)i, handle_get(element));
    }
    return exception_pending(t) ? nullptr : handle_get(elements);
}

static void print_frame(Text *text, BacktraceFrame frame, bool names_module)
{
    const Method *method = ((const MethodBody *)meta_pointer(frame.body))->method;
    const Symbol *module = class_module_name(method->holder), *version = class_module_version(method->holder);
    const Symbol *source = method->holder->file->source_file;
    int line = frame_line(frame);
    class_print_name(text, method->holder);
    text_printf(text, ".%s(", method->name->chars);
    if (module && names_module)
        text_printf(text, "%s%s%s/", module->chars, version ? "@" : "", version ? version->chars : "");
    if (line == NATIVE_METHOD_LINE)
        text_append(text, "Native Method)");
    else if (source && line >= 0)
        text_printf(text, "%s:%d)", source->chars, line);
    else
        text_printf(text, "%s)", source ? source->chars : "Unknown Source");
}

void backtrace_print_frame(Text *text, BacktraceFrame frame)
{
    print_frame(text, frame, true);
}

void backtrace_print_place(Text *text, BacktraceFrame frame)
{
    print_frame(text, frame, false);
}
