/* Both operations on one type. CELL is the type, SUM holds its sums, and REAL scales them. */

#define OP max
#define IS_MAX 1
#define TOTAL CELL
#define IDENTITY LOWEST
#include "textbook/loops_template.h"

#define OP avg
#define IS_MAX 0
#define TOTAL SUM
#define IDENTITY 0
#include "textbook/loops_template.h"

#undef TYPE
#undef CELL
#undef SUM
#undef REAL
#undef LOWEST
#undef IS_INTEGER
