/** One level of a doubling, on a tile of vectors. Part of accumulator_template.h.
 *  `v` is the level's input and then its output; `sum` is the gathered total, or NULL. */

/* Puts `held` vectors of history and then the tile in `line`, and keeps its end as the history. */
PP_INLINE void FN(line_up)(vec *line, size_t held, char *history, const vec *v, tile part) {
    EACH_VECTOR (i, held)
        line[i] = vec_load(history + i * VEC_BYTES);
    EACH_VECTOR (i, part.count)
        line[held + i] = v[i];
    EACH_VECTOR (i, held) {
        const vec *kept = line + part.count + i;
#if VEC_SLIDES
        if (!part.whole) {
            vec_store(history + i * VEC_BYTES,
                      vec_slide(kept[-1], kept[0], last_bytes_of(part), sizeof(LANE)));
            continue;
        }
#endif
        vec_store(history + i * VEC_BYTES, kept[0]);
    }
}

/* Going down, a result can take the register of its input. */
PP_INLINE void FN(join_vectors)(vec *total, const vec *others, size_t count) {
    EACH_VECTOR (j, count) {
        const size_t i = count - 1 - j;
        total[i] = combine(total[i], others[i]);
    }
}

#if VEC_SLIDES
/* total = total op the vectors that start `bytes` into `others`. */
PP_INLINE void FN(join_back)(vec *total, const vec *others, tile part, size_t bytes,
                             bool often_aligned) {
    if (often_aligned && part.whole && bytes == 0) {
        FN(join_vectors)(total, others, part.count);
        return;
    }
    EACH_VECTOR (j, part.count) {
        const size_t i = part.count - 1 - j;
        total[i] = combine(total[i], vec_slide(others[i], others[i + 1], bytes, sizeof(LANE)));
    }
}

/* total = total op the line's tile as it was `lag_bytes` ago. Registers cannot be indexed, so
 * each number of whole vectors is a branch. */
PP_INLINE void FN(recall_held)(vec *total, const vec *line, size_t held, tile part,
                               size_t lag_bytes) {
    if (held == 1 || lag_bytes <= VEC_BYTES) {
        FN(join_back)(total, line + held - 1, part, VEC_BYTES - lag_bytes, held == 1);
    } else if (lag_bytes <= 2 * VEC_BYTES) {
        FN(join_back)(total, line + 2, part, 2 * VEC_BYTES - lag_bytes, true);
    } else if (lag_bytes <= 3 * VEC_BYTES) {
        FN(join_back)(total, line + 1, part, 3 * VEC_BYTES - lag_bytes, false);
    } else {
        FN(join_back)(total, line, part, 4 * VEC_BYTES - lag_bytes, true);
    }
}

/* Such a level has one lag of each kind at most. */
PP_INLINE void FN(step_held)(vec *v, vec *sum, tile part, const pp_level *level, char *state,
                             size_t held) {
    vec line[MOST_HELD + VEC_TILE];
    FN(line_up)(line, held, state + level->history.origin, v, part);
    if (sum && level->gathered.count)
        FN(recall_held)(sum, line, held, part, level->gathered.first_bytes);
    if (!sum || level->lags.count) FN(recall_held)(v, line, held, part, level->lags.first_bytes);
}
#endif

/* total = total op what the ring took in at each of `lags`, of which there are up to three. */
PP_INLINE void FN(recall)(vec *total, size_t count, const pp_lags *lags, const pp_level *level,
                          const char *ring, size_t cursor) {
    size_t lag_bytes = lags->first_bytes;
    if (lags->count & 1) {
        const char *at = ring + pp_overlap_back(&level->history, cursor, lag_bytes);
        EACH_VECTOR (i, count)
            total[i] = combine(total[i], vec_load(at + i * VEC_BYTES));
        lag_bytes += level->step_bytes;
    }
    if (lags->count & 2) {
        const char *at = ring + pp_overlap_back(&level->history, cursor, lag_bytes);
        const char *older =
            ring + pp_overlap_back(&level->history, cursor, lag_bytes + level->step_bytes);
        EACH_VECTOR (i, count) {
            total[i] = combine(
                total[i], combine(vec_load(at + i * VEC_BYTES), vec_load(older + i * VEC_BYTES)));
        }
    }
}

PP_INLINE void FN(step_ringed)(vec *v, vec *sum, tile part, const pp_level *level, char *state) {
    char *ring = state + level->history.origin;
    size_t *kept_cursor = (size_t *)(state + level->cursor);
    const size_t cursor = *kept_cursor;
    *kept_cursor = cursor + part.bytes;
    EACH_VECTOR (i, part.count)
        vec_store(ring + cursor + i * VEC_BYTES, v[i]);
    if (pp_overlap_mirrors(&level->history, cursor, part.bytes)) {
        *kept_cursor =
            pp_overlap_advance(&level->history, cursor, part.bytes, VEC_TILE * VEC_BYTES);
        char *mirror = ring + cursor - level->history.capacity;
        EACH_VECTOR (i, part.count)
            vec_store(mirror + i * VEC_BYTES, v[i]);
    }
    if (sum) FN(recall)(sum, part.count, &level->gathered, level, ring, cursor);
    FN(recall)(v, part.count, &level->lags, level, ring, cursor);
}
