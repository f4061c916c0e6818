/* Labels are the user's text, in printable ASCII and tabs. Every other string here is a name from
 * the library or an identifier, and needs no escaping. */
#include "plan_report.h"
#include "settings.h"

#include <inttypes.h>
#include <math.h>

static void print_count(const char *key, bool known, int64_t count) {
    printf(known ? "\"%s\": %" PRId64 : "\"%s\": null", key, count);
}

/* JSON has no infinity. */
static void print_real(const char *key, bool known, double value) {
    printf(known && isfinite(value) ? "\"%s\": %.17g" : "\"%s\": null", key, value);
}

static void print_text(const char *text) {
    putchar('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\t') putchar('\\');
        putchar(*text == '\t' ? 't' : *text);
    }
    putchar('"');
}

static void print_labels(const pp_facts *facts) {
    fputs(facts->labels ? "\"labels\": [" : "\"labels\": null", stdout);
    if (!facts->labels) return;
    for (int64_t i = 0; i < (facts->rank ? facts->shape[facts->rank - 1] : 1); i++) {
        fputs(i ? ", " : "", stdout);
        print_text(facts->labels[i]);
    }
    putchar(']');
}

static void print_members(const pp_facts *facts) {
    printf("\"dtype\": \"%s\", \"shape\": [", pp_dtype_name(facts->dtype));
    for (int axis = 0; axis < facts->rank; axis++)
        printf("%s%" PRId64, axis ? ", " : "", facts->shape[axis]);
    fputs("], ", stdout);
    print_real("rate", facts->rate > 0, facts->rate);
    printf(", \"stride\": %" PRId64 ", ", facts->stride);
    print_count("lookahead", !facts->only_at_end, facts->lookahead);
    fputs(", ", stdout);
    print_count("length", facts->has_length, facts->length);
    fputs(", ", stdout);
    print_labels(facts);
}

static void print_facts(const char *key, const pp_facts *facts) {
    printf("\"%s\": {", key);
    print_members(facts);
    putchar('}');
}

static void print_ports(const pp_plan *plan, bool are_outputs, const char *indent) {
    const pp_plan_info *info = pp_plan_describe(plan);
    printf(",\n%s\"%s\": {", indent, are_outputs ? "outputs" : "inputs");
    for (int i = 0; i < (are_outputs ? info->output_count : info->input_count); i++) {
        pp_port_info port;
        (are_outputs ? pp_plan_output : pp_plan_input)(plan, i, &port);
        printf("%s\n%s  \"%s\": {", i ? "," : "", indent, port.name);
        print_members(&port.facts);
        if (are_outputs) {
            fputs(", ", stdout);
            print_count("delay", !port.facts.only_at_end, port.delay);
        }
        putchar('}');
    }
    putchar('}');
}

static void print_params(const chain_plan *work) {
    const pp_plan *plan = work->planes[0];
    const options *given = work->request.given;
    const int count = pp_plan_describe(plan)->param_count;
    fputs("\"params\": {", stdout);
    for (int param = 0; param < count; param++) {
        fputs(param ? ", " : "", stdout);
        print_real(pp_plan_param(plan, param, NULL), true, settings_value(given, plan, param));
    }
    fputs("},\n  \"param_details\": {", stdout);
    for (int param = 0; param < count; param++) {
        pp_param_info declared;
        pp_plan_describe_param(plan, param, &declared);
        printf("%s\n    \"%s\": {", param ? "," : "", declared.name);
        print_real("default", true, declared.initial);
        fputs(", ", stdout);
        print_real("value", true, settings_value(given, plan, param));
        printf(", \"is_duration\": %s}", declared.is_duration ? "true" : "false");
    }
    putchar('}');
}

static void print_stage(const pp_stage_info *stage) {
    printf("{\"kind\": \"%s\", \"op\": \"%s\", \"method\": \"%s\", \"inputs\": [", stage->kind,
           stage->op, stage->method);
    for (int i = 0; i < stage->input_count; i++)
        printf("%s%d", i ? ", " : "", stage->inputs[i]);
    printf("], \"axis\": %d, ", stage->axis);
    print_count("kernel", stage->kernel != PP_ALL, stage->kernel);
    printf(", \"stride\": %" PRId64 ", \"dilation\": %" PRId64 ", \"before\": %" PRId64
           ", \"after\": %" PRId64 ", \"delay\": %" PRId64 ", \"overlap\": %" PRId64
           ", \"state_bytes\": %zu, \"scratch_bytes\": %" PRIu64 ", \"runs_in\": %" PRId64 ", ",
           stage->stride, stage->dilation, stage->before, stage->after, stage->delay,
           stage->overlap, stage->state_bytes, stage->scratch_bytes, stage->runs_in);
    printf("\"empty_bands\": %" PRId64 ", \"band_rows\": %" PRId64 ", ", stage->empty_bands,
           stage->band_rows);
    printf("\"taps\": %" PRId64 ", ", stage->taps);
    print_facts("output", &stage->output);
    putchar('}');
}

/* The members that differ from plane to plane. */
static void print_plane(const pp_plan *plan, const char *indent) {
    const pp_plan_info *info = pp_plan_describe(plan);
    print_facts("input", &info->input);
    printf(",\n%s", indent);
    print_facts("output", &info->output);
    print_ports(plan, false, indent);
    print_ports(plan, true, indent);
    printf(",\n%s\"stages\": [", indent);
    for (int index = 0; index < info->stage_count; index++) {
        pp_stage_info stage;
        pp_plan_stage(plan, index, &stage);
        printf("%s\n%s  ", index ? "," : "", indent);
        print_stage(&stage);
    }
    putchar(']');
}

static void print_video_planes(const chain_plan *work) {
    fputs(",\n  \"planes\": {", stdout);
    for (int plane = 0; plane < work->plane_count; plane++) {
        printf("%s\n    \"%c\": {\n      \"state_bytes\": %zu,\n      ", plane ? "," : "",
               work->inputs[0].planes[plane].name,
               pp_plan_describe(work->planes[plane])->state_bytes);
        print_plane(work->planes[plane], "      ");
        putchar('}');
    }
    putchar('}');
}

void print_plan_json(const chain_plan *work) {
    const pp_plan *plan = work->planes[0];
    const pp_plan_info *info = pp_plan_describe(plan);
    printf("{\n  \"stride\": %" PRId64 ",\n  ", info->output.stride);
    print_count("delay", !info->output.only_at_end, info->delay);
    fputs(",\n  ", stdout);
    print_count("lookahead", !info->output.only_at_end, info->output.lookahead);
    printf(",\n  \"state_bytes\": %zu,\n  \"pulse\": %" PRId64 ",\n  \"isa\": \"%s\",\n",
           plan_state_bytes(work), work->pulse, pp_isa_name(info->isa));
    printf("  \"history_bytes\": %zu,\n  \"scratch_bytes\": %zu,\n", plan_history_bytes(work),
           plan_state_bytes(work) - plan_history_bytes(work));
    printf("  \"workers\": %" PRId64 ",\n  \"passes\": %" PRId64 ",\n", info->workers,
           info->passes);
    printf("  \"clocked\": %s,\n  \"indices\": %s,\n  ", info->clocked ? "true" : "false",
           info->has_indices ? "true" : "false");
    print_params(work);
    fputs(",\n  ", stdout);
    print_plane(plan, "  ");
    if (work->inputs[0].planes[0].name) print_video_planes(work);
    puts("\n}");
}
