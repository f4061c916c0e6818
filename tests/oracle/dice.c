#include "oracle/dice.h"

/* SplitMix64, whose streams from neighbouring seeds are unrelated. */
static uint64_t next_seeded_bits(struct dice *dice) {
    uint64_t bits = dice->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

struct dice dice_from_seed(uint64_t seed) {
    return (struct dice){.next_bits = next_seeded_bits, .state = seed};
}

int64_t roll(struct dice *dice, int64_t low, int64_t high) {
    if (high <= low) return low;
    return low + (int64_t)(dice->next_bits(dice) % ((uint64_t)(high - low) + 1));
}

static int bit_length(int64_t value) {
    int bits = 0;
    while (value >> bits)
        bits++;
    return bits;
}

int64_t roll_size(struct dice *dice, int64_t low, int64_t high) {
    int64_t above = INT64_C(1) << roll(dice, bit_length(low), bit_length(high));
    int64_t size = above / 2 + roll(dice, -1, 1);
    if (size >= low && size <= high && chance(dice, 30)) return size;
    return roll(dice, above / 2 > low ? above / 2 : low, above <= high ? above - 1 : high);
}

bool chance(struct dice *dice, int percent) {
    return roll(dice, 0, 99) >= 100 - percent;
}
