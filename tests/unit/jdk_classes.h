/* jdk_classes.h: the classes of the installed JDK, as test material and as the verifier's world. */
#ifndef TENURE_TESTS_JDK_CLASSES_H
#define TENURE_TESTS_JDK_CLASSES_H
#include "base/map.h"
#include "base/memory.h"
#include "classfile/class_source.h"
#include "classfile/verifier.h"
#include "unit.h"
#include <stdio.h>
#include <string.h>

static inline const Image *jdk_image(void)
{
    static Image *image;
    TEXT(problem);
    if (!image)
        image = image_open(TENURE_JDK "/lib/modules", &problem);
    assert_string_equal(text_chars(&problem), "");
    return image;
}

/* The names in the JDK's `release` file, and then NULL. */
static inline const char *const *jdk_modules(void)
{
    static char line[4096];
    static const char *names[256];
    if (names[0])
        return names;
    FILE *release = fopen(TENURE_JDK "/release", "re");
    GUARANTEE(release);
    while (!has_prefix(line, "MODULES="))
        GUARANTEE(fgets(line, sizeof line, release));
    fclose(release);
    char *rest = line + strlen("MODULES=");
    for (size_t i = 0; (names[i] = strtok_r(nullptr, "\" \n", &rest)); i++)
        GUARANTEE(i + 1 < COUNT_OF(names));
    return names;
}

/* If set, these count as the JDK's too. */
static ClassSource *more_classes;

static inline Bytes jdk_bytes(const char *name)
{
    static Arena arena;
    for (const char *const *module = jdk_modules(); *module; module++) {
        Bytes bytes = image_find_class(jdk_image(), *module, name, &arena);
        if (bytes.data)
            return bytes;
    }
    return more_classes ? class_source_find_class(more_classes, name, &arena) : (Bytes){};
}

/* NULL if the JDK has no such class. */
static inline const ClassFile *jdk_class(const char *name)
{
    static Arena arena;
    static Map parsed;
    AUTO_RELEASE const Symbol *key = symbol_acquire(name, strlen(name));
    const ClassFile *file = map_get(&parsed, key);
    if (!file && jdk_bytes(name).data) {
        ClassError error = {};
        file = class_file_parse(&arena, jdk_bytes(name), (ParseOptions){.is_privileged = true}, &error);
        assert_string_equal(text_chars(&error.message), "");
        map_put(&parsed, file->name, (void *)file);
    }
    return file;
}

/* NULL unless `file` declares it. */
static inline const MemberInfo *declared_member(const ClassFile *file, const char *name, const char *descriptor)
{
    bool is_method = descriptor[0] == '(';
    const MemberInfo *members = is_method ? file->methods : file->fields;
    for (uint32_t i = 0; i < (is_method ? file->method_count : file->field_count); i++) {
        if (strcmp(members[i].name->chars, name) == 0 && strcmp(members[i].descriptor->chars, descriptor) == 0)
            return &members[i];
    }
    return nullptr;
}

typedef struct {
    const ClassFile *current;
    Text *loaded;
} JdkWorld;

static inline VerifierClass *jdk_load(void *context, const Symbol *name)
{
    text_printf(((JdkWorld *)context)->loaded, "%s ", name->chars);
    const ClassFile *current = ((JdkWorld *)context)->current;
    return (VerifierClass *)(name == current->name ? current : jdk_class(name->chars));
}

static inline VerifierClass *jdk_super(VerifierClass *cls)
{
    const ClassFile *file = (const ClassFile *)cls;
    return file->super_class ? (VerifierClass *)jdk_class(constant_text(file, file->super_class)->chars) : nullptr;
}

static inline const Symbol *jdk_name(VerifierClass *cls)
{
    return ((const ClassFile *)cls)->name;
}

static inline bool jdk_is_interface(VerifierClass *cls)
{
    return ((const ClassFile *)cls)->access & ACC_INTERFACE;
}

static inline bool jdk_is_protected_elsewhere(void *context, VerifierClass *cls, const Symbol *name,
                                              const Symbol *descriptor)
{
    const char *user = ((JdkWorld *)context)->current->name->chars;
    for (; cls; cls = jdk_super(cls)) {
        const MemberInfo *member = declared_member((const ClassFile *)cls, name->chars, descriptor->chars);
        const char *holder = jdk_name(cls)->chars;
        size_t package_length = strchr(holder, '/') ? (size_t)(strrchr(holder, '/') + 1 - holder) : 0;
        if (member)
            return member->access & ACC_PROTECTED &&
                   (strncmp(user, holder, package_length) != 0 || strchr(user + package_length, '/'));
    }
    return false;
}

/* Appends the name of each class that the verifier asks for, and a space, to `loaded`. */
static inline bool verify_against_jdk(const ClassFile *file, Text *loaded, ClassError *error)
{
    VerifierHost host = {
        &(JdkWorld){file, loaded}, jdk_load, jdk_super, jdk_name, jdk_is_interface, jdk_is_protected_elsewhere,
        (VerifierClass *)file};
    return verify_class_file(file, &host, error);
}

/* A copy with up to three bytes changed, in a block of its own so that a sanitizer sees any read beyond it. */
static inline uint8_t *mutated_copy(Bytes bytes, uint64_t *seed)
{
    GUARANTEE(bytes.data && bytes.length);
    uint8_t *copy = memcpy(mem_alloc(bytes.length), bytes.data, bytes.length);
    for (uint32_t left = 1 + random_below(seed, 3); left; left--) {
        uint8_t *victim = &copy[random_below(seed, bytes.length)];
        *victim = (uint8_t)(random_below(seed, 2) ? random_below(seed, 256) : *victim + random_below(seed, 5) - 2);
    }
    return copy;
}
#endif
