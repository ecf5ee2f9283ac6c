name: fwi-showcase
description: Draws a buried temple, simulates its survey, inverts it, and pictures truth, result and difference
time: frame
params:
  rows: 32
  cols: 64
  outer: 8             # passes; 1 is linear inversion
  inner: 50            # steps in each pass
  penalty: 2           # the strength of the regularisation
  cell: 5              # the side of a cell, m
  c0: 2000             # the background speed, m/s
  sources: 20
  receivers: 20
  frequencies: 15
  fmin: 10             # Hz
  fmax: 75
  spread: 512          # the length of the line of antennas, m
  height: 5            # its distance above the model, m
stars:
  temple: {type: parts/draw-temple.yaml, rows: $rows, cols: $cols}
  # The survey is simulated on cells half as wide, so that the inversion is not handed its own approximations.
  finer: {type: Repeat, out: [2, 2]}
  record:
    type: parts/record.yaml
    survey: {cell: $cell / 2, c0: $c0, sources: $sources, receivers: $receivers, frequencies: $frequencies,
             fmin: $fmin, fmax: $fmax, spread: $spread, height: $height}
    rows: 2 * $rows
    cols: 2 * $cols
  solve:
    type: parts/solve.yaml
    survey: {cell: $cell, c0: $c0, sources: $sources, receivers: $receivers, frequencies: $frequencies,
             fmin: $fmin, fmax: $fmax, spread: $spread, height: $height}
    sources: $sources
    receivers: $receivers
    frequencies: $frequencies
    cols: $cols
    outer: $outer
    inner: $inner
    penalty: $penalty
    rows: $rows
  compare: {type: parts/compare.yaml, picture: showcase.png}
arcs:
  - temple -> finer -> record -> solve
  - temple -> compare.truth
  - solve.chi -> compare.found
