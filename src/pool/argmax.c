/* A rank is a cell's bits, rearranged so that unsigned order is the pool's: NaN on top, and the
 * two zeros equal. A place is twice the index, plus 1 to remember that a zero was negative. */
#include "pool/argmax.h"

#include "core/dtype.h"

#define NAN_RANK UINT64_MAX

typedef struct format {
    size_t bytes;
    uint64_t sign;     /* the top bit */
    uint64_t infinity; /* 0 for integers */
    uint64_t bias;     /* what makes signed order unsigned */
    uint64_t reversal; /* what makes min max */
} format;

static format format_of(pp_dtype dtype, bool is_min) {
    static const uint64_t infinities[] = {
        [PP_F16] = 0x7c00, [PP_F32] = 0x7f800000, [PP_F64] = UINT64_C(0x7ff) << 52};
    const size_t bytes = pp_dtype_bytes(dtype);
    const uint64_t sign = UINT64_C(1) << (8 * bytes - 1);
    return (format){bytes, sign, pp_is_float(dtype) ? infinities[dtype] : 0,
                    pp_is_signed(dtype) ? sign : 0, is_min ? sign | (sign - 1) : 0};
}

static uint64_t load_bits(const void *cells, size_t i, size_t bytes) {
    switch (bytes) {
    case 1: return ((const uint8_t *)cells)[i];
    case 2: return ((const uint16_t *)cells)[i];
    case 4: return ((const uint32_t *)cells)[i];
    default: return ((const uint64_t *)cells)[i];
    }
}

static void store_bits(void *cells, size_t i, size_t bytes, uint64_t bits) {
    switch (bytes) {
    case 1: ((uint8_t *)cells)[i] = (uint8_t)bits; break;
    case 2: ((uint16_t *)cells)[i] = (uint16_t)bits; break;
    case 4: ((uint32_t *)cells)[i] = (uint32_t)bits; break;
    default: ((uint64_t *)cells)[i] = bits;
    }
}

void pp_indices_lift(pp_argmax_pair *dst, const void *src, size_t cells, pp_dtype dtype,
                     bool is_min, uint64_t first_index) {
    const format type = format_of(dtype, is_min);
    for (size_t i = 0; i < cells; i++) {
        const uint64_t bits = load_bits(src, i, type.bytes);
        const uint64_t size = bits & ~type.sign;
        pp_argmax_pair cell = {bits ^ type.bias ^ type.reversal, 2 * (first_index + i)};
        if (type.infinity) {
            const uint64_t order = bits & type.sign ? type.sign - size : type.sign + size;
            cell.rank = size > type.infinity ? NAN_RANK : order ^ type.reversal;
            cell.place += bits == type.sign;
        }
        dst[i] = cell;
    }
}

static uint64_t float_bits(const format *type, pp_argmax_pair cell) {
    if (cell.place == UINT64_MAX)
        return type->reversal ? type->infinity : type->sign | type->infinity;
    if (cell.rank == NAN_RANK) return type->sign - 1;
    const uint64_t order = cell.rank ^ type->reversal;
    if (order < type->sign || cell.place & 1) return type->sign | (type->sign - order);
    return order - type->sign;
}

void pp_indices_finish(void *values, int64_t *indices, const pp_argmax_pair *src, size_t cells,
                       pp_dtype dtype, bool is_min) {
    const format type = format_of(dtype, is_min);
    for (size_t i = 0; i < cells; i++) {
        const pp_argmax_pair cell = src[i];
        store_bits(values, i, type.bytes,
                   type.infinity ? float_bits(&type, cell) : cell.rank ^ type.reversal ^ type.bias);
        if (indices) indices[i] = cell.place == UINT64_MAX ? -1 : (int64_t)(cell.place / 2);
    }
}
