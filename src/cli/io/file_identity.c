#include "io/file_identity.h"

#include "base/words.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

file_identity identify_file(const char *path, int standard_descriptor) {
    const bool is_standard = strcmp(path, "-") == 0;
    struct stat status;
    if ((is_standard ? fstat(standard_descriptor, &status) : stat(path, &status)) == 0)
        return (file_identity){.device = (uintmax_t)status.st_dev,
                               .inode = status.st_ino,
                               .name = "",
                               .is_stream = !S_ISREG(status.st_mode),
                               .is_device = S_ISCHR(status.st_mode) && !is_standard};
    const char *name = path_own_name(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (stat(folder, &status) != 0) return (file_identity){.name = path};
    return (file_identity){
        .device = (uintmax_t)status.st_dev, .inode = status.st_ino, .name = name};
}

int compare_identities(const file_identity *a, const file_identity *b) {
    if (a->device != b->device) return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode) return a->inode < b->inode ? -1 : 1;
    return strcmp(a->name, b->name);
}
