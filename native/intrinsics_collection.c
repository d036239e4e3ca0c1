/* intrinsics_collection.c: look-ups in the JDK's collections that need run none of the program's code. That holds for
 * keys of the final classes String, Integer, Long and Class, and for enums, whose hashCode and equals are final. */
#include "native/intrinsic.h"
#include "runtime/java_string.h"

/* A longer chain has become a tree, or a race has made it a loop. */
enum { MAX_CHAIN_LENGTH = 8 };

/* Every link is read once: other threads may be changing the map. */
#define LOAD_REF(object, offset) OBJECT_FIELD(object, const volatile Ref, offset)

/* The key's hashCode with its halves mixed, as both maps do. False for other keys, and for a hash not yet computed. */
static ALWAYS_INLINE bool spread_hash(const Object *key, uint32_t *spread)
{
    if (!key)
        return false;
    const Class *cls = object_class(key);
    uint32_t hash;
    if (cls == known.Integer) {
        hash = OBJECT_FIELD(key, uint32_t, offset_of.Integer_value);
    } else if (cls == known.Long) {
        uint64_t value = OBJECT_FIELD(key, uint64_t, offset_of.Long_value);
        hash = (uint32_t)(value ^ value >> 32);
    } else {
        bool has_identity = cls == known.Class || (cls->super && cls->super == known.Enum);
        hash = cls == known.String ? OBJECT_FIELD(key, uint32_t, offset_of.String_hash) : has_identity ? key->hash : 0;
        if (!hash)
            return false;
    }
    *spread = hash ^ hash >> 16;
    return true;
}

/* For a `key` that spread_hash accepts, and another object whose hash is the same. */
static inline bool is_equal_copy(const Object *key, const Object *other)
{
    const Class *cls = object_class(key);
    if (!other || object_class(other) != cls)
        return false;
    if (cls == known.Long)
        return OBJECT_FIELD(key, int64_t, offset_of.Long_value) == OBJECT_FIELD(other, int64_t, offset_of.Long_value);
    if (cls != known.String)
        return cls == known.Integer;
    StringView first = string_view(key), second = string_view(other);
    return first.length == second.length && first.coder == second.coder &&
           bytes_mismatch(first.bytes, second.bytes, view_size_bytes(first)) == view_size_bytes(first);
}

typedef struct {
    uint32_t table, hash, key, next;
    uint32_t hash_mask; /* a node with other bits in its hash is no entry, but a tree or a forwarder */
} MapLayout;

/* The node of the receiver that holds the key in argument 1, or null. */
static ALWAYS_INLINE IntrinsicResult find_node(Arguments arguments, MapLayout layout)
{
    const Object *key = argument_object(arguments, 1);
    uint32_t hash;
    if (!spread_hash(key, &hash))
        return INTRINSIC_DECLINED;
    hash &= layout.hash_mask;
    const Object *table = ref_decode(LOAD_REF(argument_receiver(arguments), layout.table));
    Ref link = table && array_length(table)
                   ? ARRAY_ELEMENTS(table, const volatile Ref)[hash & (uint32_t)(array_length(table) - 1)]
                   : 0;
    for (int length = 0; link; length++) {
        const Object *node = ref_decode_nonnull(link);
        uint32_t node_hash = OBJECT_FIELD(node, uint32_t, layout.hash);
        Ref node_key = LOAD_REF(node, layout.key);
        if (node_hash == hash && (node_key == argument(arguments, 1).ref || is_equal_copy(key, ref_decode(node_key))))
            break;
        if (length == MAX_CHAIN_LENGTH || (node_hash & ~layout.hash_mask))
            return INTRINSIC_DECLINED;
        link = LOAD_REF(node, layout.next);
    }
    return INTRINSIC_DONE((Slot){.bits = link});
}

INTRINSIC(hash_map_hash)
{
    uint32_t hash;
    return spread_hash(argument_object(arguments, 0), &hash) ? done_int((int32_t)hash) : INTRINSIC_DECLINED;
}

/* The nodes of a tree are chained through `next` too. */
INTRINSIC(hash_map_get_node)
{
    return find_node(arguments, (MapLayout){offset_of.HashMap_table, offset_of.HashNode_hash, offset_of.HashNode_key,
                                            offset_of.HashNode_next, UINT32_MAX});
}

INTRINSIC(concurrent_map_get)
{
    IntrinsicResult node =
        find_node(arguments, (MapLayout){offset_of.ConcurrentMap_table, offset_of.ConcurrentNode_hash,
                                         offset_of.ConcurrentNode_key, offset_of.ConcurrentNode_next, INT32_MAX});
    if (node.is_done && node.value.ref)
        node.value.bits = LOAD_REF(ref_decode_nonnull(node.value.ref), offset_of.ConcurrentNode_val);
    return node;
}

INTRINSIC(array_list_get)
{
    const Object *list = argument_receiver(arguments);
    const Object *elements = ref_decode(LOAD_REF(list, offset_of.ArrayList_elementData));
    int32_t index = argument_int(arguments, 1);
    if (!elements || (uint32_t)index >= (uint32_t)array_length(elements) ||
        index >= OBJECT_FIELD(list, int32_t, offset_of.ArrayList_size))
        return INTRINSIC_DECLINED;
    return INTRINSIC_DONE((Slot){.bits = ARRAY_ELEMENTS(elements, Ref)[index]});
}

BUILTINS("java/util/HashMap", {"hash", "(Ljava/lang/Object;)I", nullptr, hash_map_hash},
         {"getNode", "(Ljava/lang/Object;)Ljava/util/HashMap$Node;", nullptr, hash_map_get_node});
BUILTINS("java/util/concurrent/ConcurrentHashMap",
         {"get", "(Ljava/lang/Object;)Ljava/lang/Object;", nullptr, concurrent_map_get});
BUILTINS("java/util/ArrayList", {"get", "(I)Ljava/lang/Object;", nullptr, array_list_get});
