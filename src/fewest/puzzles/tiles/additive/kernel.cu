// One board's children. kernel.py draws the node, and indexing.py explains a placement.

#include "walk.cu"

enum { ESTIMATES = 1, PLACEMENTS = 2, MOST_PARTITIONS = 6, ROW = 64, LARGEST_GROUP = 8, PHASE_SHIFT = 52 };

// The placement after a tile slides, and in `down` whether that brings its group nearer.
DEVICE u64 slide(const Job& job, int slot, u64 placement, int from, int to, int& down) {
    int source = READ(job.turn, slot * ROW + from), target = READ(job.turn, slot * ROW + to);
    u64 cells = placement & ((1ull << 36) - 1), without = cells ^ 1ull << source;
    int jump = count_bits(cells & ((1ull << source) - 1)) * LARGEST_GROUP + count_bits(without & ((1ull << target) - 1));
    u64 order = READ(job.reorder, jump * int(job.orders) + int(placement >> 36 & 0xFFFF));
    cells = without ^ 1ull << target;
    int row = READ(job.high_rank, cells >> job.low_bits) + READ(job.low_rank, cells & ((1 << job.low_bits) - 1));
    i64 address = READ(job.start, slot) + READ(job.block_of, row + source) * READ(job.block_bits, slot) + order;
    u64 phase = ((placement >> PHASE_SHIFT) + 1) & 3;
    down = (READ((const u32*)job.bits, address >> 5) >> (address & 31) ^ phase >> 1) & 1;
    return cells | order << 36 | (phase ^ down << 1) << PHASE_SHIFT;
}

DEVICE int expand(const Job& job, Node parent, i64 header) {
    int blank = header >> 32 & 63, state = header >> 38, left = moves_left(header) - 1;
    int room = left - ((left > job.exact_moves ? left - int(job.exact_moves) : 0) * int(job.markup) >> 8);
    u32 moves = 0;
    for (int move = 0; move < 4; move++) moves |= (READ(job.steps, state * 4 + move) >= 0) << move;
    int generated = count_bits(moves);
    for (; moves; moves &= moves - 1) {
        int move = lowest_bit(moves), step = READ(job.steps, state * 4 + move), source = step & 63;
        int tile = parent[job.board + (source >> 3)] >> (source & 7) * 8 & 255;
        i64 sums = parent[ESTIMATES];
        u64 moved[MOST_PARTITIONS];
        bool fits = true;
#pragma unroll
        for (int partition = 0; partition < MOST_PARTITIONS; partition++) {
            if (!fits || partition >= job.partitions) break;
            int slot = READ(job.slot_of, partition * ROW + tile), down;
            moved[partition] = slide(job, slot, parent[PLACEMENTS + slot], source, blank, down);
            sums += (1 - 2 * down) * (1ll << 10 * partition);
            fits = (sums >> 10 * partition & 1023) <= room;
        }
        if (!fits) continue;
        Node child = push_child(job, parent, header, move, step, PLACEMENTS);
        child[ESTIMATES] = sums;
#pragma unroll
        for (int partition = 0; partition < MOST_PARTITIONS; partition++)
            if (partition < job.partitions) child[PLACEMENTS + READ(job.slot_of, partition * ROW + tile)] = moved[partition];
        int word = job.board + (blank >> 3), shift = (blank & 7) * 8;
        child[word] = (parent[word] & ~(255ull << shift)) | u64(tile) << shift;
    }
    return generated;
}
