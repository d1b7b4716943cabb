// One board's children. lean.py draws the node, and indexing.py explains an entry.

#define RESIDENT_BLOCKS 3
#include "walk.cu"

enum { ESTIMATES = 1, BITS = 2, ROW = 64, CELL_WORDS = 4, CELLS_PER_WORD = 10 };

#define EACH_CELL 0x41041041041041ull

// An index would put the words in memory, and the compiler turns a choice among them into one. Masks do not.
struct TileCells { u64 words[CELL_WORDS]; };

DEVICE int cell_of(const TileCells& cells, int tile) {
    u64 word = 0;
#pragma unroll
    for (int at = 0; at < CELL_WORDS; at++) word |= cells.words[at] & -u64((tile - 1) / CELLS_PER_WORD == at);
    return word >> (tile - 1) % CELLS_PER_WORD * 6 & 63;
}

// Move the tile that stands on `from`, and return its number.
DEVICE int slide(TileCells& cells, int from, int to) {
    int tile = 0;
#pragma unroll
    for (int at = 0; at < CELL_WORDS; at++) {
        u64 differences = cells.words[at] ^ from * EACH_CELL, zeros = (differences - EACH_CELL) & ~differences & EACH_CELL << 5;
        if (!zeros) continue;
        int shift = lowest_bit(zeros) - 5;
        cells.words[at] ^= u64(from ^ to) << shift;
        tile = at * CELLS_PER_WORD + shift / 6 + 1;
    }
    return tile;
}

DEVICE int factorial(int number) {
    return (number < 4 ? 0x0006000200010001ull : 0x13B002D000780018ull) >> (number & 3) * 16 & 0xFFFF;
}

// Bits 0 and 1 of a slot's distance.
DEVICE int look_up(const Job& job, int slot, const TileCells& cells, int blank) {
    u64 occupied = 0, turned = 0, higher = 0;
    int size = 0, order = 0;
    for (u64 tiles = READ(job.members, slot); tiles; tiles >>= 8, size++) {
        int cell = READ(job.turn, slot * ROW + cell_of(cells, tiles & 255));
        occupied |= 1ull << cell;
        turned |= u64(cell) << 8 * size;
    }
    int row = READ(job.high_rank, occupied >> job.low_bits) + READ(job.low_rank, occupied & ((1 << job.low_bits) - 1));
    int block = READ(job.block_of, row + READ(job.turn, slot * ROW + blank));
    for (; size; size--, turned >>= 8) {
        u64 cell = 1ull << (turned & 255);
        order += count_bits(higher & (cell - 1)) * factorial(count_bits(occupied & (cell - 1)));
        higher |= cell;
    }
    i64 address = READ(job.start, slot) + block * READ(job.block_bits, slot) + order;
    int is_odd = (count_bits(occupied & job.dark) ^ READ(job.parities, slot)) & 1;
    return (READ((const u32*)job.bits, address >> 5) >> (address & 31) & 1) << 1 | is_odd;
}

DEVICE int expand(const Job& job, Node parent, i64 header) {
    int blank = header >> 32 & 63, state = header >> 38, left = moves_left(header) - 1;
    int room = left - ((left > job.exact_moves ? left - int(job.exact_moves) : 0) * int(job.markup) >> 8);
    u32 moves = 0;
    for (int move = 0; move < 4; move++) moves |= (READ(job.steps, state * 4 + move) >= 0) << move;
    int generated = count_bits(moves);
    for (; moves; moves &= moves - 1) {
        int move = lowest_bit(moves), step = READ(job.steps, state * 4 + move), source = step & 63;
        TileCells cells;
#pragma unroll
        for (int at = 0; at < CELL_WORDS; at++) cells.words[at] = job.tile_cells + at < job.words ? parent[job.tile_cells + at] : -1;
        int tile = slide(cells, source, blank), changed = 0, partition = 0;
        i64 sums = parent[ESTIMATES];
        for (; partition < job.partitions; partition++) {
            int slot = READ(job.lookups, (partition * ROW + tile) * 4) >> 8, found = look_up(job, slot, cells, source);
            int changes = (parent[BITS + (slot >> 6)] >> (slot & 63) ^ found >> 1) & 1;
            // Bit 1 changes on the way up to an even distance, and on the way down to an odd one.
            sums += (changes == (found & 1) ? -1 : 1) * (1ll << 10 * partition);
            changed |= changes << partition;
            if ((sums >> 10 * partition & 1023) > room) break;
        }
        if (partition < job.partitions) continue;
        Node child = push_child(job, parent, header, move, step, job.words);
        child[ESTIMATES] = sums;
        for (int word = BITS; word < job.tile_cells; word++) {
            u64 flips = 0;  // Partitions may share a slot, which still flips only once.
            for (partition = 0; partition < job.partitions; partition++) {
                int slot = READ(job.lookups, (partition * ROW + tile) * 4) >> 8;
                flips |= u64(changed >> partition & (BITS + (slot >> 6) == word)) << (slot & 63);
            }
            child[word] = parent[word] ^ flips;
        }
#pragma unroll
        for (int at = 0; at < CELL_WORDS; at++)
            if (job.tile_cells + at < job.words) child[job.tile_cells + at] = cells.words[at];
    }
    return generated;
}
