description: Prints the model error, and pictures the truth, the result and their difference from top to bottom
time: frame
params:
  picture: compare.png
  zoom: 6
inputs:
  truth: [gap.b, truth_squared.x, pair.a]
  found: [gap.a, pair.b]
stars:
  gap:           {type: Subtract}
  gap_squared:   {type: Expr, expr: x^2}
  truth_squared: {type: Expr, expr: x^2}
  gap_sum:       {type: Reduce, op: sum}
  truth_sum:     {type: Reduce, op: sum}
  error:         {type: Expr, expr: sqrt(gap / truth)}
  show:          {type: Print, label: model error}

  miss:   {type: Expr, expr: abs(x)}
  pair:   {type: Concat, a: all, b: all, axis: row}
  triple: {type: Concat, a: all, b: all, axis: row}
  zoom:   {type: Repeat, out: [$zoom, $zoom]}
  save:   {type: WriteImage, path: $picture, range: auto, colormap: viridis}
arcs:
  - gap -> gap_squared -> gap_sum -> error.gap
  - truth_squared -> truth_sum -> error.truth
  - error -> show
  - pair -> triple.a
  - gap -> miss -> triple.b
  - triple -> zoom -> save
