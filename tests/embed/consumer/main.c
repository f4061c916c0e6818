/* A user's program, valid as C11 and as C++17. It fails unless a chain gives the right frames. */
#include <pulsepool/pulsepool.h>

#include <stdio.h>

int main(void) {
    static pp_input input;
    input.dtype = PP_F32;
    input.rate = 1000;
    pp_plan *plan;
    pp_error error;
    if (pp_plan_parse("abs | max k=3ms pad=causal", &input, NULL, &plan, &error) != PP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const float in[] = {1, -5, 2, 0, 0, -3}, expected[] = {1, 5, 5, 5, 2, 3};
    float out[6];
    size_t produced = 0, right = 0;
    pp_stream *stream;
    if (pp_stream_create(plan, &stream) == PP_OK) pp_stream_push(stream, in, 6, out, 6, &produced);
    for (size_t i = 0; i < produced; i++)
        right += out[i] == expected[i];
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return right == 6 ? 0 : 1;
}
