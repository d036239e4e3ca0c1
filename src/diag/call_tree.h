/* call_tree.h: the profiler's samples, as a tree of named frames. Adding to it allocates nothing and takes no lock, so
 * a signal handler may. One thread at a time uses it. */
#ifndef TENURE_DIAG_CALL_TREE_H
#define TENURE_DIAG_CALL_TREE_H
#include "base/text.h"

/* Names are copied, so they outlive their classes. Once the tree is full, every new name is one that says so. */
typedef uint32_t FrameName;

/* False leaves the reason in errno. */
bool call_tree_reserve(void);

/* `key` stands for the name, which is `parts` joined. They end in NULL, and are read only if the key is new. */
FrameName call_tree_name(uint64_t key, const char *const *parts);

/* For a C function, whose name is looked up when the tree is printed. */
FrameName call_tree_name_function(uintptr_t address);

/* `frames` has the newest first. */
void call_tree_add(const FrameName *frames, uint32_t count, uint32_t weight);

/* Appends a line for each stack: its frames from the oldest, with semicolons between them, and its weight.
 * Others may add meanwhile. */
void call_tree_print(Text *text);
#endif
