/* The kernel checks' command line. PULSEPOOL_TEST_SEED and PULSEPOOL_TEST_SCALE apply as they do to
 * the property tests. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/harness.h"

enum { USUAL_TRIALS = 100, LEAST_TRIALS = 10 };

static const char usage[] =
    "usage: test_kernels [--seed N] [--bench [--cells N]] [PATTERN]\n"
    "  --seed N   the first trial's seed; the next has N + 1\n"
    "  --bench    time the kernels instead of checking them\n"
    "  --cells N  the length to time them on (default 1024)\n"
    "  PATTERN    a glob that picks kernels by name, such as 'pool.*.max_f32'\n";

static struct options defaults(void) {
    const char *seed = getenv("PULSEPOOL_TEST_SEED"), *scale = getenv("PULSEPOOL_TEST_SCALE");
    const int trials = (int)((double)USUAL_TRIALS * (scale ? strtod(scale, NULL) : 1));
    return (struct options){.seed = seed ? strtoull(seed, NULL, 10) : 1,
                            .trials = trials > LEAST_TRIALS ? trials : LEAST_TRIALS,
                            .pattern = "*",
                            .benchmark_cells = 1024};
}

static bool parse(struct options *options, char **words) {
    for (; *words; words++) {
        if (strcmp(*words, "--bench") == 0) {
            options->benchmarks = true;
        } else if (strcmp(*words, "--seed") == 0 && words[1]) {
            options->seed = strtoull(*++words, NULL, 10);
        } else if (strcmp(*words, "--cells") == 0 && words[1]) {
            options->benchmark_cells = (size_t)strtoul(*++words, NULL, 10);
        } else if (**words != '-') {
            options->pattern = *words;
        } else {
            return false;
        }
    }
    return options->benchmark_cells > 0;
}

int main(int argc, char **argv) {
    struct options options = defaults();
    if (argc < 1 || !parse(&options, argv + 1)) {
        fputs(usage, stderr);
        return EXIT_FAILURE;
    }
    start_checks(&options);
    check_pool();
    check_widening();
    check_statistics();
    check_argmax();
    check_pointwise();
    check_pixels();
    check_logarithms();
    check_powers();
    check_selection();
    check_fused();
    check_shuffle();
    check_stereo();
    return finish_checks() ? EXIT_SUCCESS : EXIT_FAILURE;
}
