/** A number as it was written. */
#ifndef PP_CORE_NUMBER_H
#define PP_CORE_NUMBER_H

typedef struct pp_number {
    double value;
    double rest; /**< what a double cannot hold of a 64-bit integer */
} pp_number;

#endif
