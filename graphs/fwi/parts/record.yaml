description: The forward problem, from a model [rows, cols] to its data [sources, receivers, frequencies]
time: frame
params:
  survey: {}
  rows: 32
  cols: 64
  born: false
inputs: {in: [p.chi, scatter.chi]}
outputs: {out: scatter.out}
stars:
  p0:      {type: FwiIncident, survey: $survey, rows: $rows, cols: $cols, antennas: sources}
  q0:      {type: FwiIncident, survey: $survey, rows: $rows, cols: $cols, antennas: receivers}
  p:       {type: FwiFields, survey: $survey, rows: $rows, cols: $cols, antennas: sources, born: $born}
  scatter: {type: FwiForward, survey: $survey, block: [$rows, $cols]}
arcs:
  - p0 -> p.incident
  - p0 -> p.guess
  - p -> scatter.p
  - q0 -> scatter.q
