/* Whether two paths lead to one file, also before it exists. */
#ifndef CLI_IO_FILE_IDENTITY_H
#define CLI_IO_FILE_IDENTITY_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct file_identity {
    uintmax_t device, inode; /* of the file; or of its folder, if it does not exist yet */
    char name[NAME_MAX + 1]; /* in that folder; otherwise "" */
    bool is_stream; /* a pipe or a device, which keeps nothing that writing could destroy */
    bool is_device; /* such as /dev/null, by a name of its own */
} file_identity;

/* Where the symbolic links at `path` lead, even if no file is there yet. A failure sets errno. */
bool follow_links(const char *path, char target[PATH_MAX]);

/* "-" stands for `standard_descriptor`. */
file_identity identify_file(const char *path, int standard_descriptor);

/* An order for sorting, in which 0 means the same file. */
int compare_identities(const file_identity *a, const file_identity *b);

#endif
