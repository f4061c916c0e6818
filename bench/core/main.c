#include "core/report.h"
#include "core/support.h"
#include "core/sweep.h"
#include "core/whole_jobs.h"
#include "core/workloads.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: pulsepool-bench [OPTION]... PART...\n"
    "\n"
    "A part is `workloads`, `jobs`, the name of one of either, `spectra`, `small`, `windows`,\n"
    "`sweep`, or one of the sweep's cells, such as `cell17`. `list` prints the workloads as\n"
    "JSON, and `list-jobs` the jobs.\n"
    "\n"
    "  --isa NAME      cap our instruction set: c, sse2, avx2, avx512 or neon\n"
    "  --seconds S     time for each job (default 0.5; a fiftieth of it for a sweep's cell)\n"
    "  --signals DIR   the recordings that scripts/bench prepares; else a made-up sound\n"
    "  --check         compare the outputs and time nothing\n"
    "  --alone         run no peer, as for a profile\n"
    "  --verbose       show every way that each peer tries\n"
    "  --json FILE     also write each result as a line of JSON\n"
    "  --cells N       cells in the sweep (default 1000)\n"
    "  --seed N        which sample of cells (default 1)\n"
    "  --filter WORDS  only cells with all of these words: 'u8 planar', 'avg s=', '[1] k=3'\n"
    "  --show N        how many of the worst cells to print (default 30)\n";

/* The textbook loops come first: the sweep is against them alone. */
static const peer *const pool_peers[] = {&direct_loop_peer, &running_sum_peer, &deque_peer,
#ifdef WITH_LIBRARIES
                                         &onednn_peer,      &onnxruntime_peer, &opencv_peer,
                                         &xnnpack_peer
#endif
};
enum { POOL_PEERS = sizeof pool_peers / sizeof(const peer *) };
enum { TEXTBOOK_PEERS = 3, CELLS_PER_JOB_TIME = 50, MOST_DRAWS = 1000000 };

typedef struct options {
    rules rules;
    FILE *records;
    unsigned cells, seed, shown;
    const char *filter;
} options;

static double parse_number(const char *text, double least) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= MOST_DRAWS))
        fail("'%s' is not a number from %g to %d", text, least, MOST_DRAWS);
    return value;
}

static pp_isa parse_isa(const char *name) {
    for (pp_isa isa = PP_ISA_BEST; pp_isa_name(isa); isa++)
        if (!strcmp(name, pp_isa_name(isa))) return isa;
    fail("'%s' is no instruction set; there are c, sse2, avx2, avx512 and neon", name);
}

static options parse_options(int argc, char **argv) {
    static const struct option known[] = {
        {"isa", 1, NULL, 'i'},    {"seconds", 1, NULL, 't'}, {"signals", 1, NULL, 'd'},
        {"check", 0, NULL, 'c'},  {"alone", 0, NULL, 'a'},   {"verbose", 0, NULL, 'v'},
        {"json", 1, NULL, 'j'},   {"cells", 1, NULL, 'n'},   {"seed", 1, NULL, 'r'},
        {"filter", 1, NULL, 'f'}, {"show", 1, NULL, 's'},    {"help", 0, NULL, 'h'},
        {NULL, 0, NULL, 0}};
    options o = {.rules.seconds = 0.5, .cells = 1000, .seed = 1, .shown = 30, .filter = ""};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (letter) {
        case 'i': o.rules.isa = parse_isa(optarg); break;
        case 't': o.rules.seconds = parse_number(optarg, 0.001); break;
        case 'd': o.rules.signals = optarg; break;
        case 'c': o.rules.seconds = 0; break;
        case 'a': o.rules.alone = true; break;
        case 'v': o.rules.verbose = true; break;
        case 'n': o.cells = (unsigned)parse_number(optarg, 1); break;
        case 'r': o.seed = (unsigned)parse_number(optarg, 0); break;
        case 'f': o.filter = optarg; break;
        case 's': o.shown = (unsigned)parse_number(optarg, 0); break;
        case 'j':
            o.records = fopen(optarg, "w");
            if (!o.records) fail("%s: %s", optarg, strerror(errno));
            break;
        case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
        default: fail("--help lists the options");
        }
    }
    if (optind == argc) fail("nothing to run\n%s", usage);
    return o;
}

static rules rules_against(const options *o, const peer *const *peers, size_t count) {
    rules r = o->rules;
    r.peers = peers;
    r.peer_count = o->rules.alone ? 0 : count;
    return r;
}

static void run_job(const options *o, const char *part, job j, rules r) {
    r.in_full = true;
    outcome result = contest_run(&j, &r);
    if (r.seconds == 0) {
        printf("%s: the outputs agree; peers checked: %zu\n", j.name, result.peer_count);
        return;
    }
    print_outcome(&result);
    record_outcome(o->records, part, &result);
}

/* Returns how many workloads `part` names. */
static size_t run_workloads(const options *o, const char *part) {
    size_t count = 0;
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        job j = workload_job(i);
        if (strcmp(part, "workloads") != 0 && strcmp(part, j.name) != 0) continue;
        run_job(o, "workloads", j, rules_against(o, pool_peers, POOL_PEERS));
        count++;
    }
    return count;
}

static void run_whole_job(const options *o, const char *part, whole_job whole) {
    run_job(o, part, whole.task, rules_against(o, &whole.rival, whole.rival != NULL));
}

/* Returns how many whole jobs `part` names. */
static size_t run_whole_jobs(const options *o, const char *part) {
    size_t count = 0;
    for (size_t i = 0; i < WHOLE_JOB_COUNT; i++) {
        whole_job whole = whole_job_at(i);
        if (strcmp(part, "jobs") != 0 && strcmp(part, whole.task.name) != 0) continue;
        run_whole_job(o, part, whole);
        count++;
    }
    return count;
}

static void run_windows(const options *o) {
    if (o->rules.seconds == 0) fail("`windows` has no peer to check against");
    for (size_t i = 0; i < WINDOW_PAIR_COUNT; i++) {
        job shorter = window_job(i, SHORT_WINDOW), longer = window_job(i, LONG_WINDOW);
        report_growth(o->records, &longer, contest_growth(&shorter, &longer, &o->rules));
    }
}

/* A word of the filter is a whole word of the label, unless it ends in '='. */
static bool passes_filter(const job *j, const char *filter) {
    char label[JOB_TEXT + 1] = " ";
    job_label(j, label + 1);
    append(label, sizeof label, " ");
    for (const char *word = filter; *(word += strspn(word, " "));) {
        int length = (int)strcspn(word, " ");
        char wanted[JOB_TEXT] = "";
        append(wanted, sizeof wanted, " %.*s%s", length, word, word[length - 1] == '=' ? "" : " ");
        if (!strstr(label, wanted)) return false;
        word += length;
    }
    return true;
}

static void run_sweep(const options *o) {
    rules r = rules_against(o, pool_peers, TEXTBOOK_PEERS);
    r.seconds /= CELLS_PER_JOB_TIME;
    outcome *cells = allocate(o->cells * sizeof *cells);
    size_t count = 0;
    for (unsigned index = 0; count < o->cells && index < MOST_DRAWS; index++) {
        job j = sweep_job(o->seed, index);
        if (passes_filter(&j, o->filter)) cells[count++] = contest_run(&j, &r);
    }
    if (!count) fail("no cell has all of '%s'", o->filter);
    if (r.seconds == 0) {
        printf("sweep: the textbook loops agree with us in %zu cells\n", count);
    } else {
        print_sweep(cells, count, o->shown);
        for (size_t i = 0; i < count; i++)
            record_outcome(o->records, "sweep", &cells[i]);
    }
    free(cells);
}

static void run_part(const options *o, const char *part) {
    if (!strcmp(part, "list")) {
        for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
            job j = workload_job(i);
            record_job(stdout, part, &j);
        }
    } else if (!strcmp(part, "list-jobs")) {
        for (size_t i = 0; i < WHOLE_JOB_COUNT; i++) {
            whole_job whole = whole_job_at(i);
            record_job(stdout, part, &whole.task);
        }
    } else if (!strcmp(part, "spectra")) {
        for (size_t i = 0; i < SPECTRA_JOB_COUNT; i++)
            run_whole_job(o, part, spectra_job_at(i));
    } else if (!strcmp(part, "small")) {
        for (size_t i = 0; i < SMALL_PUSH_JOB_COUNT; i++)
            run_whole_job(o, part, small_push_job_at(i));
    } else if (!strcmp(part, "windows")) {
        run_windows(o);
    } else if (!strcmp(part, "sweep")) {
        run_sweep(o);
    } else if (!strncmp(part, "cell", strlen("cell"))) {
        job j = sweep_job(o->seed, (unsigned)parse_number(part + strlen("cell"), 0));
        run_job(o, "sweep", j, rules_against(o, pool_peers, TEXTBOOK_PEERS));
    } else if (!run_workloads(o, part) && !run_whole_jobs(o, part)) {
        fail("'%s' is no part, workload or job; --help lists the parts", part);
    }
}

int main(int argc, char **argv) {
    options o = parse_options(argc, argv);
    for (int i = optind; i < argc; i++)
        run_part(&o, argv[i]);
    if (o.records && fclose(o.records)) fail("cannot write the JSON: %s", strerror(errno));
    return EXIT_SUCCESS;
}
