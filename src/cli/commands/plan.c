/* `pulsepool plan`: what a chain becomes on an input, without running it. */
#include "commands/commands.h"
#include "plan_report.h"

static bool report(const engine *work) {
    (work->given->json ? print_plan_json : print_plan_table)(work);
    return true;
}

static bool plan_for_described_frames(const options *given, const char *chain, failure *why) {
    const reader_options *reading = &given->reading;
    if (reading->plane)
        return refuse(why, "'--plane %c' needs a video as the input", reading->plane);
    stream_format format =
        format_of_frames(reading->dtype ? reading->dtype : PP_F32, reading->rank, reading->shape);
    format.input_rate = reading->rate;
    engine work;
    bool done = engine_plan(&work, chain, &format, given, why) && report(&work);
    engine_close(&work);
    return done;
}

bool plan_command(const options *given, const char *const operands[], failure *why) {
    const char *chain = operands[0], *input = operands[1];
    if (!input) return plan_for_described_frames(given, chain, why);
    reader in;
    engine work = {0};
    bool done = reader_open(&in, input, &given->reading, why) &&
                engine_plan_for_reader(&work, chain, &in, given, why) && report(&work);
    engine_close(&work);
    reader_close(&in);
    return done;
}
