/* The header of NumPy's .npy format, versions 1 to 3. These functions touch memory only. */
#ifndef CLI_IO_NPY_HEADER_H
#define CLI_IO_NPY_HEADER_H

#include "base/failure.h"

#include <pulsepool/types.h>

#define NPY_MAGIC "\x93NUMPY"

enum {
    NPY_PREFIX_BYTES = 12,  /* enough to tell the whole header's size */
    NPY_WRITTEN_BYTES = 256 /* of every header that we write, so that it can be rewritten */
};

typedef struct npy_header {
    pp_dtype dtype;
    bool big_endian, fortran_order;
    int rank; /* 1 to PP_MAX_AXES */
    int64_t shape[PP_MAX_AXES];
} npy_header;

/* The offset of the data, from a file's first bytes; 0 after a failure. `name` is for messages. */
size_t npy_header_bytes(const unsigned char *bytes, size_t count, const char *name, failure *why);

/* Parses a file's first bytes. The size in bytes of an accepted array fits an int64_t. */
bool npy_header_parse(const unsigned char *bytes, size_t count, const char *name,
                      npy_header *header, failure *why);

void npy_header_write(const npy_header *header, char bytes[NPY_WRITTEN_BYTES]);

#endif
