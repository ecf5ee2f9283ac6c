name: fwi-invert
description: Recovers a model of the ground from recordings by full waveform inversion
time: frame
params:
  data: temple-data.npy  # complex, (sources, receivers, frequencies)
  rows: 32
  cols: 64
  outer: 8             # passes; 1 is linear inversion
  inner: 50            # steps in each pass
  penalty: 2           # the strength of the regularisation
  slabs: 1             # horizontal parts for the products; divides rows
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
  data: {type: ReadArray, path: $data, dtype: complex64, shape: [$sources, $receivers, $frequencies]}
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
    slabs: $slabs
  chi:     {type: WriteArray, path: chi.npy}
  picture: {type: WriteImage, path: chi.png, range: auto, colormap: viridis}
  misfit:  {type: WriteArray, path: misfit.npy}
arcs:
  - data -> solve
  - solve.chi -> chi
  - solve.chi -> picture
  - solve.misfit -> misfit
