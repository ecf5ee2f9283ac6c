description: A normalised LMS filter, which learns to predict `wanted` from the latest `taps` samples of `x`
params: {taps: 8, step: 0.5}
inputs: {x: recent.in, wanted: error.a}
outputs: {error: error.out, weights: weights.out}
stars:
  recent:  {type: Window, out: $taps, origin: $taps - 1}  # oldest first, as the weights are
  square:  {type: Expr, expr: x * x}
  energy:  {type: Reduce, in: $taps, op: sum}
  terms:   {type: Multiply}
  guess:   {type: Reduce, in: $taps, op: sum}
  error:   {type: Subtract}
  nudge:   {type: Expr, expr: $step * e / (energy + 0.0001)}
  spread:  {type: Repeat, out: $taps}
  weights: {type: Expr, expr: w + nudge * x}
arcs:
  - recent -> terms -> guess -> error.b -> nudge.e -> spread -> weights.nudge
  - recent -> square -> energy -> nudge.energy
  - recent -> weights.x
  - {from: weights, to: weights.w, delay: $taps}
  - {from: weights, to: terms, delay: $taps}
