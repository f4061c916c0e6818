/** Integer arithmetic for counts that a caller chooses, which must never wrap. */
#ifndef PP_CORE_ARITHMETIC_H
#define PP_CORE_ARITHMETIC_H

#include <stddef.h>
#include <stdint.h>

/** The largest stride, look-ahead or length. Spans can be added to it without checks. */
#define PP_MAX_POSITION (INT64_C(1) << 62)

/** Padding can make a stream longer than that. Its count is cut here before spans are added. */
#define PP_MAX_LENGTH (PP_MAX_POSITION + PP_MAX_POSITION / 2)

static inline int64_t pp_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t pp_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline size_t pp_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t pp_max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

/** The lesser of a size and a count that is not negative. */
static inline size_t pp_at_most(size_t size, int64_t limit) {
    return (uint64_t)limit < size ? (size_t)limit : size;
}

/** Rounds down, also below zero. `b` is positive. */
static inline int64_t pp_floor_div(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

/** Rounds up, also below zero. `b` is positive. */
static inline int64_t pp_ceil_div(int64_t a, int64_t b) {
    return a / b + (a % b > 0);
}

/** a + b, saturating at plus or minus INT64_MAX. */
inline int64_t pp_plus(int64_t a, int64_t b) {
    if (b > 0 && a > INT64_MAX - b) return INT64_MAX;
    if (b < 0 && a < -INT64_MAX - b) return -INT64_MAX;
    return a + b;
}

/** a * b, saturating likewise. `b` is not negative. */
inline int64_t pp_times(int64_t a, int64_t b) {
    if (b != 0 && a > INT64_MAX / b) return INT64_MAX;
    if (b != 0 && a < -INT64_MAX / b) return -INT64_MAX;
    return a * b;
}

/** sum / count, with ties away from zero. `count` is positive. */
static inline int64_t pp_round_div(int64_t sum, int64_t count) {
    const int64_t rest = sum % count;
    const int64_t size = rest < 0 ? -rest : rest;
    return sum / count + (size >= count - size ? (sum < 0 ? -1 : 1) : 0);
}

/** Likewise for whole numbers held in doubles. It is exact wherever they are. */
static inline double pp_round_div_whole(double sum, double count) {
    if (!(sum > -0x1p63 && sum < 0x1p63 && count < 0x1p63)) return sum / count;
    return (double)pp_round_div((int64_t)sum, (int64_t)count);
}

#endif
