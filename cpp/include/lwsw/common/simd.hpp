#pragma once

/// Marks a hot loop: it is compiled once per instruction set, and the loader picks the best.
/// Only code inlined into the marked function benefits, so mark its helpers LWSW_INLINE.
/// Sanitizers start too late for the loader's choice, and so get the baseline alone.
#if defined(__x86_64__) && defined(__linux__) && !defined(LWSW_NO_DISPATCH)
#if defined(__clang__) || __GNUC__ < 12
#define LWSW_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define LWSW_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#endif
#else
#define LWSW_VECTORISED
#endif

#define LWSW_INLINE inline __attribute__((always_inline))
