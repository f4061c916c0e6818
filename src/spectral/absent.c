/** `stft`, `mel` and `dct` in a build without PULSEPOOL_SPECTRAL. */
#include "pulse/builder.h"
#include "pulsepool/frequency.h"
#include "pulsepool/spectral.h"

static const pp_wire *refuse(pp_builder *builder, const pp_wire *source, const char *stage) {
    if (!pp_builder_admit(builder, source)) return NULL;
    return pp_builder_fail(builder, PP_ERROR_UNSUPPORTED, NULL,
                           "this build leaves out %s; build pulsepool with -DPULSEPOOL_SPECTRAL=ON",
                           stage);
}

const pp_wire *pp_add_stft(pp_builder *builder, const pp_wire *source, const pp_stft *stft) {
    (void)stft;
    return refuse(builder, source, "stft");
}

const pp_wire *pp_add_mel(pp_builder *builder, const pp_wire *source, const pp_mel *mel) {
    (void)mel;
    return refuse(builder, source, "mel");
}

const pp_wire *pp_add_dct(pp_builder *builder, const pp_wire *source, int64_t n, double lifter) {
    (void)n, (void)lifter;
    return refuse(builder, source, "dct");
}

pp_status pp_plan_frequencies(const pp_plan *plan, int output, double *hertz, size_t count) {
    (void)hertz, (void)count;
    const bool exists = plan && output >= 0 && output < plan->info.output_count;
    return exists ? PP_ERROR_CHAIN : PP_ERROR_ARGUMENT;
}
