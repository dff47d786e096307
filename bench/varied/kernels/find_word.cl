// Counts where a word occurs in a text: bytes, an early return and a rare global atomic.
kernel void find_word(global const char *text, constant char *word, global int *count, int size,
                      int length) {
    int start = get_global_id(0);
    if (start + length > size)
        return;
    for (int i = 0; i < length; i++)
        if (text[start + i] != word[i])
            return;
    atomic_inc(count);
}
