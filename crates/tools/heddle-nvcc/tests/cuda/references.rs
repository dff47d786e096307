//! Texture references among a program's own names, and across its files.

use crate::toolkit::{Folder, succeed};

#[test]
fn a_program_may_use_the_names_of_the_references() {
    let program = "
        __device__ int before(int texture) { return texture < 3; }
        texture<float> old;
        struct texture { int surface; };
        template <class T> struct surface { texture face; };
        __global__ void k(surface<int> *p) { p->face.surface = before(tex1Dfetch(old, 0)); }";
    succeed(&mut Folder::with(&[("a.cu", program)]).nvcc("-c a.cu"));
}

#[test]
fn a_device_link_shares_extern_references_and_parts_static_ones() {
    let both = "
        static texture<int> own;
        extern texture<unsigned char, 1, cudaReadModeNormalizedFloat> common;
        static __global__ void show() { printf(\"%d %g,\", tex1Dfetch(own, 0), tex1Dfetch(common, 0)); }
        static int *holding(int value) {
          int *memory;
          cudaMallocManaged(&memory, 4);
          return *memory = value, memory;
        }";
    let a = "#include \"both.h\"
        void bind() { cudaBindTexture(0, own, holding(1)); }
        void run() { show<<<1, 1>>>(); }";
    let b = "#include \"both.h\"
        texture<unsigned char, 1, cudaReadModeNormalizedFloat> common;
        void bind(), run();
        int main() {
          bind(), cudaBindTexture(0, own, holding(2)), cudaBindTexture(0, common, holding(51));
          run(), show<<<1, 1>>>();
          return cudaDeviceSynchronize();
        }";
    let folder = Folder::with(&[("both.h", both), ("a.cu", a), ("b.cu", b)]);
    succeed(&mut folder.nvcc("-rdc=true a.cu b.cu -o both"));
    assert_eq!(folder.run("both"), "1 0.2,2 0.2,");
}
