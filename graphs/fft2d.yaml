# Chen and Lee's example: the spectrum of a square, with the transform as a galaxy.
params: {size: 16, side: 8, points: 256}
stars:
  square: {type: Generate, out: [$size, $size], expr: row < $side and col < $side}
  fft:    {type: lib/row-column-fft.yaml, size: $size, points: $points}
  centre: {type: FFTShift, in: [$points, $points]}
  level:  {type: Decibel, min: -20}
  save:   {type: WriteImage, path: spectrum.png, range: auto}
arcs:
  - square -> fft -> centre -> level -> save
