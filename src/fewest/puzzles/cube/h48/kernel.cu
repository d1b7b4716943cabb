// One cube's children. kernel.py draws the node, and gives the reasons for what is looked up.

#define RESIDENT_BLOCKS 2
#include "walk.cu"
#include "keys.cu"

enum { CUBE = 1, INVERSE = 4, MOVE_WORDS = 2 * CUBE_WORDS, HALF_TURNS = 0222222222, MOST_FACES = 9, ROW = 32 };
const u64 COSET_BYTES = 0x1C1C1C1C1C1C1C1C, WHOLE_BYTES = ~0ull;

DEVICE Cube cube_at(Node node, int at) { return {edges_of(node[at], node[at + 1]), u64(node[at + 2])}; }

DEVICE void store(const Cube& cube, Node node, int at) {
    node[at] = low_word(cube.edges), node[at + 1] = high_word(cube.edges), node[at + 2] = cube.corners;
}

DEVICE bool is_solved(const Cube& cube) {
    return low_word(cube.edges) == 0x0706050403020100 && cube.edges.word[2] == 0x0B0A0908 && cube.corners == 0x0706050403020100;
}

DEVICE u64 key_hash(const Job& job, const Cube& cube, u64 kept) {
    u32 entry = class_of(job, cube.corners);
    return hash_of(seen_under(job, cube.edges, entry), entry, kept);
}

DEVICE int coset_estimate(const Job& job, u64 hashed, u64 word) {
    u64 unset = rotate_right(~word, hashed);
    int depth = job.depth;
    if (unset & pattern_at(job, hashed, depth)) return depth + 1;
    if (unset & pattern_at(job, hashed, depth - 1)) return depth;
    return unset & pattern_at(job, hashed, depth - 2) ? depth - 1 : 0;
}

DEVICE int expand(const Job& job, Node parent, i64 header) {
    const int left = moves_left(header) - 1, state = header >> 32 & 255, inherited = header >> 40;
    const u32 allowed = READ(job.allowed, state);
    const Cube inverse = cube_at(parent, INVERSE);

    // All the words are asked for before the first is used, so that a thread waits for memory only once.
    u64 hashes[MOST_FACES], words[MOST_FACES];
#pragma unroll
    for (int face = 0; face < MOST_FACES; face++) {
        if (3 * face >= job.branching) continue;
        hashes[face] = key_hash(job, times(cube_at(job.turns, 3 * face * MOVE_WORDS), inverse), COSET_BYTES);
        words[face] = allowed >> 3 * face & 5 ? READ(job.table, word_place(job, hashes[face])) : 0;
    }
    u32 open = inherited <= left ? HALF_TURNS : 0;
    u64 estimates = 0;
#pragma unroll
    for (int face = 0; face < MOST_FACES; face++) {
        if (3 * face >= job.branching) continue;
        int estimate = coset_estimate(job, hashes[face], words[face]);
        open |= (estimate <= left ? 5 : 0) << 3 * face, estimates |= u64(estimate) << 4 * face;
    }

    for (open &= allowed; open; open &= open - 1) {
        const int move = lowest_bit(open), next = READ(job.automaton, state * ROW + move);
        const Cube cube = times(cube_at(parent, CUBE), cube_at(job.turns, move * MOVE_WORDS));
        if (left <= job.depth) {
            u64 hashed = key_hash(job, cube, left > job.whole_depth ? COSET_BYTES : WHOLE_BYTES);
            if (rotate_right(~READ(job.table, word_place(job, hashed)), hashed) & pattern_at(job, hashed, left)) continue;
        }
        if (!left && !(is_solved(cube) && job.may_end >> next & 1)) continue;
        const int estimate = HALF_TURNS >> move & 1 ? inherited : estimates >> move / 3 * 4 & 15;
        Node child = push_child(job, parent, header, move, next | estimate << 8, job.words);
        store(cube, child, CUBE);
        store(times(cube_at(job.turns, move * MOVE_WORDS + CUBE_WORDS), inverse), child, INVERSE);
    }
    return count_bits(allowed);
}
