description: The last layer, dense, from packed signs to a score for each class
params: {model: random, n: 8, channels: 512, filters: 10}
inputs: {in: sums.in}
outputs: {out: sums.out}
stars:
  sums: {type: BinaryConvolve, channels: $channels, filters: $filters, model: $model, weights: w$(n).npy}
