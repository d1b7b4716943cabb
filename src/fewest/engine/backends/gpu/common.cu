// What every GPU program starts from. device.py writes `struct Job` above it.
//
// The same text compiles as host C++, where one thread does all the work.

// Fewer blocks on a processor leave each thread more registers: 64 for four, 80 for three, and 128 for two.
#ifndef RESIDENT_BLOCKS
#define RESIDENT_BLOCKS 4
#endif

#ifdef __CUDACC__
#define DEVICE __device__ __forceinline__
#define KERNEL(name) extern "C" __global__ void __launch_bounds__(256, RESIDENT_BLOCKS) name(const Job job)
#define FOR_EACH(i, count) for (i64 i = blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += gridDim.x * blockDim.x)
#define READ(array, index) __ldg((array) + (index))
DEVICE i64 add_to(i64* counter, i64 amount) { return atomicAdd((u64*)counter, (u64)amount); }
DEVICE int count_bits(u64 word) { return __popcll(word); }
DEVICE int lowest_bit(u32 word) { return __ffs(word) - 1; }
DEVICE int lowest_bit(u64 word) { return __ffsll(word) - 1; }
DEVICE u64 high_product(u64 first, u64 second) { return __umul64hi(first, second); }
DEVICE void set_bits(i64* word, u64 bits) { atomicOr((u64*)word, bits); }
DEVICE u32 pick_bytes(u32 low, u32 high, u32 nibbles) { return __byte_perm(low, high, nibbles); }
#else
#define DEVICE static inline
#define KERNEL(name) extern "C" void name(const Job& job)
#define FOR_EACH(i, count) for (i64 i = 0; i < (count); i++)
#define READ(array, index) (array)[index]
DEVICE i64 add_to(i64* counter, i64 amount) { return (*counter += amount) - amount; }
DEVICE int count_bits(u64 word) { return __builtin_popcountll(word); }
DEVICE int lowest_bit(u32 word) { return __builtin_ctz(word); }
DEVICE int lowest_bit(u64 word) { return __builtin_ctzll(word); }
DEVICE u64 high_product(u64 first, u64 second) { return (unsigned __int128)first * second >> 64; }
DEVICE void set_bits(i64* word, u64 bits) { *word |= bits; }
DEVICE u32 pick_bytes(u32 low, u32 high, u32 nibbles) {
    u32 picked = 0;
    for (int place = 0; place < 4; place++)
        picked |= u32((u64(high) << 32 | low) >> 8 * (nibbles >> 4 * place & 7) & 255) << 8 * place;
    return picked;
}
#endif
