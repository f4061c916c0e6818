/** Two heaps (Härdle and Steiger). The lower one holds the taps up to the wanted rank, and the
 *  upper one the rest, so the result lies between their roots. Both have their least key at the
 *  root: the lower one holds its keys inverted. Each tap has a slot, which knows its place in the
 *  heaps. */
#include "pool/quantile/heaps.h"

#include "core/arithmetic.h"
#include "pool/quantile/keys.h"

enum { LOWER, UPPER, CHILDREN = 4 };

/* What a cell's state starts with. Its keys follow, then their slots, and then each slot's place.
 */
typedef struct counts {
    uint32_t sizes[2], nans;
} counts;

/* The keys past a heap's end are all ones, so that every node has a full set of children. */
typedef struct heap {
    pp_key *keys;
    uint32_t *slots;
    uint32_t *places; /* for each slot, twice its index, plus its side */
    uint32_t *size;
    uint32_t side;
    pp_key inverted;
} heap;

/* A heap can be one over its share for a moment, and rounding can add another. */
static int64_t room_of(const pp_slider *slider, int side) {
    const int64_t lower = (int64_t)pp_rank_of(&slider->rule, slider->taps).low + 1;
    return (side == LOWER ? lower : (int64_t)slider->taps - lower) + 2 + CHILDREN;
}

static void find_heaps(heap *heaps, const pp_slider *slider, char *state) {
    const size_t lower = (size_t)room_of(slider, LOWER),
                 both = lower + (size_t)room_of(slider, UPPER);
    pp_key *keys = (pp_key *)state + 2;
    uint32_t *slots = (uint32_t *)(keys + both);
    _Static_assert(sizeof(counts) <= 2 * sizeof(pp_key), "the counts come before the keys");
    for (uint32_t side = LOWER; side <= UPPER; side++) {
        heaps[side] = (heap){.keys = keys + side * lower,
                             .slots = slots + side * lower,
                             .places = slots + both,
                             .size = &((counts *)state)->sizes[side],
                             .side = side,
                             .inverted = side == LOWER ? UINT64_MAX : 0};
    }
}

PP_HOT void put(const heap *self, size_t index, pp_key key, uint32_t slot) {
    self->keys[index] = key;
    self->slots[index] = slot;
    self->places[slot] = 2 * (uint32_t)index + self->side;
}

/* Puts a key in the hole at `index`, or wherever above or below it the order demands. */
static void settle(const heap *given, size_t index, pp_key key, uint32_t slot) {
    const heap self = *given;
    const size_t hole = index, size = *self.size;
    for (size_t parent; index && key < self.keys[parent = (index - 1) / CHILDREN]; index = parent)
        put(&self, index, self.keys[parent], self.slots[parent]);
    for (size_t first; index >= hole && (first = CHILDREN * index + 1) < size;) {
        const pp_key *keys = self.keys + first;
        const size_t left = keys[1] < keys[0], right = 2 + (size_t)(keys[3] < keys[2]);
        const size_t least = left ^ ((left ^ right) & (0 - (size_t)(keys[right] < keys[left])));
        if (keys[least] >= key) break;
        put(&self, index, keys[least], self.slots[first + least]);
        index = first + least;
    }
    put(&self, index, key, slot);
}

static void add(const heap *self, pp_key key, uint32_t slot) {
    const uint32_t index = (*self->size)++;
    for (uint32_t i = 1; i < CHILDREN; i++)
        self->keys[index + i] = UINT64_MAX;
    settle(self, index, key, slot);
}

static void take_out(const heap *self, size_t index) {
    const uint32_t last = --*self->size;
    const pp_key key = self->keys[last];
    self->keys[last] = UINT64_MAX;
    if (index < last) settle(self, index, key, self->slots[last]);
}

static bool belongs_across(const heap *other, pp_key key) {
    return *other->size && (key ^ other->inverted) > other->keys[0];
}

/* A key that belongs in the other heap takes the place of its root, which comes over instead. */
PP_HOT void replace(const heap *heaps, uint32_t slot, pp_key key) {
    const uint32_t place = heaps->places[slot];
    const heap *own = &heaps[place & 1], *other = &heaps[~place & 1];
    if (!belongs_across(other, key)) {
        settle(own, place / 2, key ^ own->inverted, slot);
        return;
    }
    settle(own, place / 2, ~other->keys[0], other->slots[0]);
    settle(other, 0, key ^ other->inverted, slot);
}

static void balance(const heap *heaps, const pp_quantile_rule *rule) {
    const size_t numbers = (size_t)*heaps[LOWER].size + *heaps[UPPER].size;
    const size_t lower = numbers ? pp_rank_of(rule, numbers).low + 1 : 0;
    while (*heaps[LOWER].size != lower) {
        const bool is_short = *heaps[LOWER].size < lower;
        const heap *from = &heaps[is_short];
        add(&heaps[!is_short], ~from->keys[0], from->slots[0]);
        take_out(from, 0);
    }
}

static void reset(const pp_slider *slider, char *state, size_t cells) {
    for (size_t cell = 0; cell < cells; cell++)
        *(counts *)(state + cell * (size_t)slider->block_bytes) = (counts){.nans = 0};
}

/* Reads a tap. Says false for padding and NaN, and adds `change` to the count for a NaN. */
PP_HOT bool read_number(const pp_key_format *format, const char *row, size_t at, pp_key *key,
                        counts *now, uint32_t change) {
    if (!row) return false;
    *key = pp_key_of(format, row + at);
    if (!pp_key_is_nan(format, *key)) return true;
    now->nans += change;
    return false;
}

static void give(char *cell, const heap *heaps, const counts *now, const pp_key_format *format,
                 const pp_quantile_rule *rule) {
    const size_t numbers = (size_t)now->sizes[LOWER] + now->sizes[UPPER];
    if (pp_store_unranked(cell, rule, numbers, now->nans)) return;
    const double part = pp_rank_of(rule, numbers).part;
    const pp_key low = ~heaps[LOWER].keys[0];
    pp_store_between_keys(cell, format, rule->dtype, low, part > 0 ? heaps[UPPER].keys[0] : low,
                          part);
}

static void move(const pp_slider *slider, char *state, const pp_moves *moves) {
    const pp_key_format format = pp_key_format_of(slider->rule.dtype);
    for (size_t at = 0; at < moves->cells * format.cell_bytes;
         at += format.cell_bytes, state += slider->block_bytes) {
        heap heaps[2];
        find_heaps(heaps, slider, state);
        counts *now = (counts *)state;
        uint32_t slot = (uint32_t)moves->slot;
        size_t wanted = moves->wait, to = at;
        for (size_t i = 0, from = at; i < moves->count; i++, from += moves->src_step) {
            pp_key key = 0;
            const bool leaves = read_number(&format, moves->leaving, from, &key, now, UINT32_MAX);
            const bool enters = read_number(&format, moves->entering, from, &key, now, 1);
            if (leaves && enters) {
                replace(heaps, slot, key);
            } else if (leaves) {
                take_out(&heaps[heaps->places[slot] & 1], heaps->places[slot] / 2);
            } else if (enters) {
                const heap *own = &heaps[!belongs_across(&heaps[LOWER], key)];
                add(own, key ^ own->inverted, slot);
            }
            if (leaves != enters) balance(heaps, &slider->rule);
            slot = slot + 1 == slider->taps ? 0 : slot + 1;
            if (i != wanted) continue;
            give(moves->dst + to, heaps, now, &format, &slider->rule);
            wanted += moves->stride;
            to += moves->dst_step;
        }
    }
}

void pp_plan_two_heaps(pp_slider *slider) {
    const int64_t room = room_of(slider, LOWER) + room_of(slider, UPPER);
    const int64_t words = 2 + room + pp_ceil_div(room + (int64_t)slider->taps, 2);
    slider->reset = reset;
    slider->move = move;
    slider->block_cells = 1;
    slider->block_bytes = words * (int64_t)sizeof(pp_key);
}
