/* print_frequencies CHAIN RATE: those of the chain's result on stereo, for test_librosa.py. */
#include <pulsepool/frequency.h>
#include <pulsepool/pulsepool.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    if (count != 3) return 2;
    const pp_input input = {
        .dtype = PP_F32, .rank = 1, .shape = {2}, .rate = strtod(words[2], NULL)};
    pp_plan *plan;
    if (pp_plan_parse(words[1], &input, NULL, &plan, NULL) != PP_OK) return 1;
    const size_t cells = (size_t)pp_plan_describe(plan)->output.shape[0];
    double *hertz = calloc(cells, sizeof *hertz);
    const bool is_found = pp_plan_frequencies(plan, 0, hertz, cells) == PP_OK;
    for (size_t cell = 0; is_found && cell < cells; cell++)
        printf("%.17g\n", hertz[cell]);
    free(hertz);
    pp_plan_destroy(plan);
    return !is_found;
}
