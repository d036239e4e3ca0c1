/* agents.h: loads JVMTI agents, and tells them how the VM's life goes. With no agent, none of it does any work. */
#ifndef TENURE_NATIVE_AGENTS_H
#define TENURE_NATIVE_AGENTS_H
#include "object/handle.h"
#include <jni.h>

/* Runs Agent_OnLoad for those on the command line, before there is a heap. A failure ends the process. */
void agents_load(void);

/* Posts VMDeath and runs Agent_OnUnload, the first time. */
MAY_GC void agents_note_end(Thread *t);

/* These move JVMTI to its next phase, and post VMStart, VMInit and VMDeath. */
void jvmti_end_loading(void);
MAY_GC void jvmti_post_start(Thread *t);
MAY_GC void jvmti_post_init(Thread *t);
MAY_GC void jvmti_post_death(Thread *t);

/* For GetEnv. */
bool jvmti_is_version(jint version);
jint jvmti_new_environment(jint version, void **env);

/* A native method's name without the prefixes that agents have declared. */
const char *jvmti_strip_native_prefixes(const char *name);
#endif
