// Throws darts at a quarter circle with a 64-bit generator, and counts the hits.
kernel void pi_xorshift(global uint *hits, int throws) {
    ulong state = (get_global_id(0) + 1) * 0x9e3779b97f4a7c15ul;
    uint inside = 0;
    for (int i = 0; i < throws; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        ulong x = state >> 33, y = state & 0x7fffffff;
        if (x * x + y * y < 1ul << 62)
            inside++;
    }
    hits[get_global_id(0)] = inside;
}
