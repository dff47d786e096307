// The median of each 3x3 window of a padded image: a private array of 16-bit values, half sorted.
kernel void median_filter(global const ushort *padded, global ushort *out, int width) {
    int x = get_global_id(0), y = get_global_id(1);
    ushort window[9];
    for (int i = 0; i < 9; i++)
        window[i] = padded[(y + i / 3) * (width + 2) + x + i % 3];
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++)
            if (window[j] < window[i]) {
                ushort least = window[j];
                window[j] = window[i];
                window[i] = least;
            }
    out[y * width + x] = window[4];
}
