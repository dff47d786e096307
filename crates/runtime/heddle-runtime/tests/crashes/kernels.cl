kernel void poke(global char *p) { *p = 1; }

kernel void sweep(global char *p) {
    for (size_t i = 0;; i += 512) ((volatile global char *)p)[i] = 1;
}

kernel void copy(global char *to, global char *from, ulong size) { __builtin_memcpy(to, from, size); }

kernel void print(constant char *text) { printf("%.3s\n", text); }

// The last group crashes before it lets the others go on.
kernel void strand(global atomic_int *flag, global char *p) {
    if (get_group_id(0) == get_num_groups(0) - 1) {
        atomic_store(flag, *p + 1);
    }
    while (!atomic_load(flag));
}

ulong descend(ulong depth) { return depth ? descend(depth - 1) / 3 + depth : 0; }

kernel void recurse(global ulong *out, ulong depth) { *out = descend(depth); }

// The host call moves this recursion to a stack in private memory.
ulong descend_and_print(ulong depth) {
    printf("%.0d", 0);
    return depth ? descend_and_print(depth - 1) / 3 + depth : 0;
}

kernel void recurse_and_print(global ulong *out, ulong depth) { *out = descend_and_print(depth); }
