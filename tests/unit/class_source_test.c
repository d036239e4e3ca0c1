/* class_source_test.c: images, jars and folders, sound and damaged. */
#include "jdk_classes.h"
#include "scratch_folder.h"
#include <zlib.h>

static const char contents[] = "not a class file, not a class file, not a class file";
enum { CONTENT_BYTES = sizeof contents - 1 };

/* Appends each value in `size_bytes` little-endian bytes. */
#define PUT(text, size_bytes, ...) \
    put_all(text, size_bytes, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / 8)

static void put_all(Text *text, size_t size_bytes, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_append_bytes(text, &values[i], size_bytes);
}

/* The contents, deflated, with zlib's 2-byte header and 4-byte trailer. */
static Bytes packed_contents(void)
{
    static uint8_t packed[128];
    uLongf length = sizeof packed;
    assert_int_equal(compress(packed, &length, (const uint8_t *)contents, CONTENT_BYTES), Z_OK);
    return (Bytes){packed, (uint32_t)length};
}

static void write_file(const char *path, const void *bytes, size_t length)
{
    unlink(path);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
}

static bool is_contents(Bytes bytes)
{
    return bytes.length == CONTENT_BYTES && memcmp(bytes.data, contents, CONTENT_BYTES) == 0;
}

/* A jar of p/A.class, behind a launch script, whose comment looks like an end record. */
static void build_jar(Text *jar, bool is_deflated, bool is_zip64)
{
    const char name[] = "p/A.class";
    Bytes data = is_deflated ? (Bytes){packed_contents().data + 2, packed_contents().length - 6}
                             : (Bytes){(const uint8_t *)contents, CONTENT_BYTES};
    uint64_t wide = is_zip64 ? UINT32_MAX : 0;
    TEXT(info);
    PUT(&info, 2, 45, 0, is_deflated ? 8 : 0, 0, 0);
    PUT(&info, 4, crc32(0, (const uint8_t *)contents, CONTENT_BYTES), data.length | wide, CONTENT_BYTES | wide);
    PUT(&info, 2, strlen(name));
    text_append(jar, "#!/bin/sh\n");
    size_t start = jar->length;
    PUT(jar, 4, 0x04034B50);
    text_append_bytes(jar, info.chars, info.length);
    PUT(jar, 2, 0);
    text_append(jar, name);
    text_append_bytes(jar, data.data, data.length);
    size_t directory = jar->length;
    PUT(jar, 6, 0x02014B50);
    text_append_bytes(jar, info.chars, info.length);
    PUT(jar, 2, is_zip64 ? 32 : 0, 0, 0, 0);
    PUT(jar, 4, 0, wide);
    text_append(jar, name);
    if (is_zip64) {
        PUT(jar, 2, 0xCAFE, 0, 1, 24);
        PUT(jar, 8, CONTENT_BYTES, data.length, 0);
    }
    size_t end = jar->length;
    if (is_zip64) {
        PUT(jar, 4, 0x06064B50, 44, 0, 0, 0, 0);
        PUT(jar, 8, 1, 1, end - directory, directory - start);
        PUT(jar, 4, 0x07064B50, 0, end - start, 0, 1);
    }
    PUT(jar, 4, 0x06054B50, 0, 0x10001, (end - directory) | wide, (directory - start) | wide);
    PUT(jar, 2, 22, 0x4B50, 0x0605, 0, 0, 1, 1, 50, 0, 0, 0, 0);
}

/* Whether the path yields the contents. Whatever it yields must be just that. */
static bool yields_contents(const char *path)
{
    ClassSource *source = class_source_open(path);
    if (!source)
        return false;
    SCRATCH_ARENA(arena);
    assert_string_equal(class_source_path(source), path);
    assert_null(class_source_find_class(source, "p/Missing", &arena).data);
    Bytes found = class_source_find_class(source, "p/A", &arena);
    assert_true(!found.data || is_contents(found));
    class_source_close(source);
    return found.data;
}

TEST(test_a_folder_yields_only_regular_files)
{
    scratch_write("classes/p/A.class", contents);
    assert_int_equal(mkdir("classes/p/Missing.class", 0700), 0);
    assert_true(yields_contents("classes"));
    assert_null(class_source_open("absent"));
    assert_null(class_source_open("classes/p/A.class"));
}

TEST(test_a_jar_yields_its_entry_intact_or_not_at_all)
{
    uint64_t seed = 2;
    for (int kind = 0; kind < 4; kind++) {
        TEXT(jar);
        build_jar(&jar, kind & 1, kind & 2);
        write_file("a.jar", jar.chars, jar.length);
        assert_true(yields_contents("a.jar"));
        for (size_t length = 0; length < jar.length; length++) {
            write_file("a.jar", jar.chars, length);
            assert_false(yields_contents("a.jar"));
        }
        int intact = 0;
        for (int i = 0; i < 500; i++) {
            AUTO_FREE uint8_t *copy = mutated_copy((Bytes){(uint8_t *)jar.chars, (uint32_t)jar.length}, &seed);
            write_file("a.jar", copy, jar.length);
            intact += yields_contents("a.jar");
        }
        assert_in_range(intact, 1, 400);
    }
}

TEST(test_the_jdk_image_knows_the_classes_of_each_module)
{
    assert_memory_equal(jdk_bytes("java/sql/Date").data, "\xCA\xFE\xBA\xBE", 4);
    assert_null(image_find_class(jdk_image(), "java.sql", "java/lang/Object", nullptr).data);
    for (int i = 0; i < 1000; i++) {
        TEXT(name);
        text_printf(&name, "java/lang/Missing%d", i);
        assert_null(jdk_bytes(name.chars).data);
    }
}

/* An image whose one resource is java.lang.Object, packed as jlink --compress=2 does. */
static void build_image(Text *image)
{
    enum { PACKED_HEADER_BYTES = 29 };
    static const char strings[] = "\0java.base\0java/lang\0Object\0class\0zip";
    Bytes packed = packed_contents();
    PUT(image, 4, 0xCAFEDADA, 1 << 16, 0, 1, 1, 11, sizeof strings, UINT32_MAX, 0);
    PUT(image, 1, 1 << 3, 1, 2 << 3, 11, 3 << 3, 21, 4 << 3, 28, 6 << 3, PACKED_HEADER_BYTES + packed.length, 0);
    text_append_bytes(image, strings, sizeof strings);
    PUT(image, 4, 0xCAFEFAFA, packed.length, 0, CONTENT_BYTES, 0, 34, 0);
    PUT(image, 1, 1);
    text_append_bytes(image, packed.data, packed.length);
}

static bool image_yields_contents(const void *bytes, size_t length)
{
    write_file("modules", bytes, length);
    TEXT(problem);
    SCRATCH_ARENA(arena);
    Image *image = image_open("modules", &problem);
    assert_true(image || strncmp(text_chars(&problem), "modules: ", 9) == 0);
    if (!image)
        return false;
    bool is_found = is_contents(image_find_class(image, "java.base", "java/lang/Object", &arena));
    image_close(image);
    return is_found;
}

TEST(test_a_compressed_image_is_read_and_a_damaged_one_refused)
{
    TEXT(image);
    build_image(&image);
    assert_true(image_yields_contents(image.chars, image.length));
    for (size_t length = 0; length < image.length; length++)
        assert_false(image_yields_contents(image.chars, length));
    uint64_t seed = 3;
    int intact = 0;
    for (int i = 0; i < 1000; i++) {
        AUTO_FREE uint8_t *copy = mutated_copy((Bytes){(uint8_t *)image.chars, (uint32_t)image.length}, &seed);
        intact += image_yields_contents(copy, image.length);
    }
    assert_in_range(intact, 1, 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_a_folder_yields_only_regular_files),
        SCRATCH_TEST(test_a_jar_yields_its_entry_intact_or_not_at_all),
        cmocka_unit_test(test_the_jdk_image_knows_the_classes_of_each_module),
        SCRATCH_TEST(test_a_compressed_image_is_read_and_a_damaged_one_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
