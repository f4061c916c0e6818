/* `pulsepool plan`: what a chain becomes on an input, without running it. */
#include "commands/commands.h"
#include "plan_report.h"
#include "requirement.h"

static bool plan_for_described_frames(chain_plan *plan, const plan_request *request,
                                      const pp_requirement *wanted, failure *why) {
    const reader_options *reading = &request->given->reading;
    const routes *files = request->files;
    if (reading->plane)
        return refuse(why, "'--plane %c' needs a video as the input", reading->plane);
    if (reading->track || reading->resample || reading->width || reading->fps.numerator)
        return refuse(why, "'--track', '--resample', '--size' and '--fps' need an input; without "
                           "one, describe the frames with --shape and --rate");
    stream_format formats[MAX_INPUTS];
    for (int i = 0; i < files->input_count; i++) {
        if (files->inputs[i].path)
            return refuse(why,
                          "'--port %s=%s' needs a file as the main input too; without either, "
                          "all inputs are as --dtype and --shape say",
                          files->inputs[i].port, files->inputs[i].path);
        formats[i] = requirement_complete_format(wanted, reading);
    }
    return plan_for_formats(plan, request, formats, why);
}

static bool plan_for_files(chain_plan *plan, const plan_request *request,
                           const pp_requirement *wanted, failure *why) {
    inputs in;
    const bool opened = requirement_open_inputs(wanted, request, &in, why);
    const bool planned = opened && plan_for_inputs(plan, request, &in, why);
    if (opened && !planned) requirement_advise_file(wanted, plan, &in.readers[0], why);
    inputs_close(&in);
    return planned;
}

bool plan_command(const options *given, const char *const operands[], failure *why) {
    const char *input = operands[1];
    options own = *given;
    own.planning.can_rewind = !given->planning.clocked;
    chain_text chain;
    pp_requirement wanted;
    routes files = {0};
    chain_plan plan = {0};
    bool done = chain_load(&chain, operands[0], why) && requirement_read(&wanted, &chain, why) &&
                routes_make(&files, &own, &chain, input, why);
    const plan_request request = {.given = &own,
                                  .chain = &chain,
                                  .files = &files,
                                  .keeps_all_outputs =
                                      files.output_count == files.first_further_output};
    done =
        done && (input ? plan_for_files : plan_for_described_frames)(&plan, &request, &wanted, why);
    if (done) (given->json ? print_plan_json : print_plan_table)(&plan);
    plan_close(&plan);
    routes_close(&files);
    chain_close(&chain);
    return done;
}
