/** A `fir` along one line of rows: the frames of a stream, or the positions on a frame's axis.
 *
 *  A wide row fills vectors by itself, so each window is summed from its real taps where they lie.
 *  Narrow rows need neighbouring windows in the lanes. For that, a tap's rows in successive windows
 *  must be consecutive, so the line is first parted into a *plane* for each phase of the stride:
 *
 *      line      0 1 2 3 4 5 6 7        taps=a,b,c s=2
 *      plane 0   0 2 4 6                c reads from row 0 on, and a from row 2
 *      plane 1   1 3 5 7                b reads from row 1
 *
 *  Padding is zeros there, which add nothing unless a weight is not finite. Such a filter always
 *  goes a window at a time. */
#ifndef PP_FILTER_FIR_LINE_H
#define PP_FILTER_FIR_LINE_H

#include "filter/weighted_sum.h"
#include "pulse/builder.h"

/** Where a line's rows lie. Positions are the window's: real rows are from 0 up to `length`. */
typedef struct pp_line_rows {
    int64_t first, length;
    const char *rows;    /**< the row at `first`, which is the earliest that is read */
    int64_t wrap;        /**< where a ring starts again; INT64_MAX for none */
    const char *wrapped; /**< the row at `wrap` */
} pp_line_rows;

typedef struct pp_fir_line {
    const pp_window *window;
    pp_weighted_sum_kernel *kernel;
    pp_terms terms; /**< with planes, ready for the kernel; otherwise just the design's weights */
    size_t cell_bytes, row_bytes;
    size_t planes;   /**< 0 if it goes a window at a time */
    size_t tap_rows; /**< between two taps of one plane */
    size_t plane_bytes;
    size_t tile_rows;    /**< that make about one wide row, which the kernel takes at once */
    size_t most_windows; /**< that the planes have room for */
    size_t scratch;      /**< the offset of the planes, or of one window's offsets */
} pp_fir_line;

typedef struct pp_fir_design {
    const pp_window *window;
    pp_dtype dtype;
    bool is_finite;
    const void *weights; /**< of `dtype`, oldest tap first */
} pp_fir_design;

/** A call usually asks for up to `windows`. False after failing the builder. */
bool pp_fir_line_plan(pp_builder *builder, pp_fir_line *self, const pp_fir_design *design,
                      size_t row_bytes, int64_t windows, pp_state_layout *scratch);

/** Writes a row for each of `count` windows, from number `first` on. */
void pp_fir_line_run(const pp_fir_line *self, char *dst, const pp_line_rows *line, int64_t first,
                     size_t count, char *scratch);

/** From this size on, a row is wide. */
enum { PP_FIR_WIDE_ROW_BYTES = 256 };

#endif
