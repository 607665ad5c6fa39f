#include "emit/stream.h"

enum { WORD_BYTES = 4, MORE_FOLLOWS = 0x80 };

void put_fixed(Stream *stream, uint64_t value, unsigned bytes) {
    for (; bytes; bytes--, value >>= 8) PUSH(stream->arena, stream->bytes, (uint8_t)value);
}

void put_unsigned(Stream *stream, uint64_t value) {
    for (; value >= MORE_FOLLOWS; value >>= 7) put_byte(stream, (uint8_t)value | MORE_FOLLOWS);
    put_byte(stream, value);
}

void put_signed(Stream *stream, int64_t value) {
    for (; value < -64 || value > 63; value >>= 7) put_byte(stream, (uint8_t)value | MORE_FOLLOWS);
    put_byte(stream, value & 0x7f);
}

void put_address(Stream *stream, Address address) {
    PUSH(stream->arena, stream->fixups, (Fixup){stream->bytes.count, address});
    put_fixed(stream, 0, WORD_BYTES);
}

void put_stream(Stream *stream, const Stream *more) {
    EACH (fixup, more->fixups)
        PUSH(stream->arena, stream->fixups, (Fixup){stream->bytes.count + fixup.offset, fixup.address});
    EACH (byte, more->bytes) PUSH(stream->arena, stream->bytes, byte);
}

void patch_word(Stream *stream, uint32_t offset, uint32_t value) {
    for (unsigned at = 0; at < WORD_BYTES; at++) stream->bytes.items[offset + at] = value >> 8 * at;
}

bool streams_equal(const Stream *first, const Stream *second) {
    if (first->bytes.count != second->bytes.count || first->fixups.count != second->fixups.count) return false;
    EACH (fixup, first->fixups) {
        Address one = fixup.address, other = second->fixups.items[fixup_at].address;
        if (one.symbol != other.symbol || one.minus != other.minus || one.addend != other.addend) return false;
    }
    return !first->bytes.count || !memcmp(first->bytes.items, second->bytes.items, first->bytes.count);
}

void stream_clear(Stream *stream) { stream->bytes.count = stream->fixups.count = 0; }

void stream_emit(McEmitter *emitter, const Stream *stream) {
    uint32_t done = 0;
    EACH (fixup, stream->fixups) {
        if (fixup.offset > done) mc_bytes(emitter, stream->bytes.items + done, fixup.offset - done);
        Address address = fixup.address;
        if (address.is_padded_number) mc_padded_distance(emitter, address.symbol, address.minus, address.addend);
        else mc_address(emitter, address.symbol, address.specifier, address.minus, address.addend);
        done = fixup.offset + WORD_BYTES;
    }
    if (stream->bytes.count > done) mc_bytes(emitter, stream->bytes.items + done, stream->bytes.count - done);
}
