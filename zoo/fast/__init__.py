"""The `fast` runtime: layers become a few fused stages, which run in int8 in one Numba kernel.

lowering  Keras layers -> stages, in float and exactly
widening  a stage's convolution -> a wider, strided one that fills the vector lanes
planning  stages -> int8 weights and tables of addresses
kernel    runs a plan, with the instructions in `simd`
team      lets several cores work on one image
"""
