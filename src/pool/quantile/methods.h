/** The ways to find a quantile, and the choice among them. A rank is exact, so all give the same
 *  result, and the choice may rest on the pulse and the instruction set. */
#ifndef PP_POOL_QUANTILE_METHODS_H
#define PP_POOL_QUANTILE_METHODS_H

#include "core/window.h"
#include "pool/quantile/kernels.h"

/** 0 is no method. */
typedef enum pp_quantile_method {
    PP_QUANTILE_SELECTION = 1,
    PP_QUANTILE_NETWORK,
    PP_QUANTILE_SORTED_LANES, /**< from here on they slide, along one axis */
    PP_QUANTILE_SORTED_VECTORS,
    PP_QUANTILE_TWO_HEAPS,
    PP_QUANTILE_METHOD_END
} pp_quantile_method;

/** What a usual call has to do. */
typedef struct pp_quantile_work {
    const pp_quantile_rule *rule;
    const pp_quantile_type_kernels *kernels; /**< NULL if the type has none */
    const pp_window *window;                 /**< of the axis that it could slide on, or NULL */
    int64_t real_taps;                       /**< the most in a window */
    int64_t cells;                           /**< that can slide side by side */
    double moves;                            /**< of a sliding window, for each result */
    double positions;                        /**< that it moves over in one call */
    double windows;                          /**< that have the same real taps, at once */
    double lone_share;                       /**< of the windows, which are not among those */
    bool is_dense;                           /**< neighbouring windows have neighbouring taps */
} pp_quantile_work;

/** `forced` is a method that a test wants wherever it can run, or 0. */
pp_quantile_method pp_choose_quantile_method(const pp_quantile_work *work, int forced);

const char *pp_quantile_method_name(pp_quantile_method method);

static inline bool pp_quantile_slides(pp_quantile_method method) {
    return method >= PP_QUANTILE_SORTED_LANES;
}

pp_slider pp_slider_for(pp_quantile_method method, const pp_quantile_work *work);

#endif
