/* Time that only moves forward. */
#ifndef CLI_BASE_CLOCK_H
#define CLI_BASE_CLOCK_H

/* Safe in an audio callback and in a signal handler. */
double now_seconds(void);

/* A signal may cut it short. */
void sleep_seconds(double seconds);

#endif
