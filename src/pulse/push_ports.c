/** Push and flush, on any number of inputs and outputs. */
#include "pulse/call.h"
#include "pulsepool/ports.h"

/* The main output's indices are one more. */
enum { MOST_OUTPUTS = PP_MAX_PORTS + 1 };

static bool set_outlets(const pp_stream *stream, pp_outlet *outlets, pp_out_port *outputs,
                        int count) {
    if (!stream || count < 0 || count > stream->plan->info.output_count || (count && !outputs))
        return false;
    bool valid = true;
    for (int i = 0; i < count; i++) {
        outputs[i].produced = 0;
        valid &= pp_set_outlet(&outlets[i], stream->plan, i, &outputs[i].buffer, outputs[i].room) &&
                 !(outputs[i].reserved[0] | outputs[i].reserved[1]);
        outlets[i].is_skipped = !outputs[i].buffer.data;
    }
    return valid;
}

static bool set_inlets(const pp_plan *plan, pp_inlet *inlets, const pp_in_buffer *inputs) {
    bool valid = pp_set_inlet(inlets, plan, &plan->info.input, inputs);
    for (const pp_port *port = plan->first_port; (port = pp_input_from(port)); port = port->next)
        valid &= pp_set_inlet(++inlets, plan, port->node->facts, ++inputs);
    return valid;
}

static pp_status report(pp_status status, const pp_outlet *outlets, pp_out_port *outputs,
                        int count) {
    for (int i = 0; i < count; i++)
        outputs[i].produced = outlets[i].written;
    return status;
}

pp_status pp_stream_push_ports(pp_stream *stream, const pp_in_buffer *inputs, int input_count,
                               size_t frames, pp_out_port *outputs, int output_count) {
    pp_inlet inlets[PP_MAX_PORTS];
    pp_outlet outlets[MOST_OUTPUTS];
    if (!set_outlets(stream, outlets, outputs, output_count) || !inputs) return PP_ERROR_ARGUMENT;
    if (input_count != stream->plan->info.input_count) return PP_ERROR_PORTS;
    if (!set_inlets(stream->plan, inlets, inputs)) return PP_ERROR_ARGUMENT;
    pp_host_call call = {
        .in = inlets, .out = outlets, .output_count = output_count, .frames = frames};
    return report(pp_call_push(stream, &call), outlets, outputs, output_count);
}

pp_status pp_stream_flush_ports(pp_stream *stream, pp_out_port *outputs, int output_count) {
    pp_outlet outlets[MOST_OUTPUTS];
    if (!set_outlets(stream, outlets, outputs, output_count)) return PP_ERROR_ARGUMENT;
    const pp_host_call call = {.out = outlets, .output_count = output_count};
    return report(pp_call_flush(stream, &call), outlets, outputs, output_count);
}
