description: A binarised layer with 2 x 2 max pooling, which gives the same signs before the threshold as after it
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
  pool:  {type: MaxPool, size: [2, 2], channels: $filters}
  signs: {type: Binarize, channels: $filters, model: $model, levels: t$(n).npy}
arcs:
  - sums -> pool -> signs
