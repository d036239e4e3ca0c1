/* files.h: writes files so that a kill or a power cut leaves the old contents or the new. Failure is fatal. */
#ifndef TENURE_TOOLS_LAB_FILES_H
#define TENURE_TOOLS_LAB_FILES_H
#include <glib.h>
#include <jansson.h>

void file_write(const char *path, const char *bytes, size_t length);
void file_copy(const char *from, const char *to);
void file_write_json(const char *path, const json_t *value);
bool file_exists(const char *path);
#endif
