#include "pulse/in_place.h"

#include "core/arithmetic.h"
#include "pulse/parts.h"

/* Planes are compared in pairs, which would cost too much for all of a thousand. */
enum { MOST_PAIRED_PLANES = 32 };

/* The bytes from a plane's lowest cell to its highest. */
typedef struct extent {
    uintptr_t start, end;
} extent;

static size_t planes_of(const pp_view *view) {
    return view->layout == PP_PLANAR ? pp_view_channels(view) : 1;
}

/* Of one frame in one plane, unless the view is strided. */
static size_t plane_bytes(const pp_view *view) {
    if (view->layout != PP_PLANAR) return view->facts->frame_bytes;
    return view->facts->rank < 2 ? view->cell_bytes : view->facts->frame_bytes / planes_of(view);
}

static extent extent_of(const pp_view *view, size_t plane, size_t frames) {
    const uintptr_t first =
        (uintptr_t)(view->layout == PP_PLANAR ? pp_plane_pointer(view->data, plane) : view->data);
    if (view->layout != PP_STRIDED) return (extent){first, first + frames * plane_bytes(view)};
    extent bytes = {first, first + view->cell_bytes};
    for (int axis = 0; axis <= view->facts->rank; axis++) {
        const size_t steps = (axis ? (size_t)view->facts->shape[axis - 1] : frames) - 1;
        *(view->strides[axis] < 0 ? &bytes.start : &bytes.end) +=
            steps * (uintptr_t)view->strides[axis];
    }
    return bytes;
}

/* Whether output frame j ends before input frame j + 1 starts, for each j that has both. The gap
 * changes evenly, so the first and the last j decide. */
static bool keeps_clear(uintptr_t in, size_t in_bytes, uintptr_t out, size_t out_bytes,
                        size_t pairs) {
    return pairs == 0 ||
           (out + out_bytes <= in + in_bytes && out + pairs * out_bytes <= in + pairs * in_bytes);
}

pp_sharing pp_sharing_of(const pp_view *in, size_t read, const pp_view *out, size_t written,
                         bool stays_behind) {
    /* Strided cells may lie between each other and never meet, so only a common start is proof. */
    const bool is_solid = in->layout != PP_STRIDED && out->layout != PP_STRIDED;
    const size_t in_planes = pp_min_size(planes_of(in), MOST_PAIRED_PLANES);
    const size_t out_planes =
        in_planes == 1 ? planes_of(out) : pp_min_size(planes_of(out), MOST_PAIRED_PLANES);
    if (!stays_behind && pp_view_start(in) == pp_view_start(out)) return PP_OVERWRITING;
    /* A lean build keeps the rule by copying all input, and refuses only that commonest breach. */
    if (!PP_WITH_PORTS) return stays_behind ? PP_SHARED : PP_APART;
    pp_sharing sharing = PP_APART;
    for (size_t i = 0; i < in_planes; i++) {
        const extent from = extent_of(in, i, read);
        for (size_t o = 0; o < out_planes; o++) {
            const extent to = extent_of(out, o, written);
            if (to.start >= from.end || from.start >= to.end) continue;
            sharing = PP_SHARED;
            if (is_solid &&
                !(stays_behind && keeps_clear(from.start, plane_bytes(in), to.start,
                                              plane_bytes(out), pp_min_size(written, read - 1))))
                return PP_OVERWRITING;
        }
    }
    return sharing;
}
