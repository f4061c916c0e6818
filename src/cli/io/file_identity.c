#include "io/file_identity.h"

#include "base/words.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

bool follow_links(const char *path, char target[PATH_MAX]) {
    char link[PATH_MAX];
    size_t folder_bytes = 0;
    for (int count = 0; count <= MOST_LINKS; count++) {
        errno = ENAMETOOLONG;
        if (folder_bytes + strlen(path) >= PATH_MAX) return false;
        memcpy(target + folder_bytes, path, strlen(path) + 1);
        const ssize_t bytes = readlink(target, link, sizeof link - 1);
        if (bytes < 0) return errno == EINVAL || errno == ENOENT;
        link[bytes] = '\0';
        path = link;
        folder_bytes = link[0] == '/' ? 0 : (size_t)(path_own_name(target) - target);
    }
    errno = ELOOP;
    return false;
}

file_identity identify_file(const char *path, int standard_descriptor) {
    const bool is_standard = strcmp(path, "-") == 0;
    struct stat status;
    if ((is_standard ? fstat(standard_descriptor, &status) : stat(path, &status)) == 0)
        return (file_identity){.device = (uintmax_t)status.st_dev,
                               .inode = status.st_ino,
                               .is_stream = !S_ISREG(status.st_mode),
                               .is_device = S_ISCHR(status.st_mode) && !is_standard};
    char target[PATH_MAX], folder[PATH_MAX];
    if (follow_links(path, target)) path = target;
    const char *name = path_own_name(path);
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    const bool has_folder = stat(folder, &status) == 0;
    file_identity identity = {.device = has_folder ? (uintmax_t)status.st_dev : 0,
                              .inode = has_folder ? status.st_ino : 0};
    snprintf(identity.name, sizeof identity.name, "%.*s", NAME_MAX, has_folder ? name : path);
    return identity;
}

int compare_identities(const file_identity *a, const file_identity *b) {
    if (a->device != b->device) return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode) return a->inode < b->inode ? -1 : 1;
    return strcmp(a->name, b->name);
}
