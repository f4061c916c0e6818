#include "pulse/bands.h"

#include "pulse/stripes.h"

enum {
    LEAST_ROW_BYTES = 256, /* narrower rows may have to go one to a call, which does not pay */
    BAND_BYTES = 16384,    /* of the widest wire, so that a few bands fit the first-level cache */
    OVERLAP_SHARE = 4,     /* a window's band has so many new rows for each that it reads again */
    LEAST_WINDOWS = 8,  /* twice that for workers, as whole rows would make their shares uneven */
    MOST_ROWS = 1 << 16 /* planning takes time for each band */
};

static size_t rows_of(const pp_facts *facts) {
    return facts->rank ? (size_t)facts->shape[0] : 1;
}

static size_t row_bytes_of(const pp_facts *facts) {
    return facts->frame_bytes / rows_of(facts);
}

static bool has_step(const pp_node *node) {
    return node->operation->lower && !node->host && !node->is_operand;
}

static bool suits_bands(const pp_builder *builder, const pp_facts *facts) {
    if (builder->forced_band_rows) return rows_of(facts) > 1;
    return rows_of(facts) > 1 && rows_of(facts) <= MOST_ROWS &&
           row_bytes_of(facts) >= LEAST_ROW_BYTES &&
           facts->frame_bytes >= PP_LARGE_FRAME_BYTES / sizeof(double);
}

static bool can_be_member(const pp_builder *builder, const pp_node *node) {
    const pp_window *window = NULL;
    const pp_node *inputs[PP_NODE_INPUTS];
    const unsigned input_count = pp_row_inputs(node, inputs);
    const size_t rows = rows_of(node->facts);
    if (!node->operation->reads_rows || !node->operation->reads_rows(node, &window) ||
        !suits_bands(builder, inputs[0]->facts))
        return false;
    if (window) {
        const size_t least = builder->plan.info.workers > 1 ? 2 * LEAST_WINDOWS : LEAST_WINDOWS;
        return rows >= (builder->forced_band_rows ? 2 : least) && rows <= MOST_ROWS;
    }
    for (unsigned i = 0; i < input_count; i++) {
        if (rows_of(inputs[i]->facts) != rows || inputs[i]->facts->rank != node->facts->rank)
            return false;
    }
    return true;
}

/* The widest row that the nodes read or write, in frames of `rows` rows. */
static size_t widest_row(pp_node *const *nodes, int count, size_t rows) {
    size_t widest = 1;
    for (int i = 0; i < count; i++) {
        const pp_facts *sides[] = {nodes[i]->facts, pp_first_absorbed(nodes[i])->inputs[0]->facts};
        for (int side = 0; side < 2; side++) {
            if (rows_of(sides[side]) == rows)
                widest = pp_max_size(widest, row_bytes_of(sides[side]));
        }
    }
    return widest;
}

/* All of a step's bands have one shape, so their rows divide the frame's. A window's need not. */
static size_t choose_band_rows(const pp_builder *builder, pp_node *const *nodes, int count,
                               const pp_node *node) {
    const pp_window *window = pp_row_window(node);
    const size_t rows = rows_of(pp_first_absorbed(node)->inputs[0]->facts);
    size_t band = builder->forced_band_rows ? (size_t)builder->forced_band_rows
                                            : BAND_BYTES / widest_row(nodes, count, rows);
    if (window) {
        const int64_t overlap = builder->forced_band_rows ? 0 : window->span - window->stride;
        const int64_t new_rows = pp_max((int64_t)band, OVERLAP_SHARE * overlap);
        return (size_t)pp_max(new_rows / window->stride, 1);
    }
    for (band = pp_max_size(band, 1); rows % band;)
        band--;
    return band;
}

/* Bands pay if they keep a large frame out of memory, or if workers can share one. */
static bool is_worthwhile(const pp_builder *builder, pp_node *const *nodes, int count) {
    const bool is_shared = builder->plan.info.workers > 1;
    const size_t least = builder->forced_band_rows ? 0 : PP_LARGE_FRAME_BYTES;
    for (int i = 0; i < count; i++) {
        const pp_node *source = pp_first_absorbed(nodes[i])->inputs[0];
        bool is_inside = false;
        for (int earlier = 0; earlier < i; earlier++)
            is_inside |= nodes[earlier] == source;
        if ((is_inside || is_shared) && source->facts->frame_bytes >= least) return true;
    }
    return false;
}

static bool make_section(pp_builder *builder, pp_node *const *nodes, int count) {
    if (!is_worthwhile(builder, nodes, count)) return false;
    pp_section *section = pp_builder_allocate(builder, sizeof *section);
    pp_plan *plan = &builder->plan;
    for (int i = 0; section && i < count; i++) {
        nodes[i]->section = section;
        const size_t band_rows = choose_band_rows(builder, nodes, count, nodes[i]);
        nodes[i]->band_rows = (uint16_t)pp_min_size(band_rows, UINT16_MAX);
        const int64_t stride =
            pp_min(pp_first_absorbed(nodes[i])->inputs[0]->timing.stride, nodes[i]->timing.stride);
        plan->block_frames = pp_at_most(plan->block_frames, stride);
    }
    return section != NULL;
}

bool pp_find_sections(pp_builder *builder) {
    pp_node *nodes[PP_MOST_MEMBERS];
    int count = 0;
    bool found = false;
    for (pp_node *node = builder->plan.graph.input->next; node; node = node->next) {
        if (!has_step(node)) continue;
        const bool is_member = can_be_member(builder, node);
        if (!is_member || count == PP_MOST_MEMBERS ||
            (count && node->sits_out != nodes[0]->sits_out)) {
            found |= make_section(builder, nodes, count);
            count = 0;
        }
        if (is_member) nodes[count++] = node;
    }
    return make_section(builder, nodes, count) || found;
}

/* Lowering */

static void set_rows(pp_facts *facts, size_t rows) {
    facts->frame_cells = facts->frame_cells / facts->shape[0] * (int64_t)rows;
    facts->frame_bytes = row_bytes_of(facts) * rows;
    facts->shape[0] = (int64_t)rows;
}

/* For all the frames that the node's step reads or makes. */
static void set_rows_of_step(const pp_node *node, size_t rows) {
    const pp_node *inputs[PP_NODE_INPUTS];
    for (unsigned i = pp_row_inputs(node, inputs); i--;)
        set_rows(inputs[i]->facts, rows);
    for (const pp_node *part = node; part != inputs[0]; part = part->inputs[0])
        set_rows(part->facts, rows);
}

/* A stage knows nothing of bands: while it is lowered, its frames seem to be one band high. */
pp_step *pp_lower_member(pp_builder *builder, pp_node *node) {
    if (pp_row_window(node)) return node->operation->lower(builder, node);
    const size_t rows = rows_of(node->facts);
    builder->bands_in_frame = (int64_t)(rows / node->band_rows);
    set_rows_of_step(node, node->band_rows);
    pp_step *step = node->operation->lower(builder, node);
    set_rows_of_step(node, rows);
    builder->bands_in_frame = 1;
    return step;
}
