// Marks a table on the card, one thread for each head and tail. builder.py does the same on the processor.

#include "keys.cu"

KERNEL(fill) {
    FOR_EACH(pair, job.head_count * job.tail_count) {
        i64 head = pair / job.tail_count, tail = pair % job.tail_count;
        if (!(READ(job.follows, head) >> READ(job.first_moves, tail) & 1)) continue;
        Cube cube = times(cube_at(job.heads, CUBE_WORDS * head), cube_at(job.tails, CUBE_WORDS * tail));
        u32 entry = class_of(job, cube.corners);
        Edges seen = seen_under(job, cube.edges, entry);
        // Several symmetries lead to a self-symmetric class, and a search may come by any of them.
        u64 others = entry & SELF_SYMMETRIC ? READ(job.keeping, entry >> CLASS_SHIFT) : 1;
        for (; others; others &= others - 1) {
            u64 hashed = hash_of(others == 1 ? seen : seen_under(job, seen, lowest_bit(others)), entry, job.kept);
            set_bits(job.table + word_place(job, hashed), rotate_right(pattern_at(job, hashed, job.marked_depth), -hashed));
        }
    }
}
