description: The mean power of each block, in decibels
params: {block: [all, all, all]}
inputs: {in: square.x}
outputs: {out: level.out}
stars:
  square: {type: Expr, expr: abs(x)^2}
  mean:   {type: Reduce, in: $block, op: mean}
  level:  {type: Expr, expr: 10 * log10(p)}
arcs:
  - square -> mean -> level
