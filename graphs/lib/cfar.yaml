description: >-
  A cell-averaging CFAR detector. It marks each cell whose power is `factor` times the mean of the ring between a
  `guard` square and an `outer` one.
params: {guard: 5, outer: 13, factor: 16}
inputs: {in: [outer.in, guard.in, detect.power]}
outputs: {out: detect.out}
stars:
  outer: {type: FIR, taps: {box: [$outer, $outer]}, border: wrap}
  guard: {type: FIR, taps: {box: [$guard, $guard]}, border: wrap}
  detect:
    type: Expr
    expr: power > $factor * ($outer^2 * outer - $guard^2 * guard) / ($outer^2 - $guard^2)
arcs:
  - outer -> detect.outer
  - guard -> detect.guard
