/* options.h: what the command line asked for, other than flags (base/flags.h) and logging (base/log.h).
 * Filled in before the boot starts, and constant from then on. */
#ifndef TENURE_RUNTIME_OPTIONS_H
#define TENURE_RUNTIME_OPTIONS_H
#include "base/vector.h"

typedef struct {
    const char *key, *value;
} Property;

/* --patch-module MODULE=PATH */
typedef struct {
    const char *module;
    const char *path; /* folders and jars, separated by colons */
} ModulePatch;

/* -ea:NAME or -da:NAME */
typedef struct {
    const char *name; /* with dots, and without a package's trailing "..." */
    bool is_package, is_enabled;
} AssertionRule;

/* -agentlib:LIBRARY=ARGUMENTS or -agentpath:LIBRARY=ARGUMENTS */
typedef struct {
    const char *library;
    const char *arguments; /* may be NULL */
    bool is_path;
} AgentOption;

/* -Xshare. ON refuses to start if the boot snapshot cannot be used. */
typedef enum { SHARE_AUTO, SHARE_OFF, SHARE_ON, SHARE_DUMP } ShareMode;

typedef struct {
    const char *java_home;
    const char *boot_class_path; /* -Xbootclasspath/a: folders and jars, separated by colons; NULL if none */
    VECTOR(ModulePatch) patches;
    VECTOR(const char *) excluded_methods; /* shell patterns for Class::method, kept from the compiler */
    VECTOR(AgentOption) agents;
    bool enable_preview;
    ShareMode share;
    VECTOR(const char *) vm_arguments; /* as RuntimeMXBean.getInputArguments lists them */
    VECTOR(Property) properties;       /* no two have one key */
    VECTOR(AssertionRule) assertion_rules;
    bool assert_in_user_classes, assert_in_system_classes;
} Options;

extern Options options;

/* Takes `arguments` and the other sources of option_words.h. A bad option is reported, and makes the result
 * false. `ignore_unrecognized` is the field of JavaVMInitArgs. */
bool options_parse(const char *const *arguments, size_t count, bool ignore_unrecognized);

/* Adds the properties that describe the VM and its home. */
void options_add_vm_properties(const char *jdk_version);

/* The value that a system property starts with, or NULL. */
const char *options_property(const char *key);

/* Appends `vm_arguments`, with blanks between them. */
void options_print_vm_arguments(Text *text);

/* Copies both strings. */
void options_set_property(const char *key, const char *value);
#endif
