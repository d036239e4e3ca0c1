/* crash.c: the faults of tests/java/jni/CrashTest.java. */
#define TEST CrashTest
#include "natives.h"

static __attribute__((noinline)) void store_through(volatile int *pointer)
{
    *pointer = 1;
}

NATIVE(jint, store, jlong address)
{
    store_through((volatile int *)address);
    return 1;
}

NATIVE(jint, recurse, jint depth)
{
    volatile jint room[100] = {depth};
    return depth < 0 ? 0 : Java_jni_CrashTest_recurse(env, self, depth + 1) + room[0];
}
