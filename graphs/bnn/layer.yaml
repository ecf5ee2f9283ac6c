description: A binarised layer, from packed signs to packed signs; on a single pixel, with size 1, it is dense
params: {model: random, n: 1, channels: 64, filters: 64, size: 3}
inputs: {in: sums.in}
outputs: {out: signs.out}
stars:
  sums:
    type: BinaryConvolve
    size: [$size, $size]
    channels: $channels
    filters: $filters
    model: $model
    weights: w$(n).npy
  signs: {type: Binarize, channels: $filters, model: $model, levels: t$(n).npy}
arcs:
  - sums -> signs
