description: K'(p, q) residual, with one firing for each slab of the model, and the same residual for all
time: frame
params:
  survey: {}
  sources: 7
  receivers: 7
  rows: 32
  cols: 64
  slabs: 1
inputs: {residual: unfold.in, p: slab.p, q: slab.q}
outputs: {out: slab.out}
stars:
  unfold: {type: Reshape, in: [$sources, $receivers], out: [1, $sources * $receivers]}
  share:  {type: Repeat, out: [$slabs, 1]}
  fold:   {type: Reshape, in: [1, $sources * $receivers], out: [$sources, $receivers]}
  slab:   {type: FwiCost, survey: $survey, block: [$rows / $slabs, $cols]}
arcs:
  - unfold -> share -> fold -> slab.residual
