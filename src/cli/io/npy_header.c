#include "io/npy_header.h"

#include "base/format.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = sizeof NPY_MAGIC - 1, MAX_HEADER_BYTES = 1 << 20, MAX_WORD_BYTES = 32 };

/* After the magic come two bytes of version, then the text's length: in two bytes in version 1,
 * and in four from version 2 on. */
enum { VERSION_1_TEXT_OFFSET = 10 };

/* A place in the header's text, which is a Python dict literal. */
typedef struct scanner {
    const unsigned char *at, *end;
    const char *name;
    failure *why;
} scanner;

static size_t text_offset(const unsigned char *bytes) {
    return bytes[MAGIC_BYTES] == 1 ? VERSION_1_TEXT_OFFSET : NPY_PREFIX_BYTES;
}

static bool check_prefix(const unsigned char *bytes, size_t count, const char *name, failure *why) {
    if (count < NPY_PREFIX_BYTES) return fail(why, "%s is truncated within its .npy header", name);
    if (memcmp(bytes, NPY_MAGIC, MAGIC_BYTES) != 0) return fail(why, "%s is no .npy file", name);
    int version = bytes[MAGIC_BYTES];
    return (version >= 1 && version <= 3) ||
           fail(why, "%s is .npy version %d; versions 1 to 3 can be read", name, version);
}

size_t npy_header_bytes(const unsigned char *bytes, size_t count, const char *name, failure *why) {
    if (!check_prefix(bytes, count, name, why)) return 0;
    size_t text_bytes = 0;
    for (size_t i = text_offset(bytes); i-- > MAGIC_BYTES + 2;)
        text_bytes = text_bytes << 8 | bytes[i];
    if (text_bytes <= MAX_HEADER_BYTES) return text_offset(bytes) + text_bytes;
    failure_set(why, FAILURE_OTHER, "%s is damaged: its .npy header claims to be %zu bytes long",
                name, text_bytes);
    return 0;
}

static bool fail_expecting(scanner *in, const char *what) {
    return fail(in->why, "%s is damaged: its .npy header lacks %s", in->name, what);
}

static bool accept(scanner *in, const char *token) {
    while (in->at < in->end && isspace(*in->at))
        in->at++;
    size_t length = strlen(token);
    if ((size_t)(in->end - in->at) < length || memcmp(in->at, token, length) != 0) return false;
    in->at += length;
    return true;
}

static bool scan_string(scanner *in, char word[MAX_WORD_BYTES]) {
    accept(in, "u"); /* as Python 2 wrote some */
    if (!accept(in, "'") && !accept(in, "\"")) return false;
    unsigned char quote = in->at[-1];
    for (size_t i = 0; i < MAX_WORD_BYTES && in->at < in->end && isprint(*in->at); i++) {
        unsigned char letter = *in->at++;
        word[i] = (char)(letter == quote ? 0 : letter);
        if (letter == quote) return true;
    }
    return false;
}

/* NumPy's names and letters for C's types, whose sizes are this machine's. */
static const struct {
    const char *names;
    char kind;
    size_t bytes;
} c_types[] = {
    {" ? b1 bool bool_ bool8 B ubyte ", 'u', 1},
    {" b byte ", 'i', 1},
    {" h short ", 'i', sizeof(short)},
    {" H ushort ", 'u', sizeof(short)},
    {" i intc ", 'i', sizeof(int)},
    {" I uintc ", 'u', sizeof(int)},
    {" l long ", 'i', sizeof(long)},
    {" L ulong ", 'u', sizeof(long)},
    {" q longlong ", 'i', sizeof(long long)},
    {" Q ulonglong ", 'u', sizeof(long long)},
    {" n p int int_ intp ", 'i', sizeof(size_t)},
    {" N P uint uintp ", 'u', sizeof(size_t)},
    {" e half ", 'f', 2},
    {" f single ", 'f', 4},
    {" d double float float_ ", 'f', 8},
};

/* 0 unless `text` is `prefix` and then a number of one or two digits. */
static size_t number_after(const char *text, const char *prefix) {
    if (strncmp(text, prefix, strlen(prefix)) != 0) return 0;
    text += strlen(prefix);
    const size_t digits = strspn(text, "0123456789");
    return digits <= 2 && text[digits] == '\0' ? strtoul(text, NULL, 10) : 0;
}

static pp_dtype dtype_of(char kind, size_t bits) {
    char name[24];
    snprintf(name, sizeof name, "%c%zu", kind, bits);
    return pp_dtype_from_name(name);
}

/* NumPy writes a type as "f4", and also reads "float32", "single" and "f". */
static pp_dtype dtype_from_code(const char *code) {
    static const char *const kinds[][2] = {{"f", "float"}, {"i", "int"}, {"u", "uint"}};
    char word[MAX_WORD_BYTES + 2];
    snprintf(word, sizeof word, " %s ", code);
    for (size_t i = 0; !strchr(code, ' ') && i < COUNT_OF(c_types); i++)
        if (strstr(c_types[i].names, word)) return dtype_of(c_types[i].kind, 8 * c_types[i].bytes);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const size_t bits = 8 * number_after(code, kinds[i][0]) + number_after(code, kinds[i][1]);
        if (bits > 0) return dtype_of(*kinds[i][0], bits);
    }
    return 0;
}

static bool scan_descr(scanner *in, npy_header *header) {
    char descr[MAX_WORD_BYTES] = "";
    if (accept(in, "["))
        return fail(in->why, "%s holds records; save one field, as a plain array", in->name);
    if (!scan_string(in, descr)) return fail_expecting(in, "a type after 'descr'");
    bool has_order = descr[0] != '\0' && strchr("<>|=", descr[0]);
    header->big_endian = descr[0] == '>' || (descr[0] != '<' && host_is_big_endian());
    header->dtype = dtype_from_code(descr + has_order);
    const bool is_complex = descr[has_order] && strchr("cFDG", descr[has_order]);
    return header->dtype != 0 ||
           fail(in->why,
                "%s holds cells of type '%s'; only integers and floats of up to 64 bits can be "
                "pooled. Save %s instead",
                in->name, descr, is_complex ? "numpy.abs(x)" : "x.astype('float32')");
}

static bool scan_size(scanner *in, int64_t *size) {
    if (in->at == in->end || !isdigit(*in->at)) return fail_expecting(in, "a size in 'shape'");
    for (*size = 0; in->at < in->end && isdigit(*in->at); in->at++) {
        if (*size > INT64_MAX / 10 - 1)
            return fail(in->why, "%s is damaged: a size in its header is past 2^63", in->name);
        *size = *size * 10 + (*in->at - '0');
    }
    accept(in, "L"); /* as Python 2 wrote them */
    return true;
}

static bool scan_shape(scanner *in, npy_header *header) {
    if (!accept(in, "(")) return fail_expecting(in, "a tuple after 'shape'");
    for (header->rank = 0; !accept(in, ")"); header->rank++) {
        if (header->rank == PP_MAX_AXES)
            return fail(in->why, "%s has more than %d axes; reshape it to have fewer", in->name,
                        PP_MAX_AXES);
        if (!scan_size(in, &header->shape[header->rank])) return false;
        accept(in, ",");
    }
    return header->rank > 0 ||
           fail(in->why, "%s holds a lone number, with no time axis; save x.reshape(1)", in->name);
}

static bool scan_order(scanner *in, npy_header *header) {
    header->fortran_order = accept(in, "True");
    return header->fortran_order || accept(in, "False") ||
           fail_expecting(in, "True or False after 'fortran_order'");
}

static bool scan_dict(scanner *in, npy_header *header) {
    static const struct {
        const char *key;
        bool (*scan)(scanner *, npy_header *);
    } entries[] = {{"descr", scan_descr}, {"fortran_order", scan_order}, {"shape", scan_shape}};
    unsigned seen = 0;
    if (!accept(in, "{")) return fail_expecting(in, "an opening brace");
    while (!accept(in, "}")) {
        char key[MAX_WORD_BYTES];
        if (!scan_string(in, key) || !accept(in, ":")) return fail_expecting(in, "a closing brace");
        size_t i = 0;
        while (i < COUNT_OF(entries) && strcmp(key, entries[i].key) != 0)
            i++;
        if (i == COUNT_OF(entries))
            return fail(in->why, "%s is damaged: '%s' is no key of a .npy header", in->name, key);
        if (!entries[i].scan(in, header)) return false;
        seen |= 1U << i;
        accept(in, ",");
    }
    return seen == (1U << COUNT_OF(entries)) - 1 ||
           fail_expecting(in, "one of 'descr', 'fortran_order' and 'shape'");
}

static bool size_fits(const npy_header *header) {
    int64_t bytes = (int64_t)pp_dtype_bytes(header->dtype);
    for (int axis = 0; axis < header->rank; axis++)
        if (header->shape[axis] && __builtin_mul_overflow(bytes, header->shape[axis], &bytes))
            return false;
    return bytes < INT64_MAX / 2;
}

bool npy_header_parse(const unsigned char *bytes, size_t count, const char *name,
                      npy_header *header, failure *why) {
    size_t total = npy_header_bytes(bytes, count, name, why);
    if (total == 0) return false;
    if (count < total) return fail(why, "%s is truncated within its .npy header", name);
    scanner in = {.at = bytes + text_offset(bytes), .end = bytes + total, .name = name, .why = why};
    *header = (npy_header){0};
    return scan_dict(&in, header) &&
           (size_fits(header) ||
            fail(why, "%s is damaged: its header claims %s, which is too large for any file", name,
                 describe_frame(header->dtype, header->rank, header->shape).text));
}

void npy_header_write(const npy_header *header, char bytes[NPY_WRITTEN_BYTES]) {
    enum { TEXT_BYTES = NPY_WRITTEN_BYTES - VERSION_1_TEXT_OFFSET };
    const unsigned char version_and_size[] = {1, 0, TEXT_BYTES, 0};
    memcpy(bytes, NPY_MAGIC, sizeof NPY_MAGIC);
    memcpy(bytes + MAGIC_BYTES, version_and_size, sizeof version_and_size);
    size_t cell_bytes = pp_dtype_bytes(header->dtype);
    const char *order = cell_bytes == 1 ? "|" : header->big_endian ? ">" : "<";
    char *text = bytes + VERSION_1_TEXT_OFFSET;
    int used = snprintf(text, TEXT_BYTES, "{'descr': '%s%c%zu', 'fortran_order': %s, 'shape': (",
                        order, pp_dtype_name(header->dtype)[0], cell_bytes,
                        header->fortran_order ? "True" : "False");
    for (int axis = 0; axis < header->rank; axis++)
        used += snprintf(text + used, (size_t)(TEXT_BYTES - used), "%s%" PRId64, axis ? ", " : "",
                         header->shape[axis]);
    used += snprintf(text + used, (size_t)(TEXT_BYTES - used), header->rank > 1 ? "), }" : ",), }");
    memset(text + used, ' ', (size_t)(TEXT_BYTES - used));
    text[TEXT_BYTES - 1] = '\n';
}
