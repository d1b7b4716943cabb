// What a move does to the count of gaps.py.

DEVICE int is_gap(int one, int other) { return one + 1 != other && other + 1 != one; }

DEVICE int gained_gaps(const Job& job, Node node, int move) {
    int flipped = READ(job.flips, move);
    if (!flipped) return 0;
    int stays = byte_of(node, job.inverse + flipped);
    return is_gap(byte_of(node, job.inverse), stays) - is_gap(byte_of(node, job.inverse + flipped - 1), stays);
}
