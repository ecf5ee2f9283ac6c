description: The inversion, from data [sources, receivers, frequencies] to a model [rows, cols] and each step's misfit
# One frame is one step. Repeat slows a block down to the rate of passes or of steps, and Crop speeds it up again, so
# the whole inversion is one iteration.
time: frame
params:
  survey: {}
  sources: 7           # these three are the survey's
  receivers: 7
  frequencies: 6
  rows: 32
  cols: 64
  outer: 8
  inner: 50
  penalty: 2
  slabs: 1
inputs: {in: [power.x, pass_data.in]}
outputs: {chi: result.out, misfit: history.out}
stars:
  # Once.
  power:    {type: Expr, expr: real(x)^2 + imag(x)^2}
  energy:   {type: Reduce, in: [$sources, $receivers], op: sum}
  weight:   {type: Expr, expr: "where(x == 0, 0, 1 / ($frequencies * x))"}
  incident: {type: FwiIncident, survey: $survey, rows: $rows, cols: $cols, antennas: both}
  q0:       {type: FwiPick, survey: $survey, antennas: receivers}

  # Each pass: the fields of the model so far, and what it leaves unexplained.
  pass_data:     {type: Repeat, out: [1, 1, 1, $outer]}
  pass_weight:   {type: Repeat, out: [1, 1, 1, $outer]}
  pass_incident: {type: Repeat, out: [1, 1, 1, $outer]}
  pass_q0:       {type: Repeat, out: [1, 1, 1, $outer]}
  pass_chi:      {type: Fork}
  fields:    {type: FwiFields, survey: $survey, rows: $rows, cols: $cols, antennas: both, tolerance: 1e-3}
  p:         {type: FwiPick, survey: $survey, antennas: sources}
  q:         {type: FwiPick, survey: $survey, antennas: receivers}
  predicted: {type: scatter.yaml, survey: $survey, sources: $sources, receivers: $receivers,
              rows: $rows, cols: $cols, slabs: $slabs}
  fresh:     {type: Subtract}
  light:     {type: FwiLight, survey: $survey, block: [$rows, $cols]}

  # Each step.
  step_weight: {type: Repeat, out: [1, 1, 1, $inner]}
  step_fresh:  {type: Repeat, out: [1, 1, 1, $inner]}
  step_light:  {type: Repeat, out: [1, 1, 1, $inner]}
  step_p:      {type: Repeat, out: [1, 1, 1, $inner]}
  step_q:      {type: Repeat, out: [1, 1, 1, $inner]}
  step_chi:    {type: Fork}
  weigh:   {type: FwiMisfit, survey: $survey, inner: $inner}
  monitor: {type: Monitor, label: misfit}
  cost:    {type: gather.yaml, survey: $survey, sources: $sources, receivers: $receivers,
            rows: $rows, cols: $cols, slabs: $slabs}
  search:  {type: FwiDirection, rows: $rows, cols: $cols, inner: $inner, penalty: $penalty}
  change:  {type: scatter.yaml, survey: $survey, sources: $sources, receivers: $receivers,
            rows: $rows, cols: $cols, slabs: $slabs}
  step:    {type: FwiStep, survey: $survey, rows: $rows, cols: $cols}

  pass_end: {type: Crop, in: [1, 1, 1, $inner], out: [1, 1], offset: [0, 0, 0, $inner - 1]}
  result:   {type: Crop, in: [1, 1, 1, $outer], out: [1, 1], offset: [0, 0, 0, $outer - 1]}
  history:  {type: Reshape, in: [1, 1, 1, $outer * $inner], out: [1, $outer * $inner]}
arcs:
  - power -> energy -> weight -> pass_weight -> light.weight
  - incident -> pass_incident -> fields.incident
  - incident -> q0 -> pass_q0 -> predicted.q

  - pass_chi -> fields.chi
  - pass_chi -> predicted.chi
  - fields -> p -> predicted.p
  - fields -> q -> light.q
  - p -> light.p
  - pass_data -> fresh.a
  - predicted -> fresh.b

  - pass_weight -> step_weight -> weigh.weight
  - fresh -> step_fresh -> weigh.fresh
  - light -> step_light -> search.light
  - p -> step_p -> cost.p
  - q -> step_q -> cost.q
  - step_p -> change.p
  - step_q -> change.q
  - weigh.weighted -> cost.residual
  - weigh.misfit -> monitor -> search.misfit
  - cost -> search.cost
  - step_chi -> search.chi
  - search.direction -> change.chi
  - search.direction -> step.direction
  - search.slope -> step.slope
  - search.curvature -> step.curvature
  - change -> step.change
  - step_chi -> step.chi
  - step_weight -> step.weight
  - weigh.residual -> step.residual

  # The loop over steps.
  - {from: step.next_chi, to: step_chi, delay: 1}
  - {from: step.next_residual, to: weigh.last, delay: 1}
  - {from: search.state, to: search.last, delay: 1}
  # The loop over passes.
  - step.next_chi -> pass_end -> result
  - {from: pass_end, to: pass_chi, delay: 1}
  - {from: fields, to: fields.guess, delay: 1}

  - weigh.misfit -> history
