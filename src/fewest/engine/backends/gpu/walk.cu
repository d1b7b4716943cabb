// The walk that all GPU kernels share: one thread a node, a block of nodes a step.
//
// Nodes are laid out as in nodes.py, with one more word for the number of the position that owns them. Word w of
// all nodes lies together, so that neighbouring threads read neighbouring memory. A step's children fill the next
// block, and those that do not fit go on a stack, which tops up later blocks.

#include "common.cu"

// The places of `job.tally`, as in driver.py. All threads add to CHILDREN, so it has a cache line to itself.
enum { TOP, FOUND, OVERFLOWED, EXPANDED, PARENTS, TAKEN, FLIPPED, CHILDREN = 16 };

// A thread waits at each store for the load that feeds it, so a copy loads this many words before it stores any.
enum { WORDS_IN_FLIGHT = 8 };

struct Node {
    i64* words;
    i64 stride;
#ifdef __CUDACC__
    __device__
#endif
    i64& operator[](int word) const { return words[word * stride]; }
};

DEVICE Node in_block(const Job& job, i64 which, i64 place) { return {job.blocks + which * job.width * job.block + place, job.block}; }
DEVICE Node in_stack(const Job& job, i64 place) { return {job.stack + place, job.capacity}; }
DEVICE int moves_left(i64 header) { return header & 0xFFFF; }

DEVICE void copy_words(Node from, Node to, int first, int end) {
#pragma unroll 1
    for (; first < end; first += WORDS_IN_FLIGHT) {
        i64 held[WORDS_IN_FLIGHT];
#pragma unroll
        for (int word = 0; word < WORDS_IN_FLIGHT; word++) held[word] = first + word < end ? from[first + word] : 0;
#pragma unroll
        for (int word = 0; word < WORDS_IN_FLIGHT; word++)
            if (first + word < end) to[first + word] = held[word];
    }
}

// Make room for a child, as a copy of its parent from word `kept` on, one move further. The kernel writes the rest.
DEVICE Node push_child(const Job& job, Node parent, i64 header, int move, i64 own, int kept) {
    int bit = (header >> 16 & 0xFFFF) * job.move_bits, last = job.words + (bit >> 6);
    i64 path = parent[last] | u64(move) << (bit & 63);
    i64 place = add_to(job.tally + CHILDREN, 1), spilled = READ(job.tally, TOP) + place - job.block;
    // Past the end of the stack all land on its last place, and `settle` has the work thrown away.
    Node child = place < job.block ? in_block(job, 1 - READ(job.tally, FLIPPED), place)
                                   : in_stack(job, spilled < job.capacity ? spilled : job.capacity - 1);
    copy_words(parent, child, kept, job.width);
    child[0] = ((header & 0xFFFFFFFF) + 0xFFFF) | own << 32;
    child[last] = path;
    return child;
}

// Push the children whose estimates fit, and return how many were generated.
DEVICE int expand(const Job& job, Node parent, i64 header);

// Between steps: the children become the block, and the stack makes up what they lack.
KERNEL(settle) {
    FOR_EACH(only, 1) {
        i64 *tally = job.tally, children = tally[CHILDREN];
        i64 top = tally[TOP] + (children > job.block ? children - job.block : 0);
        tally[OVERFLOWED] |= top > job.capacity || tally[FOUND] > job.most_found;
        if (tally[OVERFLOWED] || tally[FOUND] >= job.enough) children = top = 0;
        i64 kept = children < job.block ? children : job.block;
        tally[TAKEN] = top < job.block - kept ? top : job.block - kept;
        tally[TOP] = top - tally[TAKEN];
        tally[PARENTS] = kept + tally[TAKEN];
        tally[EXPANDED] += tally[PARENTS];
        tally[CHILDREN] = 0;
        tally[FLIPPED] ^= 1;
    }
}

KERNEL(refill) {
    const i64 taken = job.tally[TAKEN], first = job.tally[PARENTS] - taken;
    FOR_EACH(x, taken)
        copy_words(in_stack(job, job.tally[TOP] + x), in_block(job, job.tally[FLIPPED], first + x), 0, job.width);
}

KERNEL(step) {
    const i64 parents = job.tally[PARENTS], flipped = job.tally[FLIPPED];
    FOR_EACH(x, parents) {
        Node node = in_block(job, flipped, x);
        i64 header = node[0], owner = node[job.width - 1];
        if (job.solved[owner] && !job.every) continue;
        if (moves_left(header)) {
            // An owner has several counters, so that its threads seldom wait for the same one.
            i64* counts = job.counts + 2 * (owner * job.lanes + (x & (job.lanes - 1)));
            add_to(counts + 1, expand(job, node, header));
            add_to(counts, 1);
        } else if (!add_to(job.solved + owner, 1) || job.every) {
            i64 place = add_to(job.tally + FOUND, 1);
            if (place < job.most_found) copy_words(node, {job.found + place * job.width, 1}, 0, job.width);
        }
    }
}
