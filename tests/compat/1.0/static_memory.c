#include <pulsepool/pulsepool.h>
#include <stdio.h>

static char plan_memory[8192], state_memory[8192];

int main(void) {
    const pp_input image = {.dtype = PP_U8, .rank = 2, .shape = {2, 3}, .pulse = 1};
    const pp_pool brightest = {
        .op = PP_POOL_MAX, .kernel = {2, PP_ALL, PP_ALL}, .stride = {2}, .indices = true};
    pp_builder *builder;
    pp_plan *plan;
    pp_stream *stream;
    if (pp_builder_init(plan_memory, sizeof plan_memory, &image, NULL, &builder, NULL) != PP_OK)
        return 1;
    const pp_wire *result = pp_add_pool(builder, pp_builder_input(builder), &brightest);
    if (pp_builder_finish(builder, result, &plan, NULL) != PP_OK ||
        pp_stream_init(plan, state_memory, sizeof state_memory, &stream) != PP_OK)
        return 1;

    const uint8_t images[2][2][4] = {{{1, 2, 3, 255}, {4, 5, 6, 255}},
                                     {{7, 9, 8, 255}, {0, 1, 2, 255}}};
    uint8_t value;
    int64_t index;
    const pp_in_buffer in = {.layout = PP_STRIDED, .data = images, .strides = {8, 4, 1}};
    const pp_out_buffer outs[] = {{.data = &value}, {.data = &index}};
    size_t produced;
    if (pp_stream_push_buffers(stream, &in, 1, 2, outs, 2, 1, &produced) != PP_OK) return 1;
    printf("%d in image %d, cell %d\n", value, (int)(index / 6), (int)(index % 6));
}
