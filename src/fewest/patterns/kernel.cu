// One node's children, for any problem. kernel.py draws the node, and groups/projection.py explains an entry.

#include "walk.cu"

enum { GAPS = 1, PLACEMENT = 2, VIEWS_SHIFT = 32, POINTS = 256, SLOT_BITS = 6, SLOT = 63 };
enum { SOURCE, SKIP, WEIGHT, TWISTS, COUNT, FAMILY, POWER, STEP };

DEVICE int byte_of(Node node, int at) { return u64(node[at >> 3]) >> (at & 7) * 8 & 255; }

// Where a point is after an action, and which point is then at a place.
DEVICE int place_after(const Job& job, Node node, int action, int point) {
    return READ(job.inverses, action * POINTS + byte_of(node, 8 * PLACEMENT + point));
}

DEVICE int point_after(const Job& job, Node node, int action, int place) {
    return byte_of(node, job.inverse + READ(job.permutations, action * POINTS + place));
}

DEVICE i64 code_after(const Job& job, Node node, int action, int step, bool inverted) {
    int source = READ(job.steps, step * STEP + SOURCE);
    return READ(job.codes, step * POINTS + (inverted ? point_after(job, node, action, source) : place_after(job, node, action, source)));
}

DEVICE int look_up(const Job& job, Node node, int action, int move, int lookup) {
    int step = READ(job.spans, 3 * lookup), alike = READ(job.spans, 3 * lookup + 1), end = READ(job.spans, 3 * lookup + 2);
    bool inverted = READ(job.inverted, lookup);
    i64 number = READ(job.starts, lookup);
    u64 taken = 0;
    for (; step < alike; step++) {
        i64 code = code_after(job, node, action, step, inverted);
        u64 bit = 1ull << (code & SLOT);
        number += (code >> SLOT_BITS) - count_bits(taken & (bit - 1)) * READ(job.steps, step * STEP + SKIP);
        taken |= bit;
    }
    while (step < end) {
        int count = READ(job.steps, step * STEP + COUNT), twists = READ(job.steps, step * STEP + TWISTS);
        u64 vacant = READ(job.steps, step * STEP + FAMILY) & ~taken, slots = 0;
        for (int piece = step; piece < step + count; piece++) slots |= 1ull << (code_after(job, node, action, piece, inverted) & SLOT);
        taken |= slots;
        i64 twisting = 0, digit = 0, scale = READ(job.steps, (step + count - 1) * STEP + POWER) * twists;
        for (int piece = step; twists > 1 && piece < step + count; piece++) {
            i64 code = code_after(job, node, action, piece, inverted);
            twisting += (code >> SLOT_BITS) * READ(job.steps, (step + count_bits(slots & ((1ull << (code & SLOT)) - 1))) * STEP + POWER);
        }
        for (int place = 1; place <= count; place++, slots &= slots - 1)
            digit += READ(job.binomials, count_bits(vacant & ((slots & (0 - slots)) - 1)) * 64 + place);
        number += (digit * scale + twisting) * READ(job.steps, step * STEP + WEIGHT);
        step += count;
    }
    return READ(job.meanings, READ(job.meaning_starts, lookup * job.branching + move) + READ(job.tables, number)) & 255;
}

DEVICE bool solves(const Job& job, Node node, int action) {
    for (int word = 0; word < job.fit_words; word++) {
        i64 alternatives = -1;
        for (int point = 0; alternatives && point < job.size; point++)
            alternatives &= READ(job.fits, (word * job.size + point) * job.size + place_after(job, node, action, point));
        if (alternatives) return true;
    }
    return false;
}

#include "gaps.cu"

DEVICE int expand(const Job& job, Node parent, i64 header) {
    int state = header >> 32, left = moves_left(header) - 1, generated = 0;
    for (int move = 0; move < job.branching; move++) {
        int next_state = READ(job.automaton, i64(state) * job.branching + move), action = READ(job.contexts, state) + move;
        if (next_state < 0) continue;
        generated++;
        i64 own = parent[GAPS] + gained_gaps(job, parent, move);
        if (int(own) > left) continue;
        bool passes = false;
        for (int view = 0; view < job.views; view++) {
            if (u64(own) >> (VIEWS_SHIFT + view) & 1) continue;
            int lookup = READ(job.first_lookups, view), end = READ(job.first_lookups, view + 1);
            while (lookup < end && look_up(job, parent, action, move, lookup) <= left) lookup++;
            passes |= lookup == end;
            own |= u64(lookup < end) << (VIEWS_SHIFT + view);
        }
        if (!passes || (!left && !solves(job, parent, action))) continue;
        Node child = push_child(job, parent, header, move, next_state, job.words);
        child[GAPS] = own;
        for (int word = PLACEMENT; word < job.words; word++) {
            bool of_inverse = 8 * word >= job.inverse;
            u64 bytes = 0;
            for (int at = 0; at < 8; at++) {
                int point = 8 * word + at - (of_inverse ? job.inverse : 8 * PLACEMENT);
                int value = point >= job.size ? byte_of(parent, 8 * word + at)
                            : of_inverse      ? point_after(job, parent, action, point)
                                              : place_after(job, parent, action, point);
                bytes |= u64(value) << 8 * at;
            }
            child[word] = bytes;
        }
    }
    return generated;
}
