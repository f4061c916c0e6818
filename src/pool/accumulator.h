/** An accumulator: the type that a pool computes in, with its operation. One value of it is a
 *  lane. */
#ifndef PP_POOL_ACCUMULATOR_H
#define PP_POOL_ACCUMULATOR_H

#include "pool/kernels.h"
#include "pulsepool/pool.h"

/** The error bound allows about 60 roundings in a row in f32, over all of a pool's axes. So no axis
 *  adds more terms than this one after another, or twice as many if it is the only one. */
enum { PP_SERIAL_BITS = 4, PP_SERIAL_TERMS = 1 << PP_SERIAL_BITS };

typedef enum pp_combine { PP_COMBINE_MAX, PP_COMBINE_MIN, PP_COMBINE_SUM } pp_combine;

/** All that the methods need to know of an accumulator, besides its kernels. */
typedef struct pp_accumulator_type {
    unsigned char dtype; /**< the pp_dtype of a lane's planes; 0 for a value and its index */
    unsigned char bytes;
    unsigned char
        combine;        /**< a pp_combine. A sum must count each tap once; the others need not. */
    bool order_matters; /**< it rounds, so the order of the taps shows in the bits */
} pp_accumulator_type;

extern const pp_accumulator_type pp_accumulator_types[PP_ACCUMULATOR_COUNT];

/** The accumulator that combines lanes of `dtype` in that way. */
pp_accumulator_id pp_accumulator_for(pp_dtype dtype, pp_combine combine);

/** Writes the lane that combining leaves every other as it is. Padding consists of it. */
void pp_accumulator_identity(pp_accumulator_id id, void *lane);

/** The kernels of `id`, on `isa` if it has them and otherwise in plain C. */
const pp_accumulator_kernels *pp_accumulator_kernels_for(pp_accumulator_id id, pp_isa isa);

/** An accumulator, made ready for one pool and instruction set. */
typedef struct pp_accumulator {
    const pp_accumulator_kernels *kernels;
    size_t bytes, cell_bytes; /**< of a lane, and of the cell that it is made from */
    pp_accumulator_id id;
    pp_dtype dtype;
    pp_isa isa;
    bool sums, order_matters;
    pp_widening widening; /**< kernels that read the cells themselves; NULL if there are none */
    /** The identity, repeated over the widest vector. */
    union {
        uint64_t aligned;
        unsigned char bytes[PP_ALIGNMENT];
    } identity;
} pp_accumulator;

void pp_accumulator_plan(pp_accumulator *accumulator, pp_accumulator_id id, pp_dtype cells,
                         pp_isa isa);

/** Fills `bytes` with the identity. */
void pp_accumulator_fill(const pp_accumulator *accumulator, char *dst, size_t bytes);

/** dst = a op b, over `bytes`. `dst` may be either. */
static inline void pp_accumulator_combine(const pp_accumulator *accumulator, char *dst,
                                          const char *a, const char *b, size_t bytes) {
    accumulator->kernels->direct(dst, a, b,
                                 &(pp_direct_rows){.row_bytes = bytes, .taps = 1, .rows = 1});
}

#endif
