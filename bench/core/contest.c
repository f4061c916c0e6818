#include "core/contest.h"

#include "core/check.h"
#include "core/clock.h"
#include "core/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RUNNERS = MOST_PEERS + 3, LEAST_LAPS = 5, MOST_LAPS = 1001, AUDITION_LAPS = 5 };

/* What the contenders in one job share. */
typedef struct arena {
    const job *task;
    const rules *rules;
    signal_pulses signal;
    transcript expected;
    void *out;
    runner ours;
} arena;

static runner arena_admit(arena *a, contender engine) {
    if (a->rules->seconds == 0) return (runner){.engine = engine};
    return runner_create(a->task, engine, &a->signal, a->out);
}

static void dismiss(const runner *r) {
    r->engine.destroy(r->engine.state);
}

static arena arena_create(const job *j, const rules *r) {
    arena a = {.task = j, .rules = r, .signal = signal_create(j, r->signals, transcript_pulses(j))};
    a.out = allocate(larger(job_in_bytes(j), job_out_bytes(j)));
    contender ours = ours_create(j, r->isa);
    a.expected = transcript_record(j, &a.signal, &ours, INFINITY);
    a.ours = arena_admit(&a, ours);
    return a;
}

static void arena_destroy(arena *a) {
    dismiss(&a->ours);
    transcript_destroy(&a->expected);
    signal_destroy(&a->signal);
    free(a->out);
}

/* The best of a few laps; a way that is far behind `to_beat` gets no more of them. */
static double audition(runner *r, double to_beat) {
    double best = INFINITY;
    for (int lap = 0; lap < AUDITION_LAPS && (lap < 2 || best < 2 * to_beat); lap++)
        best = fmin(best, runner_lap(r));
    return best;
}

/* Checks each of a peer's ways, and keeps the fastest. Returns false if none applies. */
static bool choose_way(arena *a, const peer *p, runner *chosen) {
    double fastest = INFINITY, patience_ns = INFINITY;
    bool found = false;
    for (int way = 0; way < p->ways; way++) {
        contender engine;
        if (!p->create(a->task, way, &engine)) continue;
        char who[160] = "";
        append(who, sizeof who, "%s (%s)", p->name, engine.method);
        transcript given = transcript_record(a->task, &a->signal, &engine, patience_ns);
        if (!given.abandoned) transcript_compare(a->task, &a->expected, &given, who);
        transcript_destroy(&given);
        if (given.abandoned) {
            if (a->rules->verbose) printf("  gave up on             %s\n", who);
            engine.destroy(engine.state);
            continue;
        }
        /* A way that takes many times as long as an earlier one, start-up and all, cannot win. */
        if (a->rules->seconds > 0) patience_ns = fmin(patience_ns, 50e6 + 4 * given.elapsed_ns);

        runner candidate = arena_admit(a, engine);
        double time = a->rules->seconds == 0 ? 0 : audition(&candidate, fastest);
        if (a->rules->verbose) printf("  tried %12.1f ns  %s\n", time, who);
        if (time >= fastest) {
            dismiss(&candidate);
            continue;
        }
        if (found) dismiss(chosen);
        *chosen = candidate;
        fastest = time;
        found = true;
    }
    return found;
}

/* Each runner takes a lap in turn, so that a slow spell of the machine hits them all. */
static void race(runner *runners, size_t count, double seconds, double *medians) {
    double *times = allocate(count * MOST_LAPS * sizeof *times);
    double deadline = now_ns() + seconds * 1e9;
    size_t laps = 0;
    for (; laps < LEAST_LAPS || now_ns() < deadline; laps++)
        for (size_t i = 0; i < count; i++)
            times[i * MOST_LAPS + laps % MOST_LAPS] = runner_lap(&runners[i]);
    for (size_t i = 0; i < count; i++)
        medians[i] = median(times + i * MOST_LAPS, smaller(laps, MOST_LAPS));
    free(times);
}

static int faster_first(const void *left, const void *right) {
    double a = ((const score *)left)->ns_per_pulse, b = ((const score *)right)->ns_per_pulse;
    return (a > b) - (a < b);
}

outcome contest_run(const job *j, const rules *r) {
    arena a = arena_create(j, r);
    outcome o = {.task = *j, .ours.name = "pulsepool", .floor.name = "memcpy"};
    runner runners[MOST_RUNNERS] = {a.ours};
    score *scores[MOST_RUNNERS] = {&o.ours};
    size_t count = 1;
    for (size_t p = 0; p < r->peer_count; p++) {
        if (!choose_way(&a, r->peers[p], &runners[count])) continue;
        o.peers[o.peer_count].name = r->peers[p]->name;
        scores[count++] = &o.peers[o.peer_count++];
    }
    if (r->in_full && !r->alone && pp_isa_resolve(r->isa) == PP_ISA_AVX512) {
        contender held = ours_create(j, PP_ISA_AVX2);
        transcript given = transcript_record(j, &a.signal, &held, INFINITY);
        transcript_compare(j, &a.expected, &given, "pulsepool on AVX2");
        transcript_destroy(&given);
        runners[count] = arena_admit(&a, held);
        o.held.name = o.ours.name;
        scores[count++] = &o.held;
    }
    if (r->in_full) {
        runners[count] = arena_admit(&a, floor_create(j));
        scores[count++] = &o.floor;
    }

    double medians[MOST_RUNNERS] = {0};
    if (r->seconds > 0) race(runners, count, r->seconds, medians);
    if (r->seconds > 0 && r->in_full)
        o.worst_over_median = worst_over_median(j, &a.ours, r->seconds / 4);
    for (size_t i = 0; i < count; i++) {
        scores[i]->ns_per_pulse = medians[i];
        memcpy(scores[i]->method, runners[i].engine.method, sizeof scores[i]->method);
        if (i > 0) dismiss(&runners[i]);
    }
    qsort(o.peers, o.peer_count, sizeof *o.peers, faster_first);
    arena_destroy(&a);
    return o;
}

double contest_growth(const job *shorter, const job *longer, const rules *r) {
    arena a = arena_create(shorter, r), b = arena_create(longer, r);
    double medians[2];
    race((runner[]){a.ours, b.ours}, 2, r->seconds, medians);
    arena_destroy(&a);
    arena_destroy(&b);
    return medians[1] / medians[0];
}

double outcome_ratio(const outcome *o) {
    return o->peer_count ? o->peers[0].ns_per_pulse / o->ours.ns_per_pulse : 0;
}
