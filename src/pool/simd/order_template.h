/** max and min on one type of lane. Included once for each, after defining TYPE and LANE. */

#define OP max
#define SUMS 0
#include "pool/simd/accumulator_template.h"

#define OP min
#define SUMS 0
#include "pool/simd/accumulator_template.h" // NOLINT(readability-duplicate-include)

#undef TYPE
#undef LANE
