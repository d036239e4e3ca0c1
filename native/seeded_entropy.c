/* seeded_entropy.c: see seeded_entropy.h. */
#include "native/seeded_entropy.h"
#include "native/intrinsic.h"
#include "threads/scheduler.h"

#define PROVIDER "sun/security/provider/"

static IntrinsicResult fill(const Object *array)
{
    scheduler_draw_bytes(ARRAY_ELEMENTS(array, uint8_t), (size_t)array_length(array));
    return done_void();
}

INTRINSIC(read_device)
{
    return fill(argument_object(arguments, 1));
}

INTRINSIC(generate_seed)
{
    return fill(argument_object(arguments, 0));
}

/* It would digest the names of temporary files and network adapters. Its callers take null for nothing to add. */
INTRINSIC_VALUE(get_system_entropy, slot_of_object(nullptr))

Intrinsic seeded_entropy_find(const Method *method)
{
    static const struct {
        const char *holder, *name, *descriptor;
        Intrinsic intrinsic;
    } sources[] = {
        {PROVIDER "NativePRNG$RandomIO", "readFully", "(Ljava/io/InputStream;[B)V", read_device},
        {PROVIDER "SeedGenerator", "generateSeed", "([B)V", generate_seed},
        {PROVIDER "SeedGenerator", "getSystemEntropy", "()[B", get_system_entropy},
    };
    for (size_t i = 0; method->holder->is_trusted && i < COUNT_OF(sources); i++) {
        if (!strcmp(method->name->chars, sources[i].name) && !strcmp(method->holder->name->chars, sources[i].holder) &&
            !strcmp(method->descriptor->chars, sources[i].descriptor))
            return sources[i].intrinsic;
    }
    return nullptr;
}
