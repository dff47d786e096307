// A binary search for each key: a chain of gathers, each waiting for the last.
kernel void lower_bound(global const int *sorted, global const int *keys, global int *places,
                        int n) {
    size_t id = get_global_id(0);
    int key = keys[id], low = 0, high = n;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[id] = low;
}
