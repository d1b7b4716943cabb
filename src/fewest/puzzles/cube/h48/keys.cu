// From a cube to its key, and to its bits in the table. keys.py and packing.py explain both.

#include "common.cu"

enum { CUBE_WORDS = 3, TWISTS = 2187, PATTERNS = 256, SYMMETRY = 63, SELF_SYMMETRIC = 64, CLASS_SHIFT = 8 };
const u32 ONES = 0x01010101, SPARE_EDGES = 0x0F0E0D0C;

struct Edges { u32 word[3]; };
struct Cube { Edges edges; u64 corners; };

DEVICE Edges edges_of(u64 low, u64 high) { return {{u32(low), u32(low >> 32), u32(high)}}; }
DEVICE Edges edges_at(const i64* words, i64 at) { return edges_of(READ(words, at), READ(words, at + 1)); }
DEVICE Cube cube_at(const i64* words, i64 at) { return {edges_at(words, at), u64(READ(words, at + 2))}; }
DEVICE u64 low_word(const Edges& edges) { return u64(edges.word[1]) << 32 | edges.word[0]; }
DEVICE u64 high_word(const Edges& edges) { return u64(SPARE_EDGES) << 32 | edges.word[2]; }

// The low three bits of four bytes, as nibbles.
DEVICE u32 nibbles_of(u32 bytes) {
    bytes &= 7 * ONES;
    return pick_bytes(bytes | bytes >> 4, 0, 0x4420);
}

DEVICE Edges times(const Edges& first, const Edges& second) {
    Edges product;
#pragma unroll
    for (int word = 0; word < 3; word++) {
        u32 bytes = second.word[word], nibbles = nibbles_of(bytes), is_high = (bytes >> 3 & ONES) * 255;
        u32 low = pick_bytes(first.word[0], first.word[1], nibbles), high = pick_bytes(first.word[2], 0, nibbles);
        product.word[word] = ((low & ~is_high) | (high & is_high)) ^ (bytes & 16 * ONES);
    }
    return product;
}

DEVICE Cube times(const Cube& first, const Cube& second) {
    u64 corners = 0;
#pragma unroll
    for (int shift = 0; shift < 64; shift += 32) {
        u32 bytes = second.corners >> shift;
        u32 sum = pick_bytes(first.corners, first.corners >> 32, nibbles_of(bytes)) + (bytes & 48 * ONES);
        corners |= u64(sum - ((sum + 80 * ONES) >> 7 & ONES) * 48) << shift;  // Twists modulo 3.
    }
    return {times(first.edges, second.edges), corners};
}

// The entry of the corners in `classes`.
DEVICE u32 class_of(const Job& job, u64 corners) {
    u64 twists = corners >> 4 & 0x03030303030303, pairs = (twists + 3 * (twists >> 8)) & 0x00FF00FF00FF00FF;
    int tetrads = (corners >> 2 & 0x01010101010101) * 0x0102040810204080 >> 56;
    return READ(job.classes, tetrads * TWISTS + int(pairs * (729 | 81 << 16 | 9ull << 32 | 1ull << 48) >> 48));
}

DEVICE Edges seen_under(const Job& job, const Edges& edges, int symmetry) {
    int at = 4 * (symmetry & SYMMETRY);
    return times(times(edges_at(job.symmetries, at), edges), edges_at(job.symmetries, at + 2));
}

DEVICE u64 hash_of(const Edges& seen, u32 entry, u64 kept) {
    u64 low = (low_word(seen) & kept) ^ 0x2545F4914F6CDD1D;
    u64 high = (high_word(seen) & kept) ^ u64(entry | ((1 << CLASS_SHIFT) - 1)) << 32 ^ 0x5851F42D4C957F2D;
    return low * high ^ high_product(low, high);
}

DEVICE u64 word_place(const Job& job, u64 hashed) { return high_product(hashed, job.table_words); }
DEVICE u64 pattern_at(const Job& job, u64 hashed, int depth) { return READ(job.patterns, depth * PATTERNS + (hashed >> 8 & (PATTERNS - 1))); }
DEVICE u64 rotate_right(u64 word, u64 bits) { return word >> (bits & 63) | word << (-bits & 63); }
