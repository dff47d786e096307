//! The headers under their switches, under the host's own compilers, and under libcu++.

use crate::toolkit::{Folder, fail, source, succeed};

const SMALL_HEADERS: &str = "
    #include <cooperative_groups/reduce.h>
    #include <cuComplex.h>
    #include <cuda_fp4.h>
    #include <cuda_pipeline_primitives.h>
    #include <math_constants.h>
    #include <nvToolsExtCuda.h>
    #include <nvToolsExtCudaRt.h>
";

#[test]
fn host_compilers_read_the_headers() {
    let c = format!(
        "{SMALL_HEADERS}
        int pop(__half_raw raw) {{
          nvtxEventAttributes_t event = {{NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE}};
          nvtxDomainRangePushEx(nvtxDomainCreateA(\"mine\"), &event);
          return raw.x + event.size + nvtxRangePop();
        }}"
    );
    let cxx = format!(
        "{SMALL_HEADERS}
        #include <cstdio>
        extern \"C\" int pop(__half_raw);
        int main() {{
          half sum = half(1.5f) + half(__nv_fp8_e4m3(7.1f));
          printf(\"%g %d\", float(sum), pop(__ushort_as_half(100)));
        }}"
    );
    let folder = Folder::with(&[("a.c", &c), ("b.cpp", &cxx)]);
    succeed(&mut folder.nvcc("-std=c++11 -Xcompiler -Wall,-Werror a.c b.cpp -o both"));
    assert_eq!(folder.run("both"), "8.5 146");
}

#[test]
fn a_program_may_define_what_it_turns_off() {
    let program = "
        #define CUDA_NO_HALF
        #define __CUDA_NO_HALF_CONVERSIONS__
        #define __CUDA_NO_HALF_OPERATORS__
        #define __CUDA_NO_HALF2_OPERATORS__
        #define __CUDA_NO_BFLOAT16_CONVERSIONS__
        #define __CUDA_NO_BFLOAT16_OPERATORS__
        #define __CUDA_NO_BFLOAT162_OPERATORS__
        #include <cuda_fp4.h>
        struct half {};
        template <class T> constexpr bool is_storage =
            !std::is_constructible_v<T, float> && !std::is_constructible_v<float, T>;
        static_assert(is_storage<__half> && is_storage<nv_bfloat16>);
        #define OWN(T) __device__ T operator+(const T &a, const T &) { return a; }
        OWN(__half) OWN(__half2) OWN(nv_bfloat16) OWN(nv_bfloat162)
        __global__ void k(__half *p) { p[0] = p[1] + hexp(__half(__nv_fp8_e5m2(p[2]))); }";
    succeed(&mut Folder::with(&[("a.cu", program)]).nvcc("-c a.cu"));
}

/// The loop lacks a second barrier, which programs get away with on a GPU. Here they do unless the
/// loop may wait, since all warps then end a trip before any starts the next.
#[test]
fn streaming_loads_do_not_make_a_loop_wait() {
    let program = r#"
        __managed__ int data[4][64];
        __global__ void center(int rows) {
          __shared__ int sums[2];
          for (int row = 0; row < 4; row++) {
            int left = rows - row;
            if (left <= 0) return;
            int *own = &data[row][threadIdx.x];
            sums[threadIdx.x / 32] = __reduce_add_sync(~0u, __ldcs(own));
            __syncthreads();
            for (int i = threadIdx.x; i < 16 * rows; i += 64) *own = __ldlu(own) - sums[0] - sums[1];
          }
        }
        int main() {
          for (int i = 0; i < 256; i++) data[i / 64][i % 64] = i / 64 + 1;
          center<<<1, 64>>>(4);
          cudaDeviceSynchronize();
          for (auto &row : data) printf("%d %d ", row[0], row[63]);
        }"#;
    let folder = Folder::with(&[("a.cu", program)]);
    succeed(&mut folder.nvcc("-arch=sm_80 -include stdio.h a.cu"));
    assert_eq!(folder.run("a.out"), "-63 -63 -126 -126 -189 -189 -252 -252 ");
}

#[test]
fn absent_device_functions_are_named() {
    let program = "
        #include <cooperative_groups.h>
        __global__ void k() {
          cooperative_groups::this_cluster();
          cudaGridDependencySynchronize();
        }";
    let message = fail(&mut Folder::with(&[("a.cu", program)]).nvcc("-c a.cu"));
    for what in ["clusters", "dependent launches"] {
        assert!(message.contains(&format!("Heddle does not support {what}")), "{message}");
    }
}

/// libcu++ has barriers and copies of its own below capability 8.0, and uses PTX's from there on.
#[test]
fn libcudacxx_works_unmodified() {
    for architecture in ["sm_70", "sm_80"] {
        let folder = Folder::with(&[]);
        succeed(folder.nvcc("-o cases -arch").arg(architecture).arg(source("libcudacxx.cu")));
        assert_eq!(folder.run("cases").lines().count(), 5);
    }
}
