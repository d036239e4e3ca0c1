/* image.c: finds resources in a mapped lib/modules (jimage format 1.0). Every offset in it is checked before use.
 *
 *   header | redirects | location offsets | locations | strings | resources
 *
 * The two tables form a perfect hash of names such as /java.base/java/lang/Object.class. */
#include "base/memory.h"
#include "classfile/class_source.h"
#include "classfile/inflate.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define IMAGE_MAGIC 0xCAFEDADA
#define PACKED_MAGIC 0xCAFEFAFA

enum { IMAGE_VERSION = 1 << 16, HASH_MULTIPLIER = 0x01000193 };

typedef struct {
    uint32_t magic, version, flags, resource_count, table_length, location_bytes, string_bytes;
} ImageHeader;

/* Precedes a compressed resource. */
typedef struct __attribute__((packed)) {
    uint32_t magic;
    uint64_t packed_bytes, size_bytes;
    uint32_t method, configuration;
    uint8_t is_terminal;
} PackedHeader;

struct Image {
    const ImageHeader *header;
    const int32_t *redirects;
    const uint32_t *location_offsets;
    const uint8_t *locations, *resources;
    const char *strings;
    size_t resource_bytes;
};

/* The attributes of a location, by the kind in their tags. The first four are offsets of strings. */
typedef enum { MODULE = 1, PARENT, BASE, EXTENSION, OFFSET, PACKED_SIZE, SIZE, ATTRIBUTE_COUNT } LocationAttribute;

typedef struct {
    uint64_t values[ATTRIBUTE_COUNT];
} Location;

static const char *image_string(const Image *image, uint64_t offset)
{
    return offset < image->header->string_bytes ? image->strings + offset : "";
}

static bool read_location(const Image *image, size_t offset, Location *location)
{
    *location = (Location){};
    while (offset < image->header->location_bytes) {
        uint8_t tag = image->locations[offset++];
        uint32_t kind = tag >> 3, length = (tag & 7) + 1;
        if (!kind)
            return true;
        if (kind >= ATTRIBUTE_COUNT || offset + length > image->header->location_bytes)
            break;
        for (; length; length--)
            location->values[kind] = location->values[kind] << 8 | image->locations[offset++];
    }
    return false;
}

static bool has_name(const Image *image, const Location *location, const char *name)
{
    static const struct {
        char before, after;
    } separators[] = {[MODULE] = {'/', '/'}, [PARENT] = {0, '/'}, [BASE] = {0, 0}, [EXTENSION] = {'.', 0}};
    for (LocationAttribute kind = MODULE; kind <= EXTENSION; kind++) {
        const char *part = image_string(image, location->values[kind]);
        size_t length = strlen(part);
        if (!length)
            continue;
        if ((separators[kind].before && *name++ != separators[kind].before) || strncmp(name, part, length) != 0)
            return false;
        name += length;
        if (separators[kind].after && *name++ != separators[kind].after)
            return false;
    }
    return !*name;
}

static uint32_t table_slot(const Image *image, const char *name, uint32_t seed)
{
    uint32_t hash = seed;
    for (; *name; name++)
        hash = hash * HASH_MULTIPLIER ^ (uint8_t)*name;
    return (hash & INT32_MAX) % image->header->table_length;
}

/* The resource as it is stored, or no data. */
static Bytes find_stored(const Image *image, const char *name, bool *is_packed)
{
    int32_t redirect = image->redirects[table_slot(image, name, HASH_MULTIPLIER)];
    uint32_t slot = redirect > 0 ? table_slot(image, name, (uint32_t)redirect) : (uint32_t)(-1 - redirect);
    Location location;
    if (slot >= image->header->table_length || !read_location(image, image->location_offsets[slot], &location) ||
        !has_name(image, &location, name))
        return (Bytes){};
    *is_packed = location.values[PACKED_SIZE];
    uint64_t offset = location.values[OFFSET], length = location.values[*is_packed ? PACKED_SIZE : SIZE];
    if (offset > image->resource_bytes || length > MIN(image->resource_bytes - offset, INT32_MAX))
        return (Bytes){};
    return (Bytes){image->resources + offset, (uint32_t)length};
}

static Bytes unpack(const Image *image, Bytes stored, Arena *arena)
{
    const PackedHeader *header = (const PackedHeader *)stored.data;
    if (stored.length < sizeof *header || header->magic != PACKED_MAGIC ||
        strcmp(image_string(image, header->method), "zip") != 0)
        return (Bytes){};
    Bytes packed = {stored.data + sizeof *header, stored.length - (uint32_t)sizeof *header};
    return inflate_into_arena(packed, DEFLATE_WITH_ZLIB_HEADER, header->size_bytes, arena);
}

Bytes image_find_class(const Image *image, const char *module, const char *name, Arena *arena)
{
    TEXT(path);
    const char *parts[] = {"/", module, "/", name, ".class"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_append(&path, parts[i]);
    bool is_packed = false;
    Bytes stored = find_stored(image, text_chars(&path), &is_packed);
    return is_packed ? unpack(image, stored, arena) : stored;
}

/* Returns what is wrong, or NULL. */
static const char *read_index(Image *image, const void *mapping, size_t size_bytes)
{
    const ImageHeader *header = mapping;
    if (size_bytes < sizeof *header || header->magic != IMAGE_MAGIC)
        return "not a module image";
    if (header->version != IMAGE_VERSION)
        return "unknown version of the image format";
    size_t index_bytes =
        sizeof *header + (size_t)header->table_length * 8 + header->location_bytes + header->string_bytes;
    if (!header->table_length || !header->string_bytes || index_bytes > size_bytes ||
        ((const char *)mapping)[index_bytes - 1])
        return "damaged index";
    image->header = header;
    image->redirects = (const int32_t *)(header + 1);
    image->location_offsets = (const uint32_t *)image->redirects + header->table_length;
    image->locations = (const uint8_t *)(image->location_offsets + header->table_length);
    image->strings = (const char *)image->locations + header->location_bytes;
    image->resources = (const uint8_t *)mapping + index_bytes;
    image->resource_bytes = size_bytes - index_bytes;
    SCRATCH_ARENA(scratch);
    if (!image_find_class(image, "java.base", "java/lang/Object", &scratch).data)
        return "java.lang.Object is missing, damaged, or compressed other than by jlink --compress=2";
    return nullptr;
}

Image *image_open(const char *path, Text *problem)
{
    struct stat status = {};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    void *mapping = descriptor < 0 || fstat(descriptor, &status) != 0
                        ? MAP_FAILED
                        : mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
    Image image;
    const char *reason = mapping == MAP_FAILED ? strerror(errno) : read_index(&image, mapping, (size_t)status.st_size);
    if (descriptor >= 0)
        close(descriptor);
    if (!reason)
        return memcpy(mem_alloc(sizeof image), &image, sizeof image);
    if (mapping != MAP_FAILED)
        munmap(mapping, (size_t)status.st_size);
    text_printf(problem, "%s: %s", path, reason);
    return nullptr;
}

void image_close(Image *image)
{
    munmap((void *)image->header, image_bytes(image).length);
    mem_free(image);
}

Bytes image_bytes(const Image *image)
{
    const uint8_t *start = (const uint8_t *)image->header;
    return (Bytes){start, (uint32_t)(image->resources + image->resource_bytes - start)};
}

/* The kernel maps the whole aligned 64 KB around a fault, which is some twenty classes for each that is wanted. */
void image_release(const Image *image, Bytes bytes)
{
    const size_t window_bytes = 64 * KB;
    uintptr_t start = (uintptr_t)bytes.data, first = (uintptr_t)image->resources, end = first + image->resource_bytes;
    if (start < first || start >= end)
        return;
    first = MAX(align_down(start, window_bytes), align_down(first, PAGE_BYTES));
    madvise((void *)first, MIN(align_up(start + bytes.length, window_bytes), end) - first, MADV_DONTNEED);
}
