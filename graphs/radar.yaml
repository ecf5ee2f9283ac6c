# An FMCW radar's range-Doppler map, and the targets that CFAR finds in it. A row is one chirp's beat signal: a target's
# range is a frequency along it, and its speed a frequency down the columns. All three targets are weaker than the noise.
params: {chirps: 128, samples: 256}
time: frame
stars:
  targets:
    type: Generate
    out: [$chirps, $samples]
    expr: >-
      0.5 * exp(2 * pi * j * (40 * col / $samples + 20 * row / $chirps))
      + 0.2 * exp(2 * pi * j * (120 * col / $samples - 35 * row / $chirps))
      + 0.1 * exp(2 * pi * j * 200 * col / $samples)
  noise:   {type: Noise, out: [$chirps, $samples], dtype: complex64}
  hann:    {type: Taper, out: [$chirps, $samples], window: hann}
  beat:    {type: Expr, expr: (echo + noise) * taper}
  range:   {type: FFT, in: [1, $samples]}
  doppler: {type: FFT, in: [$chirps, 1]}
  centre:  {type: FFTShift, in: [$chirps, 1]}
  level:   {type: Decibel}
  map:     {type: WriteImage, path: range-doppler.png, range: [30, 70], colormap: viridis}
  power:   {type: Expr, expr: abs(z)^2}
  cfar:    {type: lib/cfar.yaml}
  hits:    {type: WriteImage, path: detections.png}
arcs:
  - targets -> beat.echo -> range -> doppler -> centre -> level -> map
  - noise -> beat.noise
  - hann -> beat.taper
  - centre -> power -> cfar -> hits
