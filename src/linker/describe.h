/* describe.h: the phrases that linkage errors are made of, worded as HotSpot words them. Each result lies in `words`,
 * a scratch arena. */
#ifndef TENURE_LINKER_DESCRIBE_H
#define TENURE_LINKER_DESCRIBE_H
#include "object/method.h"

/* "java.util.Map$Entry" */
const char *describe_class(Arena *words, const Class *cls);
const char *describe_name(Arena *words, const char *internal_name);

/* "interface", "abstract class" or "class" */
const char *describe_kind(const Class *cls);

/* "private ", "protected " or "" */
const char *describe_restriction(uint16_t access);

/* "void java.lang.Object.wait(long)" */
const char *describe_method(Arena *words, const Method *method);
const char *describe_method_reference(Arena *words, const Class *cls, const Symbol *name, const Symbol *descriptor);

/* "void wait(long)" */
const char *describe_unqualified_method(Arena *words, const Symbol *name, const Symbol *descriptor);

/* "'bootstrap'", "'app'" or "my.Loader @1b6d3586" */
const char *describe_loader(Arena *words, const Loader *loader);

/* As class_print_origins, and as class_print_origin followed by ", parent loader 'app'" unless the loader is built in.
 */
const char *describe_origins(Arena *words, const Class *first, const Class *second);
const char *describe_origin_with_parent(Arena *words, const Class *cls);
#endif
