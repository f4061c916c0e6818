#include "picture/shading.h"

static const double shown_decibels = 80, least_logarithmic_ratio = 100, negligible_part = 0.02;

void survey_add(value_survey *survey, double value) {
    if (!isfinite(value)) return;
    extent_include_finite(&survey->values, value);
    if (value > 0) survey->least_positive = fmin(survey->least_positive, value);
    survey->sum += value;
    survey->count++;
}

shading shading_by_level(value_kind kind, const value_survey *survey) {
    shading shades = {.range = survey->values, .values = survey->values};
    const double top = survey->values.high;
    if (kind == VALUES_DECIBELS) shades.range.low = fmax(shades.range.low, top - shown_decibels);
    if (shades.range.low > 0 && shades.range.low < top * negligible_part) shades.range.low = 0;
    shades.is_logarithmic = kind == VALUES_POWER && survey->values.low >= 0 &&
                            top / survey->least_positive >= least_logarithmic_ratio;
    if (shades.is_logarithmic)
        shades.range.low = fmax(survey->least_positive, top * pow(10, -shown_decibels / 10));
    else
        shades.range = extent_opened(shades.range);
    return shades;
}

/* Levels in an unknown unit can cross 0 too, but their mean is then far from it. */
static bool is_about_zero(const value_survey *survey) {
    const double nearer = fmin(-survey->values.low, survey->values.high);
    return nearer > fabs(extent_peak(survey->values)) / 10 &&
           fabs(survey->sum / survey->count) < nearer / 4;
}

shading shading_for(value_kind kind, const value_survey *survey) {
    shading shades = shading_by_level(kind, survey);
    const bool has_both_signs = shades.range.low < 0 && shades.range.high > 0;
    shades.is_diverging = has_both_signs && (kind == VALUES_CEPSTRUM || is_about_zero(survey));
    if (shades.is_diverging) shades.range = survey->values;
    return shades;
}

double shading_place(const shading *shades, double value) {
    const extent range = shades->range;
    if (!shades->is_logarithmic) return extent_place(range, value);
    return value > 0 ? log(value / range.low) / log(range.high / range.low) : 0;
}

int shade_at_place(const shading *shades, double place) {
    place = place > 0 ? fmin(place, 1) : 0;
    if (shades->is_diverging) {
        const double zero = extent_place(shades->range, 0);
        place = 0.5 + (place - zero) / (2 * fmax(zero, 1 - zero));
    }
    return (int)lround(place * (SHADES - 1));
}

int shade_of(const shading *shades, double value) {
    return shade_at_place(shades, shading_place(shades, value));
}

void shading_fill_map(const shading *shades, rgb map[SHADES]) {
    (shades->is_diverging ? fill_diverging_map : fill_color_map)(map);
}
