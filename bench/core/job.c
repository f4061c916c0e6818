#include "core/job.h"

#include "core/support.h"

job job_with_defaults(job j) {
    for (job_axis *axis = j.axes; axis < j.axes + JOB_AXES; axis++) {
        axis->size = larger(axis->size, 1);
        axis->kernel = larger(axis->kernel, 1);
        axis->stride = larger(axis->stride, 1);
        axis->dilation = larger(axis->dilation, 1);
    }
    return j;
}

size_t axis_span(const job_axis *axis) {
    return (axis->kernel - 1) * axis->dilation + 1;
}

size_t axis_windows(const job_axis *axis) {
    return (axis->size + 2 * axis->pad - axis_span(axis)) / axis->stride + 1;
}

bool axis_is_pooled(const job_axis *axis) {
    return axis->kernel > 1 || axis->stride > 1;
}

bool job_pools_frames(const job *j) {
    for (int a = 1; a <= j->rank; a++)
        if (axis_is_pooled(&j->axes[a])) return true;
    return false;
}

size_t job_pulse(const job *j) {
    return j->axes[0].size;
}

size_t job_channels(const job *j) {
    return j->axes[j->rank].size;
}

size_t job_planes(const job *j) {
    return j->planar ? job_channels(j) : 1;
}

size_t job_in_cells(const job *j) {
    size_t cells = 1;
    for (int a = 1; a <= j->rank; a++)
        cells *= j->axes[a].size;
    return cells;
}

size_t job_out_cells(const job *j) {
    if (j->out_cells) return j->out_cells;
    size_t cells = larger(j->bands, 1);
    for (int a = 1; a <= j->rank; a++)
        cells *= axis_windows(&j->axes[a]);
    return cells;
}

pp_dtype job_out_dtype(const job *j) {
    return j->out_cells ? PP_F32 : j->dtype;
}

size_t job_room(const job *j) {
    return divide_up(job_pulse(j), j->axes[0].stride);
}

size_t job_in_bytes(const job *j) {
    return job_pulse(j) * job_in_cells(j) * pp_dtype_bytes(j->dtype);
}

size_t job_out_bytes(const job *j) {
    return job_room(j) * job_out_cells(j) * pp_dtype_bytes(job_out_dtype(j));
}

size_t job_taps(const job *j) {
    size_t taps = 1;
    for (int a = 0; a <= j->rank; a++)
        taps *= j->axes[a].kernel;
    return taps;
}

size_t job_first_wait(const job *j) {
    const job_axis *time = j->axes;
    return (axis_span(time) - time->pad - 1) % time->stride + 1;
}

size_t job_warm_up_pulses(const job *j) {
    return divide_up(axis_span(j->axes), job_pulse(j));
}

/* Writes " k=3,3", without the defaults at its end. Returns whether anything was left to write. */
static bool append_option(char *text, const char *name, const size_t *values, size_t usual) {
    int count = JOB_AXES;
    while (count > 0 && values[count - 1] == usual)
        count--;
    for (int a = 0; a < count; a++)
        append(text, JOB_TEXT, "%s%zu", a ? "," : name, values[a]);
    return count > 0;
}

void job_chain(const job *j, char text[JOB_TEXT]) {
    text[0] = 0;
    if (j->chain) {
        append(text, JOB_TEXT, "%s", j->chain);
        return;
    }
    if (j->bands) {
        append(text, JOB_TEXT, "stft n=%zu hop=%zu | mel bands=%zu | db", j->axes[0].kernel,
               j->axes[0].stride, j->bands);
        return;
    }
    size_t kernels[JOB_AXES], strides[JOB_AXES], dilations[JOB_AXES], pads[JOB_AXES];
    for (int a = 0; a < JOB_AXES; a++) {
        kernels[a] = j->axes[a].kernel;
        strides[a] = j->axes[a].stride;
        dilations[a] = j->axes[a].dilation;
        pads[a] = j->axes[a].pad;
    }
    append(text, JOB_TEXT, "%s", j->op == PP_POOL_MAX ? "max" : "avg");
    append_option(text, " k=", kernels, 1);
    append_option(text, " s=", strides, 1);
    append_option(text, " d=", dilations, 1);
    /* The textbook loops have one divisor for every window. */
    if (append_option(text, " pad=", pads, 0) && j->op == PP_POOL_AVG)
        append(text, JOB_TEXT, " include_pad");
}

void job_label(const job *j, char text[JOB_TEXT]) {
    char chain[JOB_TEXT];
    job_chain(j, chain);
    text[0] = 0;
    append(text, JOB_TEXT, "%s ", pp_dtype_name(j->dtype));
    for (int a = 1; a <= j->rank; a++)
        append(text, JOB_TEXT, "%c%zu", a == 1 ? '[' : ',', j->axes[a].size);
    append(text, JOB_TEXT, "] %s%s pulse=%zu %s", j->planar ? "planar" : "dense",
           j->denormal ? " denormal" : "", job_pulse(j), j->chain ? j->name : chain);
}
