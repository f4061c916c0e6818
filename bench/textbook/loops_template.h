/* The loops for one type and one operation, whose partial results are of type TOTAL. */

static inline TOTAL NAME(combine)(TOTAL a, TOTAL b) {
#if IS_MAX
    return (TOTAL)(a > b ? a : b);
#else
    return a + b;
#endif
}

static inline void NAME(store)(void *out, size_t index, TOTAL total, REAL scale, bool keep_total) {
#if IS_MAX
    (void)scale, (void)keep_total;
    ((CELL *)out)[index] = total;
#elif IS_INTEGER
    if (keep_total)
        ((TOTAL *)out)[index] = total;
    else
        ((CELL *)out)[index] = (CELL)((REAL)total * scale + (total < 0 ? (REAL)-0.5 : (REAL)0.5));
#else
    (void)keep_total;
    ((CELL *)out)[index] = total * scale;
#endif
}

/* Pools `count` cells, a tap at a time. The first tap is at `at`; taps go round at `end`. */
static inline void NAME(fold)(const time_pass *p, const CELL *restrict cells, size_t at, size_t end,
                              size_t count, void *restrict out, size_t first_out) {
    const size_t step = p->dilation * p->cells, kernel = p->kernel;
    const REAL scale = (REAL)p->scale;
    const bool keep = p->keep_totals;
    TOTAL *restrict totals = p->totals;
    for (size_t i = 0; i < count; i++)
        totals[i] = (TOTAL)cells[at + i];
    for (size_t tap = 1; tap < kernel; tap++) {
        at = at + step < end ? at + step : at + step - end;
        if (tap + 1 == kernel) break;
        for (size_t i = 0; i < count; i++)
            totals[i] = NAME(combine)(totals[i], cells[at + i]);
    }
    for (size_t i = 0; i < count; i++)
        NAME(store)(out, first_out + i, NAME(combine)(totals[i], cells[at + i]), scale, keep);
}

static size_t NAME(direct_by_pulse)(void *pass, const void *in, void *out) {
    time_pass *p = pass;
    const void *first;
    size_t windows = history_push(&p->recent, in, &first);
    NAME(fold)(p, first, 0, SIZE_MAX, windows * p->cells, out, 0);
    return windows;
}

static size_t NAME(direct_by_frame)(void *pass, const void *in, void *out) {
    time_pass *p = pass;
    const void *first;
    const size_t windows = history_push(&p->recent, in, &first), cells = p->cells;
    for (size_t w = 0; w < windows; w++)
        NAME(fold)(p, first, w * p->stride * cells, SIZE_MAX, cells, out, w * cells);
    return windows;
}

static size_t NAME(direct_by_ring)(void *pass, const void *in, void *out) {
    time_pass *p = pass;
    const size_t cells = p->cells;
    size_t windows = 0;
    for (size_t t = 0; t < p->pulse; t++) {
        memcpy((CELL *)p->ring + p->at * cells, (const CELL *)in + t * cells, cells * sizeof(CELL));
        if (++p->at == p->length) p->at = 0;
        if (--p->wait) continue;
        p->wait = p->stride;
        NAME(fold)(p, p->ring, p->at * cells, p->length * cells, cells, out, windows++ * cells);
    }
    return windows;
}

static size_t NAME(direct_by_cell)(void *pass, const void *in, void *restrict out) {
    time_pass *p = pass;
    const void *first;
    const size_t windows = history_push(&p->recent, in, &first), cells = p->cells;
    const size_t kernel = p->kernel, step = p->dilation * cells, hop = p->stride * cells;
    const REAL scale = (REAL)p->scale;
    const bool keep = p->keep_totals;
    for (size_t w = 0; w < windows; w++) {
        for (size_t c = 0; c < cells; c++) {
            const CELL *taps = (const CELL *)first + w * hop + c;
            TOTAL total = (TOTAL)taps[0];
            for (size_t tap = 1; tap < kernel; tap++)
                total = NAME(combine)(total, taps[tap * step]);
            NAME(store)(out, w * cells + c, total, scale, keep);
        }
    }
    return windows;
}

#if IS_MAX
typedef struct {
    CELL value;
    uint32_t time;
} NAME(entry);

static size_t NAME(deque_by_cell)(void *pass, const void *restrict in, void *restrict out) {
    time_pass *p = pass;
    const time_pass was = *p;
    const uint32_t mask = (uint32_t)was.length - 1, span = (uint32_t)(was.kernel * was.dilation);
    size_t windows = 0;
    for (size_t c = 0; c < was.cells; c++) {
        size_t wait = was.wait, phase = was.phase;
        uint32_t *ends = was.ends + 2 * (c * was.dilation + phase), head = ends[0], tail = ends[1];
        NAME(entry) *deque = (NAME(entry) *)was.ring + (c * was.dilation + phase) * was.length;
        windows = 0;
        for (size_t t = 0; t < was.pulse; t++) {
            const CELL value = ((const CELL *)in)[t * was.cells + c];
            const uint32_t now = was.now + (uint32_t)t;
            if (head != tail && now - deque[head & mask].time >= span) head++;
            while (head != tail && deque[(tail - 1) & mask].value <= value)
                tail--;
            deque[tail++ & mask] = (NAME(entry)){value, now};
            if (--wait == 0) {
                wait = was.stride;
                ((CELL *)out)[windows++ * was.cells + c] = deque[head & mask].value;
            }
            if (was.dilation == 1) continue;
            ends[0] = head, ends[1] = tail;
            if (++phase == was.dilation) phase = 0;
            ends = was.ends + 2 * (c * was.dilation + phase), head = ends[0], tail = ends[1];
            deque = (NAME(entry) *)was.ring + (c * was.dilation + phase) * was.length;
        }
        ends[0] = head, ends[1] = tail;
        p->wait = wait, p->phase = phase;
    }
    p->now += (uint32_t)was.pulse;
    return windows;
}
#else
static size_t NAME(running_by_frame)(void *pass, const void *restrict in, void *restrict out) {
    time_pass *p = pass;
    const size_t cells = p->cells, pulse = p->pulse, length = p->length, dilation = p->dilation;
    const REAL scale = (REAL)p->scale;
    const bool keep = p->keep_totals;
    size_t windows = 0, at = p->at, phase = p->phase, wait = p->wait;
    for (size_t t = 0; t < pulse; t++) {
        const CELL *restrict frame = (const CELL *)in + t * cells;
        CELL *restrict oldest = (CELL *)p->ring + at * cells;
        TOTAL *restrict sums = (TOTAL *)p->totals + phase * cells;
        if (--wait) {
            for (size_t c = 0; c < cells; c++) {
                sums[c] += (TOTAL)frame[c] - (TOTAL)oldest[c];
                oldest[c] = frame[c];
            }
        } else {
            for (size_t c = 0; c < cells; c++) {
                sums[c] += (TOTAL)frame[c] - (TOTAL)oldest[c];
                oldest[c] = frame[c];
                NAME(store)(out, windows * cells + c, sums[c], scale, keep);
            }
            wait = p->stride;
            windows++;
        }
        if (++at == length) at = 0;
        if (++phase == dilation) phase = 0;
    }
    p->at = at, p->phase = phase, p->wait = wait;
    return windows;
}

static size_t NAME(running_by_cell)(void *pass, const void *restrict in, void *restrict out) {
    time_pass *p = pass;
    const size_t cells = p->cells, pulse = p->pulse, length = p->length, stride = p->stride;
    const size_t first_at = p->at, first_wait = p->wait;
    const REAL scale = (REAL)p->scale;
    const bool keep = p->keep_totals;
    size_t windows = 0;
    for (size_t c = 0; c < cells; c++) {
        CELL *restrict ring = (CELL *)p->ring + c * length;
        TOTAL sum = ((TOTAL *)p->totals)[c];
        size_t at = first_at, wait = first_wait;
        windows = 0;
        for (size_t t = 0; t < pulse; t++) {
            const CELL value = ((const CELL *)in)[t * cells + c];
            sum += (TOTAL)value - (TOTAL)ring[at];
            ring[at] = value;
            if (++at == length) at = 0;
            if (stride > 1 && --wait) continue;
            wait = stride;
            NAME(store)(out, windows++ * cells + c, sum, scale, keep);
        }
        ((TOTAL *)p->totals)[c] = sum;
        p->at = at, p->wait = wait;
    }
    return windows;
}
#endif

/* With a stride of 1, each tap is the row itself, shifted. */
static void NAME(shifted_rows)(const job_axis *axis, size_t windows, size_t inner,
                               const TOTAL *restrict in, TOTAL *restrict out) {
    const size_t size = axis->size, kernel = axis->kernel, pad = axis->pad;
    for (size_t i = 0; i < windows * inner; i++)
        out[i] = IDENTITY;
    for (size_t tap = 0; tap < kernel; tap++) {
        const size_t from = tap < pad ? pad - tap : 0, to = smaller(windows, size + pad - tap);
        const TOTAL *restrict source = in + (from + tap - pad) * inner;
        TOTAL *restrict target = out + from * inner;
        for (size_t i = 0; i < (to - from) * inner; i++)
            target[i] = NAME(combine)(target[i], source[i]);
    }
}

static void NAME(strided_rows)(const job_axis *axis, size_t windows, size_t inner,
                               const TOTAL *restrict in, TOTAL *restrict out) {
    const size_t size = axis->size, kernel = axis->kernel, stride = axis->stride, pad = axis->pad;
    for (size_t w = 0; w < windows; w++, out += inner) {
        const size_t from = larger(w * stride, pad) - pad;
        const size_t to = smaller(w * stride + kernel - pad, size);
        if (inner < 8 || to - from < 2) {
            for (size_t i = 0; i < inner; i++) {
                TOTAL total = in[from * inner + i];
                for (size_t tap = from + 1; tap < to; tap++)
                    total = NAME(combine)(total, in[tap * inner + i]);
                out[i] = total;
            }
            continue;
        }
        for (size_t i = 0; i < inner; i++)
            out[i] = NAME(combine)(in[from * inner + i], in[(from + 1) * inner + i]);
        for (size_t tap = from + 2; tap < to; tap++)
            for (size_t i = 0; i < inner; i++)
                out[i] = NAME(combine)(out[i], in[tap * inner + i]);
    }
}

static void NAME(frame_axis)(const job_axis *axis, size_t outer, size_t inner, const void *in,
                             void *out) {
    const size_t windows = axis_windows(axis);
    for (size_t o = 0; o < outer; o++) {
        const TOTAL *rows = (const TOTAL *)in + o * axis->size * inner;
        if (axis->stride == 1)
            NAME(shifted_rows)(axis, windows, inner, rows, (TOTAL *)out + o * windows * inner);
        else
            NAME(strided_rows)(axis, windows, inner, rows, (TOTAL *)out + o * windows * inner);
    }
}

static void NAME(finish)(const void *restrict totals, size_t count, double scale,
                         void *restrict out) {
    for (size_t i = 0; i < count; i++)
        NAME(store)(out, i, ((const TOTAL *)totals)[i], (REAL)scale, false);
}

static const loops NAME(loops) = {
    .total_bytes = sizeof(TOTAL),
    .time[DIRECT_BY_PULSE] = NAME(direct_by_pulse),
    .time[DIRECT_BY_FRAME] = NAME(direct_by_frame),
    .time[DIRECT_BY_RING] = NAME(direct_by_ring),
    .time[DIRECT_BY_CELL] = NAME(direct_by_cell),
#if IS_MAX
    .time[DEQUE_BY_CELL] = NAME(deque_by_cell),
#else
    .time[RUNNING_BY_FRAME] = NAME(running_by_frame),
    .time[RUNNING_BY_CELL] = NAME(running_by_cell),
#endif
    .frame_axis = NAME(frame_axis),
    .finish = NAME(finish),
};

#undef OP
#undef IS_MAX
#undef TOTAL
#undef IDENTITY
