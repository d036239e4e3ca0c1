/* agent.c: a JVMTI agent for tests/java/agents. It prints what happens to it, and fails to load if told to. */
#include <jvmti.h>
#include <stdio.h>
#include <string.h>

static void say(const char *what, int number)
{
    printf("%s %d\n", what, number);
    fflush(stdout);
}

static int phase_of(jvmtiEnv *jvmti)
{
    jvmtiPhase phase = 0;
    (*jvmti)->GetPhase(jvmti, &phase);
    return phase;
}

static void JNICALL on_start(jvmtiEnv *jvmti, JNIEnv *env)
{
    say("start in phase", phase_of(jvmti));
}

static void JNICALL on_init(jvmtiEnv *jvmti, JNIEnv *env, jthread thread)
{
    say("init in phase", phase_of(jvmti));
    say("the thread is one:", (*env)->IsInstanceOf(env, thread, (*env)->FindClass(env, "java/lang/Thread")));
    say("tags without the capability:", (*jvmti)->SetTag(jvmti, thread, 1));
    jboolean is_modifiable;
    say("a thread as a class:", (*jvmti)->IsModifiableClass(jvmti, thread, &is_modifiable));
}

static void JNICALL on_death(jvmtiEnv *jvmti, JNIEnv *env)
{
    say("death in phase", phase_of(jvmti));
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    jvmtiEnv *jvmti;
    if ((options && strcmp(options, "fail") == 0) || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK)
        return JNI_ERR;
    say(options ? options : "no options", phase_of(jvmti));
    if (options && strcmp(options, "debug") == 0)
        say("breakpoints:",
            (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_generate_breakpoint_events = 1}));
    say("steps without the capability:",
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, nullptr));
    jvmtiEventCallbacks callbacks = {.VMStart = on_start, .VMInit = on_init, .VMDeath = on_death};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    const jvmtiEvent events[] = {JVMTI_EVENT_VM_START, JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH};
    for (size_t i = 0; i < sizeof events / sizeof *events; i++)
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, events[i], nullptr);
    return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved)
{
    return (jint)strlen(options);
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm)
{
    say("unloaded", 0);
}

JNIEXPORT jint JNICALL Java_agents_Wrapped_answer(JNIEnv *env, jclass cls)
{
    return 42;
}
