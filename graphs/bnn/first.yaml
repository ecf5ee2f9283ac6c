description: The first layer, from the bytes of a 32 x 32 colour picture to packed signs
params: {model: random, filters: 64}
inputs: {in: centre.p}
outputs: {out: signs.out}
stars:
  centre: {type: Expr, expr: "min(p - 128 + (p >= 128), 127)", dtype: int8}
  pixels: {type: Reshape, in: [32, all, all], out: [32, 96]}  # a pixel's channels side by side
  sums:   {type: Convolve, size: [3, 3], channels: 3, filters: $filters, model: $model, weights: w0.npy}
  signs:  {type: Binarize, channels: $filters, model: $model, levels: t0.npy}
arcs:
  - centre -> pixels -> sums -> signs
