/* The fuzzer's bytes roll the dice of a trial: a valid chain, then pushes, flushes, rewinds,
 * resets and copies in any order, against the oracle. */
#include "fuzz/fuzz.h"
#include "oracle/generate.h"
#include "oracle/trial.h"
#include "pool/methods.h"
#include "pool/quantile/methods.h"

struct supply {
    const uint8_t *bytes;
    size_t count;
    struct dice rest; /* for when the bytes run out */
};

static uint64_t next_supplied_bits(struct dice *dice) {
    struct supply *supply = dice->context;
    if (supply->count < 2) return supply->rest.next_bits(&supply->rest);
    supply->bytes += 2;
    supply->count -= 2;
    return (uint64_t)supply->bytes[-1] << 8 | supply->bytes[-2];
}

static struct scope draw_scope(struct dice *dice) {
    struct scope scope = {.frames = (frame_size)roll(dice, FRAMES_NARROW, FRAMES_TILED)};
    scope.most_moves = (int)roll(dice, 1, 6);
    scope.pools = (int)roll(dice, 1, 4);
    scope.shifts = (int)roll(dice, 0, 4);
    scope.maps = (int)roll(dice, 0, 4);
    scope.joins = (int)roll(dice, 0, 4);
    scope.most_taps = roll_size(dice, 3, scope.frames == FRAMES_NARROW ? 300 : 12);
    scope.most_frame_taps = roll_size(dice, 0, 12);
    scope.most_stride = roll_size(dice, 3, 300);
    scope.most_shift = roll_size(dice, 4, scope.frames == FRAMES_NARROW ? 300 : 12);
    scope.whole_axis_percent = (int)roll(dice, 0, 30);
    scope.params = chance(dice, 50);
    scope.repeats = chance(dice, 40);
    scope.ports = chance(dice, 40);
    scope.summaries = chance(dice, 30);
    scope.followers = chance(dice, 20);
    if (chance(dice, 40)) scope.pool_kind = (pool_kind)roll(dice, POOLS_QUANTILES, POOLS_WITH_GAPS);
    /* Small examples would seldom lead the planner to the methods for large ones. */
    if (chance(dice, 40)) {
        scope.forcing.pool_method = (int)roll(dice, 0, PP_METHOD_END - 1);
        scope.forcing.quantile_method = (int)roll(dice, 0, PP_QUANTILE_METHOD_END - 1);
    }
    /* Each run then draws its own bands and workers. */
    if (scope.frames != FRAMES_NARROW && chance(dice, 40)) scope.forcing.band_rows = 6;
    return scope;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    struct supply supply = {bytes, count, dice_from_seed(count)};
    struct dice dice = {.next_bits = next_supplied_bits, .context = &supply};
    struct scope scope = draw_scope(&dice);
    struct example example;
    struct verdict verdict;
    draw_example(&dice, &scope, &example);
    if (!trial_passes(&example, &dice, &verdict)) {
        example_print(&example, stderr);
        fprintf(stderr, "%s\n(%s)\n", verdict.fault, verdict.run);
        abort();
    }
    free(example.input);
    return 0;
}
