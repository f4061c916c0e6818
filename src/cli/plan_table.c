#include "plan_report.h"
#include "settings.h"
#include "values.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { NUMBER, KIND, FROM, WORK, FRAME, STRIDE, LOOKAHEAD, DELAY, HISTORY, SCRATCH, COLUMN_COUNT };

typedef struct row {
    short_text cells[COLUMN_COUNT];
} row;

static const row heading = {{{"#"},
                             {"stage"},
                             {"from"},
                             {"does"},
                             {"frame"},
                             {"stride"},
                             {"look-ahead"},
                             {"delay"},
                             {"history"},
                             {"scratch"}}};

/* Adds to a cell, after a space if it holds something. */
PRINTF_LIKE(2, 3) static void add(short_text *cell, const char *format, ...) {
    size_t used = strlen(cell->text);
    if (used > 0 && used + 1 < sizeof cell->text) cell->text[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell->text + used, sizeof cell->text - used, format, arguments);
    va_end(arguments);
}

static void describe_work(short_text *cell, const pp_stage_info *stage, int index) {
    if (*stage->op) add(cell, "%s", stage->op);
    if (stage->kernel == PP_ALL)
        add(cell, "k=all");
    else if (stage->kernel > 0)
        add(cell, "%c=%" PRId64, strcmp(stage->kind, "Repeat") == 0 ? 'n' : 'k', stage->kernel);
    if (stage->stride > 1) add(cell, "s=%" PRId64, stage->stride);
    if (stage->dilation > 1) add(cell, "d=%" PRId64, stage->dilation);
    if (strcmp(stage->kind, "Skip") == 0)
        add(cell, "n=%" PRId64, stage->before);
    else if (strcmp(stage->kind, "Slice") == 0)
        add(cell, "from=%" PRId64, stage->before);
    else if (stage->before || stage->after)
        add(cell, "pad=%" PRId64 ":%" PRId64, stage->before, stage->after);
    if (stage->axis > 0) add(cell, "on axis %d", stage->axis);
    if (stage->taps > 0) add(cell, "of %" PRId64 " taps", stage->taps);
    if (stage->overlap > 0) add(cell, "overlap=%" PRId64, stage->overlap);
    if (stage->runs_in != index)
        add(cell, "(%s%sabsorbed by %" PRId64 ")", stage->method, *stage->method ? ", " : "",
            stage->runs_in);
    else if (*stage->method)
        add(cell, "(%s)", stage->method);
    if (stage->runs_in == index && stage->band_rows)
        add(cell, "in bands of %" PRId64, stage->band_rows);
}

static row describe_stage(const pp_plan *plan, int index) {
    pp_stage_info stage;
    pp_plan_stage(plan, index, &stage);
    const pp_facts *output = &stage.output;
    row line = {0};
    add(&line.cells[NUMBER], "%d", index);
    add(&line.cells[KIND], "%s", stage.kind);
    for (int i = 0; i < stage.input_count && strcmp(stage.kind, "Input") != 0; i++)
        add(&line.cells[FROM], stage.inputs[i] < 0 ? "in" : "%d", stage.inputs[i]);
    describe_work(&line.cells[WORK], &stage, index);
    line.cells[FRAME] = describe_frame(output->dtype, output->rank, output->shape);
    add(&line.cells[STRIDE], "%" PRId64, output->stride);
    add(&line.cells[LOOKAHEAD], output->only_at_end ? "end" : "%" PRId64, output->lookahead);
    add(&line.cells[DELAY], "%" PRId64, stage.delay);
    add(&line.cells[HISTORY], "%zu", stage.state_bytes);
    add(&line.cells[SCRATCH], "%" PRIu64, stage.scratch_bytes);
    return line;
}

static void print_stages(const pp_plan *plan) {
    int count = pp_plan_describe(plan)->stage_count, widths[COLUMN_COUNT] = {0};
    for (int index = -1; index < count; index++) {
        row line = index < 0 ? heading : describe_stage(plan, index);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            int width = (int)strlen(line.cells[column].text);
            if (width > widths[column]) widths[column] = width;
        }
    }
    for (int index = -1; index < count; index++) {
        row line = index < 0 ? heading : describe_stage(plan, index);
        for (int column = 0; column < COLUMN_COUNT; column++)
            printf(column >= KIND && column <= FRAME ? "%-*s%s" : "%*s%s", widths[column],
                   line.cells[column].text, column + 1 < COLUMN_COUNT ? "  " : "\n");
    }
}

static void print_frame_count(int64_t frames, const char *side, double rate) {
    printf("%" PRId64 " %sframe%s", frames, side, frames == 1 ? "" : "s");
    if (rate <= 0 || frames == 0) return;
    double seconds = (double)frames / rate;
    bool is_short = seconds > -1 && seconds < 1;
    printf(is_short ? " (%.4g ms)" : " (%.6g s)", is_short ? 1000 * seconds : seconds);
}

static void print_stream(const stream_format *format) {
    for (int plane = 0; plane < format->plane_count; plane++) {
        if (format->planes[plane].name)
            printf("%s%c ", plane ? ", " : "", format->planes[plane].name);
        fputs(describe_plane(format, plane).text, stdout);
    }
    if (frame_rate(format) > 0) printf(" at %.10g Hz", frame_rate(format));
    if (format->length != UNKNOWN_LENGTH) {
        fputs(", ", stdout);
        print_frame_count(format->length, "", frame_rate(format));
    }
}

static void print_inputs(const chain_plan *work) {
    for (int i = 0; i < work->input_count; i++) {
        printf(i ? "%-12s%s: " : "%-12s", "input", work->request.files->inputs[i].port);
        print_stream(&work->inputs[i]);
        putchar('\n');
    }
}

static void print_further_outputs(const chain_plan *work) {
    for (int i = 1 + plan_info(work)->has_indices; i < work->output_count; i++) {
        pp_port_info port;
        pp_plan_output(work->planes[0], i, &port);
        printf("%-12s%s: ", "output", port.name);
        print_stream(&work->outputs[i].format);
        if (port.facts.only_at_end)
            puts("; at the input's end");
        else
            printf("; stride %" PRId64 ", delay %" PRId64 "\n", port.facts.stride, port.delay);
    }
}

static void print_params(const chain_plan *work) {
    const pp_plan *plan = work->planes[0];
    pp_param_info declared;
    for (int param = 0; pp_plan_describe_param(plan, param, &declared) == PP_OK; param++)
        printf("%-12s%s = %.15g%s\n", "param", declared.name,
               settings_value(work->request.given, plan, param), declared.is_duration ? " s" : "");
}

static void print_timing(const pp_plan_info *info) {
    printf("%-12s", "stride");
    print_frame_count(info->output.stride, "input ", info->input.rate);
    printf("\n%-12s", "look-ahead");
    if (info->output.only_at_end) {
        puts("the whole input: the output comes at its end");
        return;
    }
    print_frame_count(info->output.lookahead, "input ", info->input.rate);
    printf("\n%-12s", "delay");
    print_frame_count(info->delay, "output ", info->output.rate);
    puts(info->clocked ? "" : " if clocked");
}

void print_plan_table(const chain_plan *work) {
    const pp_plan_info *info = pp_plan_describe(work->planes[0]);
    for (int plane = 0; plane < work->plane_count; plane++) {
        if (work->plane_count > 1) printf("plane %c\n", work->inputs[0].planes[plane].name);
        print_stages(work->planes[plane]);
        putchar('\n');
    }
    print_inputs(work);
    printf("%-12s", "output");
    print_stream(&work->outputs[0].format);
    putchar('\n');
    print_timing(info);
    print_further_outputs(work);
    if (info->passes > 1) printf("%-12s%" PRId64 "\n", "passes", info->passes);
    print_params(work);
    const size_t state = plan_state_bytes(work), history = plan_history_bytes(work);
    printf("%-12s%s: %s of history and %s of scratch, at a pulse of ", "state",
           describe_bytes((double)state).text, describe_bytes((double)history).text,
           describe_bytes((double)(state - history)).text);
    print_frame_count(work->pulse, "", 0);
    printf("\n%-12s%s\n", "isa", pp_isa_name(info->isa));
    if (info->workers > 1) printf("%-12s%d\n", "threads", (int)info->workers);
}
