/* resolve.c: resolves classes and constants; see resolve.h.
 * A pool's word goes once, by CAS, from 0 to the result, or to a LinkFailure with the low bit set. */
#include "linker/resolve.h"
#include "base/atomics.h"
#include "linker/access.h"
#include "linker/call_link.h"
#include "linker/link_failure.h"
#include "linker/loader.h"
#include "object/revision.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

enum { FAILED = 1 };

static bool is_failure(const void *word)
{
    return (uintptr_t)word & FAILED;
}

MAY_GC THROWS static void *unpack(Thread *t, void *word)
{
    if (!is_failure(word))
        return word;
    link_failure_raise(t, (const LinkFailure *)((char *)word - FAILED));
    return nullptr;
}

/* Records this thread's `result`, or the pending error if that is NULL, and returns the outcome that counts: the
 * first. Other exceptions than LinkageErrors are not outcomes. */
MAY_GC THROWS static void *settle(Thread *t, ConstantPool *pool, uint32_t index, void *result)
{
    const char *word = result;
    if (!result) {
        word = (const char *)link_failure_record(t, pool_domain(pool));
        if (!word)
            return nullptr;
        word += FAILED;
    }
    if (atomic_cas_u32(pool_word(pool, index), 0, meta_address(word)))
        return result;
    exception_take(t);
    return unpack(t, pool_word_load(pool_word(pool, index)));
}

static NOINLINE MetaAddress *make_words(ConstantPool *pool)
{
    MetaAddress *words = ARENA_NEW(&pool_domain(pool)->arena, MetaAddress, pool->file->constant_count);
    words[pool->file->this_class] = meta_address(pool->holder);
    atomic_cas_pointer(&pool->resolved, nullptr, words);
    return pool->resolved;
}

MetaAddress *pool_word(ConstantPool *pool, uint32_t index)
{
    MetaAddress *words = atomic_load_pointer(&pool->resolved);
    return &(words ?: make_words(pool))[index];
}

MAY_GC THROWS static Class *load_and_check(Thread *t, Class *user, const Symbol *name)
{
    /* A hidden class can be named only from its own file. */
    if (user->is_hidden && name == user->file->name)
        return user;
    Class *cls = loader_load(t, user->loader, name);
    return cls && class_check_package_access(t, user->loader, user, cls) && class_check_access(t, user, cls) ? cls
                                                                                                             : nullptr;
}

MAY_GC THROWS Class *resolve_class(Thread *t, ConstantPool *pool, uint32_t index)
{
    void *word = pool_word_load(pool_word(pool, index));
    if (word && !is_failure(word))
        return word;
    HANDLE_SCOPE(t);
    pool_keep(t, pool);
    if (word)
        return unpack(t, word);
    return settle(t, pool, index, load_and_check(t, pool->holder, constant_text(pool->file, index)));
}

Class *resolved_class(const ConstantPool *pool, uint32_t index)
{
    void *word = index == pool->file->this_class ? pool->holder : resolved_member(pool, index);
    return is_failure(word) ? nullptr : word;
}

MAY_GC THROWS Ref *resolve_constant(Thread *t, ConstantPool *pool, uint32_t index)
{
    ConstantTag tag = pool->file->tags[index];
    if (tag == CONSTANT_CLASS) {
        const Class *cls = resolve_class(t, pool, index);
        return cls ? cls->mirror : nullptr;
    }
    void *word = pool_word_load(pool_word(pool, index));
    if (word)
        return unpack(t, word);
    Object *value = tag == CONSTANT_STRING ? string_intern_symbol(t, constant_text(pool->file, index))
                                           : call_link_make_constant(t, pool, index);
    Ref *root = exception_pending(t) ? nullptr : domain_add_root(pool_domain(pool), value);
    Ref *winner = settle(t, pool, index, root);
    if (root && winner != root)
        domain_set_root(root, nullptr);
    return winner;
}
