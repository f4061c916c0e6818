#include "pool/quantile/methods.h"

#include <math.h>

#include "core/arithmetic.h"
#include "pool/quantile/direct.h"
#include "pool/quantile/heaps.h"

/* Rough costs, in cycles. */
static const double SELECTION_COST = 150;
static const double SELECTION_TAP_COST = 14;
static const double BOX_COST = 150;
static const double EXCHANGE_COST = 2; /* of two vectors in memory */
static const double GATHER_TAP_COST = 2;
static const double SORTED_VECTOR_COST = 2;
static const double SORTED_MOVE_COST = 14;
static const double HEAP_MOVE_COST = 150;
static const double PHASE_COST = 120; /* each phase of a dilated window is a call */

/* Forced or not, sorted windows stop here, so that a float can count their NaNs. */
enum { MOST_SORTED_TAPS = 1 << 16 };

const char *pp_quantile_method_name(pp_quantile_method method) {
    static const char *const names[PP_QUANTILE_METHOD_END] = {
        "", "selection", "sorting network", "sorted lanes", "sorted vectors", "two heaps"};
    return names[method];
}

static double selection_cost(const pp_quantile_work *work) {
    return SELECTION_COST + SELECTION_TAP_COST * (double)work->real_taps;
}

static double network_cost(const pp_quantile_work *work) {
    const double taps = (double)work->real_taps, lanes = (double)work->kernels->vector_cells;
    const double at_once = (double)PP_NETWORK_BYTES / (double)pp_dtype_bytes(work->rule->dtype);
    double bits = 1;
    while (INT64_C(1) << (int)bits < work->real_taps)
        bits++;
    const double exchanges = taps * (bits * (bits - 1) / 4 + 1);
    const double sort =
        pp_has_unrolled_network(work->rule, work->real_taps) && work->windows >= lanes
            ? exchanges / 2 / lanes
            : (exchanges + taps) * EXCHANGE_COST / lanes * fmax(at_once / work->windows, 1);
    return sort + BOX_COST / work->windows + (work->is_dense ? 0 : GATHER_TAP_COST * taps) +
           work->lone_share * (BOX_COST + selection_cost(work));
}

static double sliding_cost(const pp_quantile_work *work, double of_move) {
    const double calls = fmin((double)work->window->dilation / work->positions, 1);
    return work->moves * (of_move + PHASE_COST * calls / (double)work->cells);
}

/* For each result; infinite if the method cannot run. */
static double cost_of(pp_quantile_method method, const pp_quantile_work *work) {
    if (method == PP_QUANTILE_SELECTION) return selection_cost(work) + BOX_COST / work->windows;
    if (pp_quantile_slides(method) && !work->window) return INFINITY;
    if (method == PP_QUANTILE_TWO_HEAPS) return sliding_cost(work, HEAP_MOVE_COST);
    if (!work->kernels) return INFINITY;
    if (method == PP_QUANTILE_NETWORK)
        return work->real_taps <= PP_MOST_NETWORK_TAPS ? network_cost(work) : INFINITY;

    const int64_t taps = work->window->kernel, lanes = (int64_t)work->kernels->vector_cells;
    if (taps > MOST_SORTED_TAPS) return INFINITY;
    if (method == PP_QUANTILE_SORTED_VECTORS)
        return sliding_cost(work, SORTED_MOVE_COST +
                                      SORTED_VECTOR_COST * (double)pp_ceil_div(taps, lanes));
    const double vectors_per_cell = (double)pp_ceil_div(work->cells, lanes) / (double)work->cells;
    return sliding_cost(work,
                        (SORTED_MOVE_COST + SORTED_VECTOR_COST * (double)taps) * vectors_per_cell);
}

pp_quantile_method pp_choose_quantile_method(const pp_quantile_work *work, int forced) {
    if (forced && isfinite(cost_of((pp_quantile_method)forced, work)))
        return (pp_quantile_method)forced;
    pp_quantile_method best = PP_QUANTILE_SELECTION;
    for (pp_quantile_method method = best + 1; method < PP_QUANTILE_METHOD_END; method++) {
        if (cost_of(method, work) < cost_of(best, work)) best = method;
    }
    return best;
}

pp_slider pp_slider_for(pp_quantile_method method, const pp_quantile_work *work) {
    pp_slider slider = {.rule = *work->rule, .taps = (size_t)work->window->kernel};
    (method == PP_QUANTILE_SORTED_LANES     ? work->kernels->sorted_lanes
     : method == PP_QUANTILE_SORTED_VECTORS ? work->kernels->sorted_vectors
                                            : pp_plan_two_heaps)(&slider);
    return slider;
}
