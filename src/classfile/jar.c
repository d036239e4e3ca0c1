/* jar.c: the ZIP format with its 64-bit extension, after PKWARE's APPNOTE.TXT, section 4.3. The records are
 * little-endian, as the machine is. */
#include "classfile/jar.h"
#include "base/memory.h"
#include "classfile/inflate.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum {
    LOCAL_SIGNATURE = 0x04034B50,
    CENTRAL_SIGNATURE = 0x02014B50,
    END_SIGNATURE = 0x06054B50,
    END64_SIGNATURE = 0x06064B50,
    LOCATOR_SIGNATURE = 0x07064B50,
    EXTRA_ZIP64 = 1,
    FLAG_ENCRYPTED = 1,
    METHOD_STORED = 0,
    METHOD_DEFLATED = 8,
};

/* What the local and the central header of an entry share. */
typedef struct __attribute__((packed)) {
    uint16_t version_needed, flags, method, time, date;
    uint32_t crc, packed_bytes, size_bytes;
    uint16_t name_length, extra_length;
} EntryInfo;

typedef struct __attribute__((packed)) {
    uint32_t signature;
    EntryInfo info;
} LocalHeader;

typedef struct __attribute__((packed)) {
    uint32_t signature;
    uint16_t version_made_by;
    EntryInfo info;
    uint16_t comment_length, disk, internal_attributes;
    uint32_t external_attributes, local_offset;
    char name[];
} CentralHeader;

typedef struct __attribute__((packed)) {
    uint16_t id, length;
} ExtraHeader;

typedef struct __attribute__((packed)) {
    uint32_t signature;
    uint16_t disk, directory_disk, entries_on_disk, entries;
    uint32_t directory_bytes, directory_offset;
    uint16_t comment_length;
} EndRecord;

/* The ZIP64 end record and its locator, which stand just before the EndRecord. */
typedef struct __attribute__((packed)) {
    uint32_t signature;
    uint64_t record_bytes;
    uint16_t version_made_by, version_needed;
    uint32_t disk, directory_disk;
    uint64_t entries_on_disk, entries, directory_bytes, directory_offset;
    uint32_t locator_signature, end_disk;
    uint64_t end_offset;
    uint32_t disks;
} End64Record;

typedef struct {
    const char *name;
    size_t name_length;
    const CentralHeader *header;
} Entry;

struct Jar {
    int descriptor;
    uint64_t directory_start;
    uint64_t prefix_bytes; /* a launch script may precede the archive, whose offsets leave it out */
    uint8_t *directory;
    Entry *entries; /* sorted */
    size_t entry_count;
};

void *file_read_block(int descriptor, uint64_t offset, uint64_t length)
{
    uint8_t *block = length <= INT32_MAX ? mem_try_alloc(length + 1) : nullptr;
    for (uint64_t done = 0; block && done < length;) {
        ssize_t count = pread(descriptor, block + done, length - done, (off_t)(offset + done));
        if (count > 0) {
            done += (uint64_t)count;
        } else if (!count || errno != EINTR) {
            mem_free(block);
            return nullptr;
        }
    }
    return block;
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    if (a->name_length != b->name_length)
        return a->name_length < b->name_length ? -1 : 1;
    return memcmp(a->name, b->name, a->name_length);
}

static bool index_entries(Jar *jar, size_t directory_bytes)
{
    jar->entries = mem_try_alloc((directory_bytes / sizeof(CentralHeader) + 1) * sizeof(Entry));
    if (!jar->entries)
        return false;
    size_t offset = 0;
    while (offset + sizeof(CentralHeader) <= directory_bytes) {
        const CentralHeader *header = (const CentralHeader *)(jar->directory + offset);
        if (header->signature != CENTRAL_SIGNATURE)
            return false;
        jar->entries[jar->entry_count++] = (Entry){header->name, header->info.name_length, header};
        offset += sizeof *header + header->info.name_length + header->info.extra_length + header->comment_length;
    }
    if (offset != directory_bytes)
        return false;
    qsort(jar->entries, jar->entry_count, sizeof(Entry), compare_entries);
    return true;
}

/* The directory that an end record describes, which ends at `end` in the file. */
static Jar *open_directory(int descriptor, uint64_t end, uint64_t directory_offset, uint64_t directory_bytes)
{
    if (directory_bytes > end || directory_offset > end - directory_bytes)
        return nullptr;
    Jar *jar = mem_alloc_zeroed(1, sizeof(Jar));
    jar->descriptor = descriptor;
    jar->directory_start = end - directory_bytes;
    jar->prefix_bytes = end - directory_bytes - directory_offset;
    jar->directory = file_read_block(descriptor, end - directory_bytes, directory_bytes);
    if (jar->directory && index_entries(jar, directory_bytes))
        return jar;
    jar_close(jar);
    return nullptr;
}

Jar *jar_open(int descriptor, uint64_t size_bytes)
{
    size_t tail_bytes = MIN(size_bytes, sizeof(End64Record) + sizeof(EndRecord) + UINT16_MAX);
    uint64_t tail_offset = size_bytes - tail_bytes;
    AUTO_FREE uint8_t *tail = file_read_block(descriptor, tail_offset, tail_bytes);
    for (ptrdiff_t at = (ptrdiff_t)(tail_bytes - sizeof(EndRecord)); tail && at >= 0; at--) {
        const EndRecord *end = (const EndRecord *)(tail + at);
        if (end->signature != END_SIGNATURE || (size_t)at + sizeof *end + end->comment_length > tail_bytes)
            continue;
        uint64_t position = tail_offset + (uint64_t)at;
        const End64Record *end64 = (size_t)at >= sizeof *end64 ? (const End64Record *)end - 1 : nullptr;
        Jar *jar =
            end64 && end64->signature == END64_SIGNATURE && end64->locator_signature == LOCATOR_SIGNATURE
                ? open_directory(descriptor, position - sizeof *end64, end64->directory_offset, end64->directory_bytes)
                : open_directory(descriptor, position, end->directory_offset, end->directory_bytes);
        /* What looked like the end record may have been part of the comment. */
        if (jar)
            return jar;
    }
    return nullptr;
}

void jar_close(Jar *jar)
{
    mem_free(jar->directory);
    mem_free(jar->entries);
    mem_free(jar);
}

/* In the order of the ZIP64 extra field, which holds those that did not fit in 32 bits. */
enum { SIZE, PACKED_SIZE, LOCAL_OFFSET, EXTENT_COUNT };

static void widen_extents(const CentralHeader *header, uint64_t extents[EXTENT_COUNT])
{
    const char *extras = header->name + header->info.name_length;
    for (size_t at = 0; at + sizeof(ExtraHeader) <= header->info.extra_length;) {
        const ExtraHeader *extra = (const ExtraHeader *)(extras + at);
        at += sizeof *extra;
        size_t end = MIN(at + extra->length, header->info.extra_length);
        for (int i = 0; extra->id == EXTRA_ZIP64 && i < EXTENT_COUNT && at + sizeof(uint64_t) <= end; i++) {
            if (extents[i] == UINT32_MAX) {
                memcpy(&extents[i], extras + at, sizeof(uint64_t));
                at += sizeof(uint64_t);
            }
        }
        at = end;
    }
}

Bytes jar_read(const Jar *jar, const char *name, Arena *arena)
{
    const Entry *entry =
        bsearch(&(Entry){name, strlen(name), nullptr}, jar->entries, jar->entry_count, sizeof(Entry), compare_entries);
    if (!entry || entry->header->info.flags & FLAG_ENCRYPTED)
        return (Bytes){};
    EntryInfo info = entry->header->info;
    uint64_t extents[EXTENT_COUNT] = {info.size_bytes, info.packed_bytes, entry->header->local_offset};
    widen_extents(entry->header, extents);
    uint64_t offset = jar->prefix_bytes + extents[LOCAL_OFFSET];
    AUTO_FREE LocalHeader *local = file_read_block(jar->descriptor, offset, sizeof *local);
    if (!local || local->signature != LOCAL_SIGNATURE || extents[PACKED_SIZE] > jar->directory_start)
        return (Bytes){};
    offset += sizeof *local + local->info.name_length + local->info.extra_length;
    AUTO_FREE uint8_t *data = file_read_block(jar->descriptor, offset, extents[PACKED_SIZE]);
    Bytes packed = {data, (uint32_t)extents[PACKED_SIZE]}, contents = {};
    if (data && info.method == METHOD_STORED)
        contents = (Bytes){arena_copy(arena, data, packed.length), packed.length};
    else if (data && info.method == METHOD_DEFLATED)
        contents = inflate_into_arena(packed, DEFLATE_RAW, extents[SIZE], arena);
    return crc32(0, contents.data, contents.length) == info.crc ? contents : (Bytes){};
}
