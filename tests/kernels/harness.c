#include "kernels/harness.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef _WIN32
#include <shlwapi.h>
#else
#include <fnmatch.h>
#endif

#include "kernels/cells.h"
#include "oracle/guarded.h"

enum { MOST_BUFFERS = 16, OUTPUT_PATTERN = 0x5a, WIDEST_VECTOR_BYTES = 64 };

struct buffer {
    guarded memory;
    unsigned char *bytes; /* the part of the guarded block that the trial was given */
    pp_dtype dtype;       /* 0 if it is not compared */
    size_t cells;
};

/* What one call of a trial leaves behind. */
struct run {
    struct buffer buffers[MOST_BUFFERS];
    size_t count;
    bool allows_either_zero;
};

static struct options options;
static struct run wanted, got, *current;
static struct dice dice, placement_dice;
static char whereabouts[256]; /* which trial is running, for the report of a failure or a fault */
static int checked[PP_ISA_NEON + 1], failures;

/* ---- Dice ---- */

struct dice *trial_dice(void) {
    return &dice;
}

bool is_benchmark(void) {
    return options.benchmarks;
}

size_t draw(size_t low, size_t high, size_t usual) {
    if (options.benchmarks) return usual;
    return (size_t)(chance(&dice, 50) ? roll : roll_size)(&dice, (int64_t)low, (int64_t)high);
}

size_t draw_cells(size_t high) {
    return draw(1, high, options.benchmark_cells);
}

bool sometimes(int percent) {
    return !options.benchmarks && chance(&dice, percent);
}

/* ---- Buffers ---- */

static struct buffer *place(size_t bytes, size_t alignment) {
    if (current->count == MOST_BUFFERS) abort();
    struct buffer *buffer = &current->buffers[current->count++];
    size_t lead = 0;
    if (options.benchmarks) {
        guarded_place_at_end(&buffer->memory, bytes + -bytes % WIDEST_VECTOR_BYTES);
    } else {
        if (chance(&placement_dice, 30))
            lead = (size_t)roll(&placement_dice, 0, WIDEST_VECTOR_BYTES) / alignment * alignment;
        if ((uintptr_t)guarded_place(&buffer->memory, lead + bytes, &placement_dice) % alignment)
            guarded_place_at_end(&buffer->memory, lead + bytes + -bytes % alignment);
    }
    buffer->bytes = buffer->memory.block + lead;
    buffer->dtype = (pp_dtype)0;
    return buffer;
}

void *uncompared(size_t bytes, size_t alignment) {
    return place(bytes, alignment)->bytes;
}

void *output(pp_dtype dtype, size_t cells) {
    const size_t bytes = cells * pp_dtype_bytes(dtype);
    struct buffer *buffer = place(bytes, pp_dtype_bytes(dtype));
    buffer->dtype = dtype;
    buffer->cells = cells;
    return memset(buffer->bytes, OUTPUT_PATTERN, bytes);
}

void *input(pp_dtype dtype, size_t cells) {
    void *buffer = output(dtype, cells);
    fill_cells(buffer, dtype, cells);
    return buffer;
}

void allow_either_zero(void) {
    current->allows_either_zero = true;
}

/* ---- Checking ---- */

static bool guards_are_intact(const struct run *run) {
    for (size_t i = 0; i < run->count; i++) {
        const struct buffer *buffer = &run->buffers[i];
        bool intact = guarded_margins_are_untouched(&buffer->memory);
        for (const unsigned char *at = buffer->memory.block; at < buffer->bytes; at++)
            intact &= *at == buffer->memory.dirt;
        if (!intact) {
            printf("%s wrote outside buffer %zu\n", whereabouts, i);
            return false;
        }
    }
    return true;
}

static bool buffers_agree(const struct buffer *mine, const struct buffer *theirs, size_t number) {
    if (mine->dtype != theirs->dtype || mine->cells != theirs->cells) abort();
    const pp_dtype dtype = mine->dtype;
    if (memcmp(mine->bytes, theirs->bytes, mine->cells * pp_dtype_bytes(dtype)) == 0) return true;
    for (size_t i = 0; i < mine->cells; i++) {
        const uint64_t a = cell_bits(mine->bytes, dtype, i), b = cell_bits(theirs->bytes, dtype, i);
        if (a == b || (is_nan_cell(dtype, a) && is_nan_cell(dtype, b))) continue;
        if (got.allows_either_zero && is_zero_cell(dtype, a) && is_zero_cell(dtype, b)) continue;
        printf("%s left %#" PRIx64 ", not %#" PRIx64 ", in cell %zu of %zu of buffer %zu\n",
               whereabouts, a, b, i, mine->cells, number);
        return false;
    }
    return true;
}

/* The runs have the same compared buffers in the same order, but may differ in the others. */
static bool runs_agree(void) {
    for (size_t i = 0, j = 0; i < got.count; i++) {
        if (!got.buffers[i].dtype) continue;
        while (j < wanted.count && !wanted.buffers[j].dtype)
            j++;
        if (j == wanted.count) abort();
        if (!buffers_agree(&got.buffers[i], &wanted.buffers[j++], i)) return false;
    }
    return true;
}

struct check {
    const char *name;
    kernel_trial *trial;
    const void *subject;
    pp_isa baseline; /* PP_ISA_C or REFERENCE */
};

static const char *name_of(pp_isa isa) {
    return isa == REFERENCE ? "reference" : pp_isa_name(isa);
}

static bool run_trial(const struct check *check, struct run *run, pp_isa isa, uint64_t seed) {
    snprintf(whereabouts, sizeof whereabouts, "FAILED: %s on %s, with --seed %" PRIu64 ",",
             check->name, name_of(isa), seed);
    /* The name goes into the dice, so that kernels do not all get the same sizes. */
    for (const char *letter = check->name; *letter; letter++)
        seed = seed * 31 + (unsigned char)*letter;
    dice = dice_from_seed(seed);
    placement_dice = dice_from_seed(~seed);
    current = run;
    run->count = 0;
    run->allows_either_zero = false;
    return check->trial(isa, check->subject);
}

static bool is_candidate(const struct check *check, pp_isa isa) {
    return isa != check->baseline && pp_isa_resolve(isa) == isa;
}

static bool passes(const struct check *check) {
    bool ran[PP_ISA_NEON + 1] = {false};
    for (uint64_t seed = options.seed; seed != options.seed + (uint64_t)options.trials; seed++) {
        if (!run_trial(check, &wanted, check->baseline, seed)) continue;
        if (!guards_are_intact(&wanted)) return false;
        ran[check->baseline] = true;
        for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
            if (!is_candidate(check, isa) || !run_trial(check, &got, isa, seed)) continue;
            if (!guards_are_intact(&got) || !runs_agree()) return false;
            ran[isa] = true;
        }
    }
    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++)
        checked[isa] += ran[isa];
    return true;
}

/* ---- Timing ---- */

/* Calls are timed in batches, and the quickest batch counts: the others met some interference. */
enum { BATCHES = 40, BATCH_CALLS = 128 };
static struct {
    unsigned calls;
    double batch_began_ns, best_ns;
} timer;

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

void start_calls(void) {
    timer.calls = 0;
}

bool wants_call(void) {
    const unsigned made = timer.calls++;
    if (!options.benchmarks) return made == 0;
    if (made % BATCH_CALLS) return true;
    const double call_ns = (now_ns() - timer.batch_began_ns) / (double)BATCH_CALLS;
    if (made == BATCH_CALLS || call_ns < timer.best_ns) timer.best_ns = call_ns;
    timer.batch_began_ns = now_ns();
    return made < BATCHES * BATCH_CALLS;
}

static void benchmark(const struct check *check) {
    if (!run_trial(check, &wanted, check->baseline, options.seed)) return;
    const double baseline_ns = timer.best_ns;
    printf("%-32s %9s %8.1f", check->name, name_of(check->baseline), baseline_ns);
    checked[check->baseline]++;
    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
        if (!is_candidate(check, isa) || !run_trial(check, &got, isa, options.seed)) continue;
        printf("  %s %7.1f (%4.1fx)", name_of(isa), timer.best_ns, baseline_ns / timer.best_ns);
        checked[isa]++;
    }
    printf("\n");
}

/* ---- The whole ---- */

static bool is_chosen(const char *name) {
#ifdef _WIN32
    return PathMatchSpecA(name, options.pattern);
#else
    return fnmatch(options.pattern, name, 0) == 0;
#endif
}

static void check_kernel(struct check check, const char *format, va_list arguments) {
    char name[96];
    vsnprintf(name, sizeof name, format, arguments);
    if (!is_chosen(name)) return;
    check.name = name;
    if (options.benchmarks) {
        benchmark(&check);
    } else if (!passes(&check)) {
        failures++;
    }
    fflush(stdout);
}

void check_against_c(kernel_trial *trial, const void *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    check_kernel((struct check){.trial = trial, .subject = subject, .baseline = PP_ISA_C}, format,
                 arguments);
    va_end(arguments);
}

void check_against_reference(kernel_trial *trial, const void *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    check_kernel((struct check){.trial = trial, .subject = subject, .baseline = REFERENCE}, format,
                 arguments);
    va_end(arguments);
}

static void report_fault(int signal_number) {
    static const char reason[] = " touched memory outside its buffers\n";
    (void)signal_number;
    (void)!write(STDOUT_FILENO, whereabouts, (unsigned)strlen(whereabouts));
    (void)!write(STDOUT_FILENO, reason, sizeof reason - 1);
    _exit(EXIT_FAILURE);
}

void start_checks(const struct options *chosen) {
    options = *chosen;
    signal(SIGSEGV, report_fault);
#ifdef SIGBUS
    signal(SIGBUS, report_fault);
#endif
    printf("seed %" PRIu64 "%s\n", options.seed, options.benchmarks ? ", nanoseconds a call" : "");
    fflush(stdout);
}

bool finish_checks(void) {
    int total = 0;
    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
        if (checked[isa]) printf("%s: %d kernels\n", name_of(isa), checked[isa]);
        total += checked[isa];
    }
    if (failures) {
        printf("%d failed\n", failures);
    } else if (total == 0) {
        printf("No kernel matches '%s'\n", options.pattern);
    }
    return total > 0 && failures == 0;
}
