description: The product of two pictures, averaged over a square window
params: {size: 3, border: nearest}
inputs: {a: a.in, b: b.in}
outputs: {out: mean.out}
stars:
  a:       {type: Fork}
  b:       {type: Fork}
  product: {type: Multiply}
  mean:    {type: FIR, taps: {box: [$size, $size]}, border: $border}
arcs:
  - a -> product -> mean
  - b -> product
