"""Array types, SIMD lanes, and the caching of compiled kernels."""
