/** Radix selection: count the keys into buckets, keep the bucket that holds the rank, and
 *  repeat. */
#include "pool/quantile/selection.h"

#include <string.h>

#include "core/arithmetic.h"

enum {
    HELD_KEYS = 4096, /* more candidates than this are counted where they lie, and not copied */
    SORTED_KEYS = 12, /* so few are quickest sorted */
    FEW_BUCKET_BITS = 5,
    MANY_BUCKET_BITS = 8,
    LYING_BUCKET_BITS = 11,
    LYING_BUCKETS = 1 << LYING_BUCKET_BITS,
    SPARE_BUCKETS = 8
};

/* The search so far. The keys from `low` to `high` are its candidates. */
typedef struct search {
    const pp_key_format *format;
    pp_key low, high;
    pp_key above; /* the least key beyond them, once a scan has found it */
    size_t candidates, nans;
    pp_key least, greatest; /* of the candidates that a scan met */
    /* During a scan, how far `above` is past `high` + 1, `least` above `low`, and `greatest` below
     * `high`. Each of these is one minimum, since all other keys wrap round to more. */
    pp_key gap, rise, fall;
    bool copies; /* a scan either copies the candidates to `keys`, or counts them in `buckets` */
    pp_key *keys;
    size_t *buckets;
    unsigned shift;
} search;

static pp_key lesser(pp_key a, pp_key b) {
    return a < b ? a : b;
}

static pp_key greater(pp_key a, pp_key b) {
    return a > b ? a : b;
}

static unsigned shift_for(pp_key range, unsigned bucket_bits) {
    unsigned shift = 0;
    for (unsigned step = 32; step; step /= 2)
        shift += range >> bucket_bits >> shift >> (step - 1) ? step : 0;
    return shift;
}

/* Narrows the search to the bucket that holds `rank`, and returns the rank within it. */
static size_t enter_bucket(search *self, const size_t *buckets, size_t rank) {
    size_t bucket = 0;
    for (; buckets[bucket] <= rank; bucket++)
        rank -= buckets[bucket];
    self->candidates = buckets[bucket];
    self->low += (pp_key)bucket << self->shift;
    self->high = self->low + lesser(self->high - self->low, ((pp_key)1 << self->shift) - 1);
    return rank;
}

/* Scanning the taps */

/* No branch rests on a key, so ties cause no mispredictions. A key that is no candidate is copied
 * and then overwritten, or counted in one of several spare buckets. */
PP_HOT void scan_keys(search *given, const char *tap, size_t count, ptrdiff_t step, bool copies) {
    const pp_key_format format = *given->format;
    search self = *given;
    const pp_key range = self.high - self.low;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        const pp_key key = pp_key_of(&format, tap + i * step), offset = key - self.low;
        const size_t is_candidate = offset <= range;
        self.nans += pp_key_is_nan(&format, key);
        self.gap = lesser(self.gap, offset - range - 1);
        self.rise = lesser(self.rise, offset);
        self.fall = lesser(self.fall, range - offset);
        if (copies) {
            self.keys[self.candidates] = key;
        } else {
            self.buckets[lesser(offset >> self.shift, LYING_BUCKETS + (size_t)i % SPARE_BUCKETS)]++;
        }
        self.candidates += is_candidate;
    }
    *given = self;
}

static void scan_line(search *self, const char *tap, size_t count, ptrdiff_t step) {
    if (self->copies) {
        scan_keys(self, tap, count, step, true);
    } else {
        scan_keys(self, tap, count, step, false);
    }
}

static void scan_axis(search *self, const char *first, const pp_tap_grid *grid, int axis) {
    const size_t count = grid->axis[axis].count;
    if (axis) {
        for (size_t i = 0; i < count; i++)
            scan_axis(self, first + pp_tap_offset(grid, axis, i), grid, axis - 1);
        return;
    }
    const size_t unbroken = grid->axes == 1 ? pp_min_size(count, grid->wrap) : count;
    scan_line(self, first, unbroken, grid->axis[0].step);
    if (unbroken < count)
        scan_line(self, first + pp_tap_offset(grid, 0, unbroken), count - unbroken,
                  grid->axis[0].step);
}

static void scan(search *self, const char *first, const pp_tap_grid *grid, char *scratch) {
    self->copies = self->candidates <= HELD_KEYS;
    self->keys = (pp_key *)scratch;
    self->buckets = (size_t *)scratch;
    if (!self->copies) {
        self->shift = shift_for(self->high - self->low, LYING_BUCKET_BITS);
        memset(scratch, 0, (LYING_BUCKETS + SPARE_BUCKETS) * sizeof(size_t));
    }
    self->candidates = self->nans = 0;
    self->gap = self->rise = self->fall = UINT64_MAX;
    scan_axis(self, first, grid, grid->axes - 1);
    self->above = self->high + 1 + self->gap;
    self->least = self->low + self->rise;
    self->greatest = self->high - self->fall;
}

/* Narrowing the copies */

static size_t narrow_keys(search *self, size_t *buckets, size_t rank) {
    pp_key *keys = self->keys;
    const size_t count = self->candidates;
    const unsigned bits = count >> MANY_BUCKET_BITS ? MANY_BUCKET_BITS : FEW_BUCKET_BITS;
    const unsigned shift = self->shift = shift_for(self->greatest - self->least, bits);
    const pp_key origin = self->low = self->least;
    self->high = self->greatest;
    memset(buckets, 0, sizeof *buckets << bits);
    for (size_t i = 0; i < count; i++)
        buckets[(keys[i] - origin) >> shift]++;
    rank = enter_bucket(self, buckets, rank);

    /* Keys below the bucket wrap round to more than those above it. */
    const pp_key low = self->low, range = self->high - low;
    pp_key gap = UINT64_MAX;
    for (size_t i = 0, kept = 0; i < count; i++) {
        const pp_key key = keys[kept] = keys[i];
        kept += key - low <= range;
        gap = lesser(gap, key - low - range - 1);
    }
    if (self->high < self->greatest) self->above = self->high + 1 + gap;
    self->least = self->greatest = keys[0];
    for (size_t i = 1; i < self->candidates; i++) {
        self->least = lesser(self->least, keys[i]);
        self->greatest = greater(self->greatest, keys[i]);
    }
    return rank;
}

/* Insertion, with no branch on a key. */
static void sort_keys(pp_key *keys, size_t count) {
    for (size_t i = 1; i < count; i++) {
        pp_key key = keys[i];
        for (size_t j = i; j; j--) {
            keys[j] = greater(keys[j - 1], key);
            key = lesser(keys[j - 1], key);
        }
        keys[0] = key;
    }
}

int64_t pp_selection_scratch_bytes(int64_t taps) {
    _Static_assert(LYING_BUCKETS + SPARE_BUCKETS <= HELD_KEYS, "the buckets fit where the keys go");
    return (pp_min(taps, HELD_KEYS) + (1 << MANY_BUCKET_BITS)) * (int64_t)sizeof(pp_key);
}

void pp_select_quantile(char *cell, const char *first_tap, const pp_tap_grid *grid,
                        const pp_quantile_rule *rule, const pp_key_format *format, char *scratch) {
    search self = {
        .format = format, .low = format->least, .high = format->greatest, .candidates = grid->taps};
    scan(&self, first_tap, grid, scratch);
    if (pp_store_unranked(cell, rule, self.candidates, self.nans)) return;
    const pp_rank wanted = pp_rank_of(rule, self.candidates);
    size_t rank = wanted.low;
    while (!self.copies && self.least < self.greatest) {
        rank = enter_bucket(&self, self.buckets, rank);
        scan(&self, first_tap, grid, scratch);
    }
    size_t *buckets = (size_t *)((pp_key *)scratch + pp_min_size(grid->taps, HELD_KEYS));
    while (self.least < self.greatest && self.candidates > SORTED_KEYS)
        rank = narrow_keys(&self, buckets, rank);

    const bool are_equal = self.least == self.greatest;
    if (!are_equal) sort_keys(self.keys, self.candidates);
    const pp_key low = are_equal ? self.least : self.keys[rank];
    const pp_key next = rank + 1 == self.candidates ? self.above
                        : are_equal                 ? low
                                                    : self.keys[rank + 1];
    pp_store_between_keys(cell, format, rule->dtype, low, next, wanted.part);
}
