#include "oracle/host_buffer.h"

#include "oracle/oracle.h"

#include <stdlib.h>
#include <string.h>

/* The axes from the outermost in memory to the innermost. */
static void order_axes(int order[PP_MAX_AXES], int axes, pp_layout layout, struct dice *dice) {
    for (int i = 0; i < axes; i++)
        order[i] = layout == PP_PLANAR ? (i + axes - 1) % axes : i;
    if (layout != PP_STRIDED || chance(dice, 60)) return;
    for (int i = axes - 1; i > 0; i--) {
        int64_t j = roll(dice, 0, i);
        int moved = order[i];
        order[i] = order[j];
        order[j] = moved;
    }
}

void host_arrange(host_buffer *buffer, const wire_form *form, int64_t frames, pp_layout layout,
                  struct dice *dice) {
    buffer->form = *form;
    buffer->form.extent[0] = frames;
    buffer->layout = layout;
    int order[PP_MAX_AXES] = {0}, last = form->axes - 1;
    order_axes(order, form->axes, layout, dice);

    ptrdiff_t bytes = (ptrdiff_t)cell_bytes(form->dtype), first = 0;
    for (int i = last; i >= 0; i--) {
        int axis = order[i];
        bool is_free = layout == PP_STRIDED || (layout == PP_PLANAR && last > 0 && axis == last);
        ptrdiff_t stride = bytes + (is_free && chance(dice, 40) ? (ptrdiff_t)roll(dice, 1, 8) : 0);
        ptrdiff_t reach = (ptrdiff_t)larger(buffer->form.extent[axis] - 1, 0) * stride;
        bool backwards = is_free && chance(dice, 25);
        buffer->strides[axis] = backwards ? -stride : stride;
        first += backwards ? reach : 0;
        bytes += reach;
    }
    buffer->first = guarded_place(&buffer->memory, frames ? (size_t)bytes : 0, dice);
    if (frames) buffer->first += first;

    if (layout != PP_PLANAR) return;
    int64_t planes = last > 0 ? form->extent[last] : 1;
    free(buffer->planes);
    buffer->planes = allocate(planes, sizeof(void *));
    for (int64_t i = 0; i < planes; i++)
        buffer->planes[i] = buffer->first + (frames ? i * buffer->strides[last] : 0);
}

void host_free(host_buffer *buffer) {
    guarded_free(&buffer->memory);
    free(buffer->planes);
}

pp_out_buffer host_as_output(const host_buffer *buffer) {
    pp_out_buffer out = {.layout = buffer->layout, .data = buffer->first};
    if (buffer->layout == PP_PLANAR) out.data = buffer->planes;
    if (buffer->layout == PP_STRIDED)
        memcpy(out.strides, buffer->strides, (size_t)buffer->form.axes * sizeof *out.strides);
    return out;
}

pp_in_buffer host_as_input(const host_buffer *buffer) {
    pp_out_buffer out = host_as_output(buffer);
    pp_in_buffer in = {.layout = out.layout, .data = out.data};
    memcpy(in.strides, out.strides, sizeof in.strides);
    return in;
}

/* Visits the cells of the first frames in row-major order, as runs that are dense in memory. */
struct walk {
    const host_buffer *buffer;
    int64_t index[PP_MAX_AXES];
    int outer_axes;
    unsigned char *run;
    size_t run_bytes, total_bytes;
};

static struct walk walk_start(const host_buffer *buffer, int64_t frames) {
    const wire_form *form = &buffer->form;
    struct walk walk = {buffer, {0}, form->axes, buffer->first, cell_bytes(form->dtype), 0};
    walk.total_bytes = (size_t)(frames * frame_cells(form)) * walk.run_bytes;
    while (walk.outer_axes > 0 &&
           buffer->strides[walk.outer_axes - 1] == (ptrdiff_t)walk.run_bytes) {
        walk.outer_axes--;
        walk.run_bytes *= (size_t)(walk.outer_axes ? form->extent[walk.outer_axes] : frames);
    }
    return walk;
}

static void walk_on(struct walk *walk) {
    for (int axis = walk->outer_axes - 1; axis >= 0; axis--) {
        if (++walk->index[axis] < walk->buffer->form.extent[axis]) {
            walk->run += walk->buffer->strides[axis];
            return;
        }
        walk->run -= (walk->index[axis] - 1) * walk->buffer->strides[axis];
        walk->index[axis] = 0;
    }
}

void host_write(host_buffer *buffer, const unsigned char *dense) {
    struct walk walk = walk_start(buffer, buffer->form.extent[0]);
    for (size_t done = 0; done < walk.total_bytes; done += walk.run_bytes, walk_on(&walk))
        memcpy(walk.run, dense + done, walk.run_bytes);
}

bool host_take(host_buffer *buffer, int64_t frames, unsigned char *dense) {
    struct walk walk = walk_start(buffer, frames);
    for (size_t done = 0; done < walk.total_bytes; done += walk.run_bytes, walk_on(&walk)) {
        memcpy(dense + done, walk.run, walk.run_bytes);
        memset(walk.run, buffer->memory.dirt, walk.run_bytes);
    }
    return guarded_block_is_untouched(&buffer->memory) &&
           guarded_margins_are_untouched(&buffer->memory);
}
