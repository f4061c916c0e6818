#include "planning.h"

#include "base/block.h"
#include "base/threads.h"
#include "recipe_lookup.h"
#include "settings.h"
#include "values.h"

#include <inttypes.h>

const pp_plan_info *plan_info(const chain_plan *plan) {
    return pp_plan_describe(plan->planes[0]);
}

int plan_input_plane(const chain_plan *plan, int input, int plane) {
    return plan->inputs[input].plane_count > 1 ? plane : 0;
}

size_t plan_state_bytes(const chain_plan *plan) {
    size_t bytes = 0;
    for (int plane = 0; plane < plan->plane_count; plane++)
        bytes += pp_plan_describe(plan->planes[plane])->state_bytes;
    return bytes;
}

size_t plan_history_bytes(const chain_plan *plan) {
    size_t bytes = 0;
    for (int plane = 0; plane < plan->plane_count; plane++)
        bytes += (size_t)pp_plan_describe(plan->planes[plane])->history_bytes;
    return bytes;
}

double plan_memory_limit(const chain_plan *plan) {
    uint64_t given = plan->request.given->planning.max_state_bytes;
    return given ? (double)given : 0x1p32;
}

static pp_input describe_main_input(const chain_plan *plan, int plane) {
    const stream_format *format = &plan->inputs[0];
    bool has_length = format->length != UNKNOWN_LENGTH;
    pp_input input = {.dtype = format->dtype,
                      .rank = format->planes[plane].rank,
                      .rate = (double)format->input_rate.numerator,
                      .rate_divisor = format->input_rate.denominator,
                      .pulse = plan->pulse,
                      .has_length = has_length,
                      .length = has_length ? format->length : 0};
    memcpy(input.shape, format->planes[plane].shape, sizeof input.shape);
    return input;
}

static void add_further_inputs(const chain_plan *plan, int plane, pp_builder *builder) {
    for (int i = 1; i < plan->input_count; i++) {
        const plane_format *frame = &plan->inputs[i].planes[plan_input_plane(plan, i, plane)];
        pp_side_input input = {.name = plan->request.files->inputs[i].port,
                               .dtype = plan->inputs[i].dtype,
                               .rank = frame->rank};
        memcpy(input.shape, frame->shape, sizeof input.shape);
        pp_add_input(builder, &input);
    }
}

static void drop_outputs_without_files(const routes *files, pp_builder *builder) {
    const char *names[MAX_OUTPUTS];
    int count = 0;
    for (int i = files->first_further_output; i < files->output_count; i++)
        names[count++] = files->outputs[i].port;
    pp_builder_keep_outputs(builder, names, count);
}

static pp_status plan_plane(chain_plan *plan, int plane) {
    const plan_request *request = &plan->request;
    const pp_input input = describe_main_input(plan, plane);
    pp_builder *builder;
    pp_status status = pp_builder_create(&input, &request->given->planning, &builder, &plan->error);
    if (status != PP_OK) return status;
    add_further_inputs(plan, plane, builder);
    const pp_wire *output;
    status = pp_builder_parse(builder, pp_builder_input(builder), request->chain->text, &output,
                              &plan->error);
    if (status != PP_OK) {
        pp_builder_destroy(builder);
        return status;
    }
    if (!request->keeps_all_outputs) drop_outputs_without_files(request->files, builder);
    return pp_builder_finish(builder, output, &plan->planes[plane], &plan->error);
}

/* Errors are recognised by a phrase with spaces in it: the message also quotes the chain, where a
 * single word could match one of the user's names. */
static bool error_says(const chain_plan *plan, const char *phrase) {
    return plan->error.status != PP_OK && strstr(plan->error.message, phrase);
}

static bool wants_length(const chain_plan *plan) {
    return plan->inputs[0].length == UNKNOWN_LENGTH && error_says(plan, "the stream's length");
}

/* It wants the length, and waits for all of the input anyway. */
static bool stores_input(const chain_plan *plan) {
    return wants_length(plan) && error_says(plan, "stores all of time");
}

static void explain_ports(const routes *files, failure *why) {
    failure_append(why, "\n--port takes the name of an `output` or an `input` of the chain");
    for (int i = 1; i < files->input_count; i++)
        failure_append(why, "%s%s", i == 1 ? ", such as " : " or ", files->inputs[i].port);
    failure_append(why, ".");
}

/* Reports the library's error, and adds the command-line option that would mend it. */
static bool fail_planning(const chain_plan *plan, int plane, failure *why) {
    const pp_error *error = &plan->error;
    char where[2 * sizeof(short_text)] = "";
    if (plane > 0)
        snprintf(where, sizeof where,
                 "on plane %c, which is %s: ", plan->inputs[0].planes[plane].name,
                 describe_plane(&plan->inputs[0], plane).text);
    chain_fail(plan->request.chain, where, error, why);
    if (error->status == PP_ERROR_LIMIT && error_says(plan, "bytes of state"))
        failure_append(why, "\n--max-state raises the limit, as in --max-state 16G.");
    /* What would meet a `require` is said where the input is known. */
    if (frame_rate(&plan->inputs[0]) == 0 && !error_is_about(error, "rate") &&
        (error_says(plan, "needs the input's rate") || error_says(plan, "needs a rate")))
        failure_append(why, "\n--rate gives the input its frames a second, such as 48000 for sound "
                            "or 100 for speech features.");
    if (stores_input(plan))
        failure_append(why, plan->request.is_live
                                ? "\n--duration gives a recording its length."
                                : "\nGiven an input to read, the program finds its length.");
    if (plan->request.is_live && error_says(plan, "read the input twice"))
        failure_append(why, "\n`live` hears its input once. Record it, as with `pulsepool live in "
                            "-o take.wav`, and then use `run`.");
    if (error_is_about(error, "outputs")) explain_ports(plan->request.files, why);
    return false;
}

static plane_format describe_plane_after(const plane_format *before, const pp_facts *facts) {
    plane_format after = {.name = before->name, .rank = facts->rank};
    for (int axis = 0; axis < facts->rank; axis++) {
        int64_t step = facts->rank == before->rank ? before->steps[axis] : 1;
        after.shape[axis] = facts->shape[axis];
        if (__builtin_mul_overflow(step, facts->frame_strides[axis], &after.steps[axis]))
            after.steps[axis] = INT64_MAX;
    }
    return after;
}

static planned_output describe_output(const chain_plan *plan, int index) {
    planned_output output = {.format = plan->inputs[0]};
    stream_format *format = &output.format;
    pp_port_info port;
    for (int plane = 0; plane < plan->plane_count; plane++) {
        pp_plan_output(plan->planes[plane], index, &port);
        format->planes[plane] = describe_plane_after(&plan->inputs[0].planes[plane], &port.facts);
    }
    pp_plan_output(plan->planes[0], index, &port);
    format->dtype = port.facts.dtype;
    if (port.facts.rank != 1 || port.facts.shape[0] != plan->inputs[0].planes[0].shape[0])
        format->speakers = 0;
    format->origin = (stream_origin){.plan = plan->planes[0],
                                     .output = index,
                                     .recipe = recipe_name_in(plan->request.chain->operand),
                                     .chain = plan->request.chain->text};
    format->labels = port.facts.labels;
    format->stride = port.facts.stride;
    format->length = port.facts.has_length ? port.facts.length : UNKNOWN_LENGTH;
    const routes *files = plan->request.files;
    for (int i = 0; i < files->output_count; i++)
        if (strcmp(files->outputs[i].port, port.name) == 0) output.file = &files->outputs[i];
    return output;
}

static bool plan_planes(chain_plan *plan, failure *why) {
    for (int plane = 0; plane < plan->plane_count; plane++)
        if (plan_plane(plan, plane) != PP_OK) return fail_planning(plan, plane, why);
    plan->output_count = plan_info(plan)->output_count;
    for (int i = 0; i < plan->output_count; i++)
        plan->outputs[i] = describe_output(plan, i);
    const double bytes = (double)plan_state_bytes(plan), limit = plan_memory_limit(plan);
    return bytes <= limit ||
           refuse(why,
                  "the planes need %s of state in all, over the limit of %s; raise --max-state",
                  describe_bytes(bytes).text, describe_bytes(limit).text);
}

static bool check_options(const chain_plan *plan, failure *why) {
    const options *given = plan->request.given;
    if (given->planning.workers > 1 && !has_threads())
        return refuse(why, "this build has no '--threads'; leave it out, or install the compiler's "
                           "OpenMP (for Clang on Debian, libomp-dev) and build again");
    if (!settings_check(given, plan->planes[0], why)) return false;
    return !given->indices || plan_info(plan)->has_indices ||
           refuse(why,
                  "the chain gives nothing for '--indices %s'; end it with a max or min that has "
                  "`indices`, as 'max k=4 indices'",
                  given->indices);
}

static void report_empty_bands(const pp_plan *plan) {
    for (int index = 0; index < pp_plan_describe(plan)->stage_count; index++) {
        pp_stage_info stage;
        pp_plan_stage(plan, index, &stage);
        if (stage.empty_bands == 0) continue;
        notify("no bin falls in %" PRId64 " of the %" PRId64 " mel bands, which will always be 0; "
               "use fewer bands, a lower fmax or a larger n",
               stage.empty_bands, stage.output.shape[0]);
    }
}

bool plan_for_formats(chain_plan *plan, const plan_request *request, const stream_format formats[],
                      failure *why) {
    *plan = (chain_plan){.request = *request,
                         .input_count = request->files->input_count,
                         .plane_count = formats[0].plane_count,
                         .pulse = INT64_MAX};
    for (int i = 0; i < plan->input_count; i++) {
        plan->inputs[i] = formats[i];
        const int64_t usual = (int64_t)usual_pulse(&formats[i]);
        if (usual < plan->pulse) plan->pulse = usual;
    }
    if (request->given->pulse) plan->pulse = request->given->pulse;
    if (!plan_planes(plan, why) || !check_options(plan, why)) return false;
    report_empty_bands(plan->planes[0]);
    return true;
}

static bool plan_as_described(chain_plan *plan, const plan_request *request, const inputs *in,
                              failure *why) {
    stream_format formats[MAX_INPUTS];
    inputs_describe(in, formats);
    return plan_for_formats(plan, request, formats, why);
}

bool plan_for_inputs(chain_plan *plan, const plan_request *request, inputs *in, failure *why) {
    if (plan_as_described(plan, request, in, why)) return true;
    if (!stores_input(plan) && !(wants_length(plan) && inputs_can_measure(in))) return false;
    plan_close(plan);
    *why = (failure){0};
    return inputs_find_length(in, why) && plan_as_described(plan, request, in, why);
}

void plan_close(chain_plan *plan) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
        pp_plan_destroy(plan->planes[plane]);
    *plan = (chain_plan){0};
}
