/* Every string here is the benchmark's own, and holds nothing that JSON would have escaped. */
#include "core/report.h"

#include "core/support.h"
#include "core/workloads.h"

#include <stdlib.h>

static void open_record(FILE *records, const char *part, const job *j) {
    char chain[JOB_TEXT], label[JOB_TEXT];
    job_chain(j, chain);
    job_label(j, label);
    fprintf(records,
            "{\"part\": \"%s\", \"name\": \"%s\", \"label\": \"%s\", \"chain\": \"%s\", "
            "\"op\": \"%s\", \"dtype\": \"%s\", \"recording\": \"%s\", \"target\": %g, "
            "\"bands\": %zu, \"rate\": %g, \"axes\": ",
            part, j->name, label, chain, j->op == PP_POOL_MAX ? "max" : "avg",
            pp_dtype_name(j->dtype), j->recording ? j->recording : "audio", j->target, j->bands,
            j->rate);
    for (int a = 0; a <= j->rank; a++)
        fprintf(records, "%s{\"size\": %zu, \"kernel\": %zu, \"stride\": %zu, \"pad\": %zu}",
                a ? ", " : "[", j->axes[a].size, j->axes[a].kernel, j->axes[a].stride,
                j->axes[a].pad);
    fputc(']', records);
}

void record_job(FILE *records, const char *part, const job *j) {
    open_record(records, part, j);
    fputs("}\n", records);
}

void record_outcome(FILE *records, const char *part, const outcome *o) {
    if (!records) return;
    open_record(records, part, &o->task);
    fprintf(records,
            ", \"isa\": \"%s\", \"ns_per_pulse\": %.2f, \"avx2_ns\": %.2f, \"floor_ns\": %.2f, "
            "\"worst_over_median\": %.3f, \"peers\": [",
            o->ours.method, o->ours.ns_per_pulse, o->held.ns_per_pulse, o->floor.ns_per_pulse,
            o->worst_over_median);
    for (size_t p = 0; p < o->peer_count; p++)
        fprintf(records, "%s{\"name\": \"%s\", \"method\": \"%s\", \"ns_per_pulse\": %.2f}",
                p ? ", " : "", o->peers[p].name, o->peers[p].method, o->peers[p].ns_per_pulse);
    fputs("]}\n", records);
}

static void print_score(const score *s, const outcome *o) {
    printf("  %-14s %12.1f ns %8.2fx  %s\n", s->name, s->ns_per_pulse,
           s->ns_per_pulse / o->ours.ns_per_pulse, s->method);
}

void print_outcome(const outcome *o) {
    char label[JOB_TEXT];
    job_label(&o->task, label);
    printf("%-10s %.2fx (target %gx), worst pulse %.2fx the median: %s\n", o->task.name,
           outcome_ratio(o), o->task.target, o->worst_over_median, label);
    print_score(&o->ours, o);
    if (o->held.name) print_score(&o->held, o);
    for (size_t p = 0; p < o->peer_count; p++)
        print_score(&o->peers[p], o);
    print_score(&o->floor, o);
    fflush(stdout);
}

static int worst_first(const void *left, const void *right) {
    double a = outcome_ratio(left), b = outcome_ratio(right);
    return (a > b) - (a < b);
}

void print_sweep(outcome *cells, size_t count, size_t shown) {
    qsort(cells, count, sizeof *cells, worst_first);
    size_t slower = 0;
    printf(" ratio    ours, ns  textbook, ns\n");
    for (const outcome *o = cells; o < cells + count; o++) {
        slower += outcome_ratio(o) < 1;
        if (o >= cells + shown) continue;
        char label[JOB_TEXT];
        job_label(&o->task, label);
        printf("%6.2f %11.1f %13.1f  %-9s %s", outcome_ratio(o), o->ours.ns_per_pulse,
               o->peers[0].ns_per_pulse, o->task.name, label);
        if (o->peer_count) printf("  (%s: %s)", o->peers[0].name, o->peers[0].method);
        putchar('\n');
    }
    printf("slower than the best textbook loop in %zu of %zu cells; the median ratio is %.2f\n",
           slower, count, outcome_ratio(&cells[count / 2]));
}

void report_growth(FILE *records, const job *longer, double growth) {
    char label[JOB_TEXT];
    job_label(longer, label);
    printf("%5.2fx the cost of k=%d: %s\n", growth, SHORT_WINDOW, label);
    if (!records) return;
    open_record(records, "windows", longer);
    fprintf(records, ", \"growth\": %.3f}\n", growth);
}
