/* Output without stdio, which would bring a heap with it. */
#ifndef FIRMWARE_PRINT_H
#define FIRMWARE_PRINT_H

#include <stdint.h>
#include <string.h>
#include <unistd.h>

static inline void print(int file, const char *text) {
    if (write(file, text, strlen(text)) < 0) _exit(1);
}

/* Prints a label and a number, on a line. */
static inline void report(int file, const char *label, uint32_t number) {
    char digits[] = "4294967295\n";
    char *first = digits + 10;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    print(file, label);
    print(file, first);
}

#endif
