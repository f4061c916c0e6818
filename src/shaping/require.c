/** `require`: checks a stream's facts, and adds no node. */
#include "pulsepool/require.h"

#include <math.h>
#include <string.h>

#include "pulse/builder.h"

/* Video's rates, such as 30000/1001, are commonly written to a part in a million. */
#define RATE_TOLERANCE 2e-6

static bool check_fields(pp_builder *builder, const pp_requirement *needs) {
    const char *fault = NULL;
    if (!(needs->rate >= 0 && isfinite(needs->rate))) {
        fault = "rate must be finite and positive, or 0";
    } else if (needs->dtype && !pp_dtype_name(needs->dtype)) {
        fault = "dtype must be one such as PP_F32, or 0";
    } else if (needs->least_channels < 0 ||
               (needs->most_channels && needs->most_channels < needs->least_channels)) {
        fault = "channels must not be negative, or their least above their most";
    } else if (!memchr(needs->plane, 0, sizeof needs->plane)) {
        fault = "plane must end in a zero byte";
    } else if ((unsigned)needs->range > PP_RANGE_FULL || (unsigned)needs->track > PP_TRACK_VIDEO) {
        fault = "range and track must be values of their enums";
    }
    return !fault || pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "a requirement's %s", fault);
}

static bool check_rate(pp_builder *builder, double needed, double rate) {
    if (needed == 0 || fabs(rate - needed) <= RATE_TOLERANCE * needed) return true;
    if (rate == 0) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "rate",
                               "the chain needs a rate of %.9g Hz, and the stream's is not known; "
                               "give it that rate",
                               needed);
    }
    return pp_builder_fail(builder, PP_ERROR_CHAIN, "rate",
                           "the chain needs a rate of %.9g Hz, and the stream has %.9g Hz; "
                           "resample it",
                           needed, rate);
}

static bool check_dtype(pp_builder *builder, pp_dtype needed, pp_dtype dtype) {
    return !needed || dtype == needed ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, "dtype",
                           "the chain needs %s cells, and the stream is %s; convert it",
                           pp_dtype_name(needed), pp_dtype_name(dtype));
}

static bool check_channels(pp_builder *builder, const pp_requirement *needs,
                           const pp_facts *facts) {
    const long long channels = facts->rank ? facts->shape[facts->rank - 1] : 1;
    const long long least = pp_max(needs->least_channels, 1);
    const long long most = needs->most_channels ? needs->most_channels : PP_MAX_COUNT;
    if (channels >= least && channels <= most) return true;
    if (least == most) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "channels",
                               "the chain needs %lld channel%s, and the stream has %lld", least,
                               least == 1 ? "" : "s", channels);
    }
    return pp_builder_fail(builder, PP_ERROR_CHAIN, "channels",
                           "the chain needs %lld to %lld channels, and the stream has %lld", least,
                           most, channels);
}

const pp_wire *pp_add_require(pp_builder *builder, const pp_wire *source,
                              const pp_requirement *requirement) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, requirement) ||
        !check_fields(builder, requirement))
        return NULL;
    if ((requirement->plane[0] || requirement->range || requirement->track) &&
        source != pp_builder_input(builder)) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "a plane, a range or a track can be required only of the input");
    }
    const bool is_met = check_channels(builder, requirement, source->facts) &&
                        check_dtype(builder, requirement->dtype, source->facts->dtype) &&
                        check_rate(builder, requirement->rate, source->facts->rate);
    return is_met ? source : NULL;
}
