/** The sum on one type of lane. Included once for each, after defining TYPE and LANE. */

#define OP sum
#define SUMS 1
#include "pool/simd/accumulator_template.h"

#undef TYPE
#undef LANE
#undef FLOAT
