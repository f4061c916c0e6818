#include "oracle/text_file.h"

#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

/* Not tmpfile, whose names collide when tests run side by side. D deletes the file on closing. */
static FILE *open_temporary(void) {
    char directory[MAX_PATH], path[MAX_PATH];
    if (!GetTempPathA(MAX_PATH, directory)) return NULL;
    if (!GetTempFileNameA(directory, "pp", GetCurrentProcessId(), path)) return NULL;
    return fopen(path, "w+bD");
}
#endif

text_file text_file_open(char *text, size_t bytes) {
#ifdef _WIN32
    FILE *file = open_temporary();
#else
    FILE *file = fmemopen(text, bytes, "w");
#endif
    if (!file) abort();
    return (text_file){.file = file, .text = text, .bytes = bytes};
}

void text_file_close(text_file printed) {
#ifdef _WIN32
    rewind(printed.file);
    printed.text[fread(printed.text, 1, printed.bytes - 1, printed.file)] = '\0';
#endif
    fclose(printed.file);
}
