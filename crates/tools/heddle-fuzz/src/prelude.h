typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;
typedef signed char s8; typedef short s16; typedef int s32; typedef long s64;
typedef float f32; typedef double f64;
#ifdef __CUDACC__
#undef __global__
#define __global__ __attribute__((__global__))
#define global
#define local
#define private
#define DEVICE __device__
#define LOAD_IN_PTX(name, instruction) \
  DEVICE static u32 name(u8 *p) { u32 x; asm volatile(instruction " %0, [%1];" : "=r"(x) : "l"(p) : "memory"); return x; }
LOAD_IN_PTX(global_load_in_ptx, "ld.global.cg.u32") LOAD_IN_PTX(local_load_in_ptx, "ld.relaxed.cta.u32")
#else
#define DEVICE
#define FENCE(order) atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, order, memory_scope_device)
#endif
#ifdef __CUDACC__
extern "C" {
#endif
DEVICE f32 __heddle_scale_f32(f32, f32); DEVICE f64 __heddle_scale_f64(f64, f64);
#ifdef __CUDACC__
}
#endif
#define HELPERS(U, S, N) \
  DEVICE static U udiv_##U(U a, U b) { return b ? a / b : a; } \
  DEVICE static U urem_##U(U a, U b) { return b ? a % b : 0; } \
  DEVICE static U sdiv_##U(S a, S b) { return b == -1 ? -(U)a : b ? a / b : a; } \
  DEVICE static U srem_##U(S a, S b) { return b && b != -1 ? a % b : 0; } \
  DEVICE static U fshl_##U(U a, U b, U n) { return n % N ? (u64)a << n % N | b >> (N - n % N) : a; } \
  DEVICE static U fshr_##U(U a, U b, U n) { return n % N ? (u64)a << (N - n % N) | b >> n % N : b; } \
  DEVICE static U abs_##U(S a) { return a < 0 ? -(U)a : a; }
HELPERS(u8, s8, 8) HELPERS(u16, s16, 16) HELPERS(u32, s32, 32) HELPERS(u64, s64, 64)
