// One cube's children. kernel.py draws the node and gives the pruning rules; cosets.py explains the table.

enum { VALUES = 1, CUBES = 2, INVERSE = 5, BACK = 18, EVERY_MOVE = (1 << BACK) - 1, AXIS_MOVES = 07007, ROW = 32 };
enum { SLICE_ORDER = 1, LAYERS = 2, OTHER_FLIPS = 3 };
const u32 ONES = 0x01010101;

struct Edges { u32 word[3]; };
struct Cube { Edges edges; u64 corners; };
struct alignas(16) Pair { u64 low, high; };  // One load, where the threads' scattered reads are the cost.

DEVICE Edges edges_of(u64 low, u64 high) { return {{u32(low), u32(low >> 32), u32(high)}}; }
DEVICE Pair pair_at(const i64* words, int at) { return *(const Pair*)(words + at); }
DEVICE Edges edges_of(Pair pair) { return edges_of(pair.low, pair.high); }
DEVICE Edges edges_at(const i64* words, int at) { return edges_of(pair_at(words, at)); }
DEVICE Cube cube_at(Node node, int at) { return {edges_of(node[at], node[at + 1]), u64(node[at + 2])}; }

// The low three bits of four bytes, as nibbles.
DEVICE u32 nibbles_of(u32 bytes) {
    bytes &= 7 * ONES;
    return pick_bytes(bytes | bytes >> 4, 0, 0x4420);
}

// A bit for each of four bytes that has this bit.
DEVICE u32 lanes_with(u32 bytes, int bit) { return (bytes >> bit & ONES) * 0x01020408 >> 24; }

DEVICE u32 lanes_with(const Edges& edges, int bit) {
    return lanes_with(edges.word[0], bit) | lanes_with(edges.word[1], bit) << 4 | lanes_with(edges.word[2], bit) << 8;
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

DEVICE u64 times(u64 first, u64 second) {
    u64 product = 0;
#pragma unroll
    for (int shift = 0; shift < 64; shift += 32) {
        u32 bytes = second >> shift, sum = pick_bytes(first, first >> 32, nibbles_of(bytes)) + (bytes & 48 * ONES);
        product |= u64(sum - ((sum + 80 * ONES) >> 7 & ONES) * 48) << shift;  // Twists modulo 3.
    }
    return product;
}

DEVICE Cube turned(const Job& job, const Cube& cube, int move, int lookup) {
    int at = (move * 6 + lookup) * 6;
    Pair middle = pair_at(job.turns, at + 2), last = pair_at(job.turns, at + 4);
    return {times(times(edges_at(job.turns, at), cube.edges), edges_of(middle.high, last.low)),
            times(times(middle.low, cube.corners), last.high)};
}

DEVICE int value_of(const Job& job, const Cube& cube) {
    u64 twists = cube.corners >> 4 & 0x03030303030303, pairs = (twists + 3 * (twists >> 8)) & 0x00FF00FF00FF00FF;
    int layers = lanes_with(u32(cube.corners), 2) | lanes_with(u32(cube.corners >> 32), 2) << 4;
    int twist_rank = pairs * (729 | 81 << 16 | 9ull << 32 | 1ull << 48) >> 48;
    int found = READ(job.corner_class, READ(job.mask_rank, layers) * 2187 + twist_rank), by = 4 * (found & 15);
    Edges edges = times(times(edges_at(job.symmetries, by), cube.edges), edges_at(job.symmetries, by + 2));
    int slice = READ(job.mask_rank, lanes_with(edges, 3));
    edges = times(edges, edges_at(job.slice_first, 2 * slice));
    int flips = lanes_with(edges, 4), order = READ(job.order_rank, (edges.word[0] & 3 * ONES) * 0x01041040 >> 24);
    int outer = job.outer == OTHER_FLIPS ? flips >> 4
              : job.outer == LAYERS      ? READ(job.mask_rank, lanes_with(edges, 2) >> 4)
              : job.outer == SLICE_ORDER ? order : 0;
    i64 row = (found >> 4) * job.class_rows + slice * int(job.outer_size) + outer;
    i64 entry = row * job.inner_size + (job.outer == OTHER_FLIPS ? order : flips & 15);
    int bits = READ(job.table, entry >> 3) >> (entry & 7), code = (bits & 1) * 2 + (bits >> 8 & 1);
    return code == 3 ? READ(job.minima, row >> job.shift) : job.base + 3 - code;
}

DEVICE u32 banned_by(u32 values, int left) {
    u32 banned = 0;
    for (int axis = 0; axis < 3; axis++) banned |= int(values >> 8 * axis & 255) >= left ? AXIS_MOVES << 3 * axis : 0;
    return banned;
}

DEVICE bool is_solved(const Cube& cube) {
    return cube.edges.word[0] == 0x03020100 && cube.edges.word[1] == 0x07060504 && cube.edges.word[2] == 0x0B0A0908
        && cube.corners == 0x0706050403020100;
}

DEVICE void store(const Cube& cube, Node node, int at) {
    node[at] = u64(cube.edges.word[1]) << 32 | cube.edges.word[0];
    node[at + 1] = cube.edges.word[2];
    node[at + 2] = cube.corners;
}

DEVICE int expand(const Job& job, Node parent, i64 header) {
    const u64 values = parent[VALUES], sums = values * 0x010101;
    const int left = moves_left(header), states = header >> 32;
    u32 possible = left > 1 ? EVERY_MOVE : ~job.unfinished;
    u32 front = READ(job.allowed, states & 255) & ~banned_by(values >> 24, left);
    u32 back = READ(job.allowed, states >> 8) & ~banned_by(values, left);
    int side = (count_bits(back) << 8) - int(sums >> 40 & 255) < (count_bits(front) << 8) - int(sums >> 16 & 255);
    if (job.must_go_on & (1 << (states & 255) | 1 << (states >> 8))) side = job.must_go_on >> (states >> 8) & 1, possible = EVERY_MOVE;
    int highest = 0;
    for (int axis = 0; axis < 3; axis++) {
        int ranked = (values >> (24 * side + 8 * axis) & 255) << 2 | axis;
        highest = ranked > highest ? ranked : highest;
    }
    const int orders = ((side * 3 + (highest & 3)) * 2 + (highest >> 2 >= left)) * BACK;

    // One look-up each time round, whichever child it is for, keeps the threads of a warp in step.
    u32 open = (side ? back : front) & possible, lookups = 0;
    int generated = 0, turn = 0;
    u64 known = 0;
    while (open || lookups) {
        if (!lookups) {
            turn = lowest_bit(open), open &= open - 1, known = values, generated++;
            lookups = READ(job.orders, orders + turn) | 1 << 20;  // The top bit marks the end.
        }
        int move = side * BACK + turn, lookup = lookups & 15;
        int value = value_of(job, turned(job, cube_at(parent, lookup < 3 ? CUBES : INVERSE), move, lookup));
        known = (known & ~(255ull << 8 * lookup)) | u64(value) << 8 * lookup;
        if (value > left) open &= value > left + 1 ? 0 : ~READ(job.siblings, move);
        lookups = value < left ? lookups >> 4 : 0;
        if (lookups != 1) continue;
        lookups = 0;
        Cube after = turned(job, cube_at(parent, CUBES), move, 0);
        u64 equal = (left - 1) * 0x010101;
        if (left > 1 ? (known & 0xFFFFFF) == equal || known >> 24 == equal : !is_solved(after)) continue;
        int state = READ(job.automaton, (states >> 8 * side & 255) * ROW + turn);
        Node child = push_child(job, parent, header, move, (states & ~(255 << 8 * side)) | state << 8 * side, job.words);
        child[VALUES] = known;
        store(after, child, CUBES);
        store(turned(job, cube_at(parent, INVERSE), move, 3), child, INVERSE);
    }
    return generated;
}
