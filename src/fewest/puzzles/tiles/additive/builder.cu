// One layer of a table's breadth-first search, a thread for each word. builder.py explains the job.
//
// A layer lies on blocks of one colour and marks only blocks of the other, so no thread reads what another writes.

#include "common.cu"

enum { JUMP_BITS = 6 };

KERNEL(fill) {
    FOR_EACH(word, job.blocks * job.block_words) {
        i64 block = word / job.block_words, first = word % job.block_words * 64;
        if ((READ(job.colours, block) ^ READ(job.colours, job.goal) ^ job.distance) & 1) continue;
        u64 fresh = job.distance ? job.reached[word] & ~job.settled[word] : word == job.goal * job.block_words;
        if (!fresh) continue;
        job.settled[word] |= fresh;
        if (job.distance & 2) job.table[word] |= fresh;
        add_to(job.counts + job.distance, count_bits(fresh));
        for (i64 at = block * job.degree; at < (block + 1) * job.degree; at++) {
            int edge = READ(job.edges, at), jump = edge & ((1 << JUMP_BITS) - 1);
            if (edge < 0) continue;
            i64* there = job.reached + (edge >> JUMP_BITS) * job.block_words;
            if (jump / 8 == jump % 8) {  // The move keeps the order.
                set_bits(there + first / 64, fresh);
                continue;
            }
            for (u64 entries = fresh; entries; entries &= entries - 1) {
                int order = READ(job.reorder, jump * job.orders + first + lowest_bit(entries));
                set_bits(there + (order >> 6), 1ull << (order & 63));
            }
        }
    }
}
