name: fwi-layers
description: Inverts the layers of a model independently, each from its own simulated data, as FPGA clusters do
# Both galaxies take blocks one layer high, so they fire once per layer along the rows. Each layer is treated as if it
# lay alone under the antennas: this measures throughput, and cannot invert real recordings.
time: frame
params:
  model: temple.npy
  layers: 4            # divides the model's rows
  outer: 8             # passes; 1 is linear inversion
  inner: 50            # steps in each pass
  penalty: 2           # the strength of the regularisation
  cell: 5              # the side of a cell, m
  c0: 2000             # the background speed, m/s
  sources: 7
  receivers: 7
  frequencies: 6
  fmin: 10             # Hz
  fmax: 40
  spread: 512          # the length of the line of antennas, m
  height: 5            # its distance above the model, m
stars:
  model: {type: ReadArray, path: $model}
  record:
    type: parts/record.yaml
    survey: &survey
            {cell: $cell, c0: $c0, sources: $sources, receivers: $receivers, frequencies: $frequencies,
             fmin: $fmin, fmax: $fmax, spread: $spread, height: $height}
    rows: rows(model) / $layers
    cols: cols(model)
  solve:
    type: parts/solve.yaml
    survey: *survey
    sources: $sources
    receivers: $receivers
    frequencies: $frequencies
    cols: cols(model)
    outer: $outer
    inner: $inner
    penalty: $penalty
    rows: rows(model) / $layers
  compare: {type: parts/compare.yaml, picture: layers.png}
  chi:     {type: WriteArray, path: chi.npy}
  misfit:  {type: WriteArray, path: misfit.npy}
arcs:
  - model -> record -> solve
  - model -> compare.truth
  - solve.chi -> compare.found
  - solve.chi -> chi
  - solve.misfit -> misfit
