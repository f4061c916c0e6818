/* Any bytes are either refused with a message, or are a header that survives being written again.
 * They are tried as a file's start, and as the text behind a sound prefix. */
#include "fuzz/fuzz.h"
#include "io/npy_header.h"

#include <string.h>

static void try_header(const uint8_t *bytes, size_t count) {
    failure why = {0};
    npy_header header, again;
    if (!npy_header_parse(bytes, count, "it", &header, &why)) {
        REQUIRE(why.kind == FAILURE_OTHER && why.message[0]);
        return;
    }
    REQUIRE(why.kind == FAILURE_NONE && npy_header_bytes(bytes, count, "it", &why) <= count);
    REQUIRE(pp_dtype_name(header.dtype) && header.rank >= 1 && header.rank <= PP_MAX_AXES);

    char written[NPY_WRITTEN_BYTES];
    npy_header_write(&header, written);
    REQUIRE(npy_header_parse((const uint8_t *)written, sizeof written, "it", &again, &why));
    REQUIRE(again.dtype == header.dtype && again.fortran_order == header.fortran_order);
    REQUIRE(again.big_endian == header.big_endian || pp_dtype_bytes(header.dtype) == 1);
    REQUIRE(again.rank == header.rank &&
            memcmp(again.shape, header.shape, (size_t)header.rank * sizeof(int64_t)) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    try_header(bytes, count);
    const uint8_t prefix[] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (uint8_t)count, (uint8_t)(count >> 8)};
    uint8_t *file = malloc(sizeof prefix + count);
    REQUIRE(file);
    memcpy(file, prefix, sizeof prefix);
    memcpy(file + sizeof prefix, bytes, count);
    try_header(file, sizeof prefix + count);
    free(file);
    return 0;
}
