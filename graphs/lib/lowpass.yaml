description: A low-pass FIR filter whose input, taps and output all have the type `dtype`
params: {dtype: float32, cutoff: 0.25, size: 31}
inputs: {in: input.in}
outputs: {out: output.out}
stars:
  input:  {type: Cast, dtype: $dtype}
  filter: {type: FIR, taps: {lowpass: $cutoff, size: $size}, taps_dtype: $dtype}
  output: {type: Cast, dtype: $dtype}
arcs:
  - input -> filter -> output
