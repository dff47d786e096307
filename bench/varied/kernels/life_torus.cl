// A generation of the game of life on a torus: bytes, remainders, and groups of 25x7.
kernel void life_torus(global const uchar *cells, global uchar *next, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            alive += cells[(y + dy + height) % height * width + (x + dx + width) % width];
    next[y * width + x] = alive == 3 || (alive == 4 && cells[y * width + x]);
}
