#include "base/words.h"

#include <string.h>
#include <strings.h>

const char *path_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

const char *path_own_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool word_is_among(const char *word, const char *list) {
    while (*list) {
        size_t length = strcspn(list, " ");
        if (length == strlen(word) && strncasecmp(word, list, length) == 0) return true;
        list += length + (list[length] == ' ');
    }
    return false;
}
