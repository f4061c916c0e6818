/* One copy for the calls that are not inlined, which in a build for size is most of them. */
#include "core/arithmetic.h"

/* NOLINTBEGIN(readability-redundant-declaration): these are the external definitions */
extern inline int64_t pp_plus(int64_t a, int64_t b);
extern inline int64_t pp_times(int64_t a, int64_t b);
/* NOLINTEND(readability-redundant-declaration) */
