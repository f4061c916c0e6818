/* KissFFT is a shared library, which the linker's --wrap cannot see into. So this program has a
 * malloc of its own. */
#include "support/running.h"

#include <kiss_fft.h>

void *__libc_malloc(size_t bytes);

static volatile int allocations;

void *malloc(size_t size) {
    allocations++;
    return __libc_malloc(size);
}

START_TEST(the_count_sees_kissfft_allocate) {
    kiss_fft_cpx in[7] = {0}, out[7];
    kiss_fft_cfg fft = kiss_fft_alloc(7, 0, NULL, NULL);
    allocations = 0;
    kiss_fft(fft, in, out);
    const int counted = allocations;
    ck_assert_int_gt(counted, 0);
    kiss_fft_free(fft);
}
END_TEST

START_TEST(no_accepted_size_allocates) {
    enum { LARGEST = 1024, BANDS = 8, ROOM = 16 };
    static float in[LARGEST], out[ROOM][BANDS];
    static char plan_memory[1 << 16], state[1 << 16];
    const pp_input input = {.dtype = PP_F32, .rate = 16000};
    int accepted = 0, failures = 0;
    size_t spectra = 0;
    allocations = 0;
    for (int n = 1; n <= LARGEST; n++) {
        pp_builder *builder = NULL;
        pp_plan *plan = NULL;
        pp_stream *stream = NULL;
        pp_builder_init(plan_memory, sizeof plan_memory, &input, NULL, &builder, NULL);
        const pp_wire *bins =
            pp_add_stft(builder, pp_builder_input(builder), &(pp_stft){.n = n, .center = true});
        const pp_wire *bands = pp_add_mel(builder, bins, &(pp_mel){.bands = BANDS});
        if (pp_builder_finish(builder, bands, &plan, NULL) != PP_OK) continue;
        size_t pushed = 0, flushed = 0;
        failures += pp_stream_init(plan, state, sizeof state, &stream) ||
                    pp_stream_push(stream, in, (size_t)n, out, ROOM, &pushed) ||
                    pp_stream_flush(stream, out, ROOM, &flushed) || pp_stream_reset(stream);
        accepted++;
        spectra += pushed + flushed;
    }
    const int counted = allocations;
    ck_assert_int_eq(counted, 0);
    ck_assert_int_eq(failures, 0);
    ck_assert_int_eq(accepted, 87); /* the numbers 2^a 3^b 5^c up to 1024 */
    ck_assert_uint_ge(spectra, 87);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("spectral allocation");
    TCase *tests = tcase_create("allocation");
    tcase_add_test(tests, the_count_sees_kissfft_allocate);
    tcase_add_test(tests, no_accepted_size_allocates);
    suite_add_tcase(suite, tests);
    return suite;
}
