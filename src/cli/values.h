/* The values that options take. Each is false unless the whole text is one such value. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "base/format.h"

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value);

/* Any number but NaN. */
bool parse_real(const char *text, double *value);

/* A number with a unit of time, as "10ms", in seconds. */
bool parse_duration(const char *text, double *seconds);

/* "48000", "29.97" or "30000/1001", kept exact. */
bool parse_rate(const char *text, fraction *rate);

/* A duration as in a chain, such as "1.5s" or "250ms"; or a number of seconds, as "10" or "1/3". */
bool parse_seconds(const char *text, fraction *seconds);

/* "2" or "720,1280,3"; "" for scalar frames. */
bool parse_shape(const char *text, int *rank, int64_t shape[PP_MAX_RANK]);

/* "1000", "512M" or "16GiB", in powers of 1024. */
bool parse_byte_count(const char *text, uint64_t *bytes);

/* As "1.5 MiB". */
short_text describe_bytes(double bytes);

#endif
