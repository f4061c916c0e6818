#include "base/clock.h"

#include <time.h>

double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void sleep_seconds(double seconds) {
    time_t whole = (time_t)seconds;
    const struct timespec pause = {.tv_sec = whole,
                                   .tv_nsec = (long)(1e9 * (seconds - (double)whole))};
    nanosleep(&pause, NULL);
}
