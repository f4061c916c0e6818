/* Which colour stands for which value. */
#ifndef CLI_PICTURE_SHADING_H
#define CLI_PICTURE_SHADING_H

#include "picture/colors.h"
#include "picture/extent.h"
#include "picture/meaning.h"

typedef struct shading {
    extent range;  /* the ends of the colour bar */
    extent values; /* which may go beyond them */
    bool is_logarithmic, is_diverging;
} shading;

/* What a shading is chosen from. */
typedef struct value_survey {
    extent values;
    double least_positive, sum, count;
} value_survey;

#define EMPTY_SURVEY ((value_survey){.values = NO_EXTENT, .least_positive = INFINITY})

/* Passes over what is not finite. */
void survey_add(value_survey *survey, double value);

/* From dark to light. */
shading shading_by_level(value_kind kind, const value_survey *survey);

/* Likewise, unless the values lie on both sides of 0, which then gets the middle colour. */
shading shading_for(value_kind kind, const value_survey *survey);

/* How far up the colour bar: from 0 to 1 for a value within its range. */
double shading_place(const shading *shades, double value);

/* From 0 to SHADES - 1. */
int shade_of(const shading *shades, double value);
int shade_at_place(const shading *shades, double place);

void shading_fill_map(const shading *shades, rgb map[SHADES]);

#endif
