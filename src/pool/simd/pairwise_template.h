/** The pile kernel: a long block's leaves, and the tree over them. Part of accumulator_template.h.
 */

PP_INLINE void FN(pile_column)(column part, char *dst, const char *src, char *top,
                               const char *stack, const pp_pairwise_rows *pile) {
    const size_t step = pile->row_bytes;
    const size_t in_leaf = ((size_t)1 << pile->leaf_bits) - 1;
    const size_t end = pile->at + pile->count;
    for (size_t at = pile->at; at < end; top += step) {
        const size_t leaf_end = pp_min_size((at | in_leaf) + 1, end);
        vec v[COLUMN_VECTORS];
        FN(get)(v, part, at & in_leaf ? top : src);
        if (!(at & in_leaf)) at++, src += step;
        FN(join_rows)(v, part, src, (ptrdiff_t)step, leaf_end - at);
        src += (leaf_end - at) * step;
        at = leaf_end;

        /* As in adding 1 to the leaf's number, a carry runs through its trailing 1s. */
        const bool last = at == pile->length;
        size_t carry = at & in_leaf ? 0 : (at >> pile->leaf_bits) - 1;
        for (; last ? top != stack : carry & 1; carry >>= 1) {
            top -= step;
            FN(join)(v, part, top);
        }
        FN(put)(last ? dst : top, part, v);
    }
}

static void FN(pile)(char *dst, const char *src, char *stack, const pp_pairwise_rows *pile) {
    const pp_pairwise_rows own = *pile;
    char *top = stack + pp_pairwise_depth(own.at, own.leaf_bits) * own.row_bytes;
    EACH_COLUMN(own.bytes, FN(pile_column), dst, src, top, stack, &own);
}
