description: K(p, q) chi, with one firing for each slab of the model, and their data added up
time: frame
params:
  survey: {}
  sources: 7
  receivers: 7
  rows: 32
  cols: 64
  slabs: 1
inputs: {chi: slab.chi, p: slab.p, q: slab.q}
outputs: {out: fold.out}
stars:
  slab:   {type: FwiForward, survey: $survey, block: [$rows / $slabs, $cols]}
  unfold: {type: Reshape, in: [$sources, $receivers], out: [1, $sources * $receivers]}
  sum:    {type: Reduce, in: [$slabs, 1], op: sum}
  fold:   {type: Reshape, in: [1, $sources * $receivers], out: [$sources, $receivers]}
arcs:
  - slab -> unfold -> sum -> fold
