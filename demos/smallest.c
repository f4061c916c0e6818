/* The loudest of each four samples, from a signal that arrives three at a time. */
#include <pulsepool/pulsepool.h>
#include <stdio.h>

int main(void) {
    const float blocks[4][3] = {{1, -3, 2}, {0, 5, -1}, {4, 2, -7}, {1, 0, 6}};
    const pp_input input = {.dtype = PP_F32};
    pp_plan *plan;
    pp_stream *stream;
    pp_error error;
    if (pp_plan_parse("abs | max k=4 s=4", &input, NULL, &plan, &error) != PP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    if (pp_stream_create(plan, &stream) != PP_OK) return 1;

    for (int i = 0; i < 4; i++) {
        float peak;
        size_t produced;
        pp_stream_push(stream, blocks[i], 3, &peak, 1, &produced); /* safe in an audio callback */
        if (produced) printf("%g\n", peak);                        /* 3, 5, 7 */
    }
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
