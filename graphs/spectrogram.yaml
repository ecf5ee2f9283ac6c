# A spectrogram: time runs to the right and frequency upward, in decibels below a full-scale tone.
params: {sound: data/sweep.wav, size: 512, hop: 64, colormap: viridis}
stars:
  audio:  {type: ReadAudio, path: $sound}
  mono:   {type: Reduce, in: [all, 1], op: mean}
  frames: {type: Window, in: $hop, out: $size, origin: $size / 2}
  hann:   {type: Taper, out: $size, window: hann}
  taper:  {type: Multiply}
  fft:    {type: FFT, in: $size}
  half:   {type: Crop, in: $size, out: $size / 2}
  scale:  {type: Gain, gain: 4 / $size}
  level:  {type: Decibel}
  upward: {type: Flip, in: $size / 2, axis: col}
  stand:  {type: Transpose, in: $size / 2}
  save:   {type: WriteImage, path: spectrogram.png, range: [-90, 0], colormap: $colormap}
arcs:
  - audio -> mono -> frames -> taper -> fft -> half -> scale -> level -> upward -> stand -> save
  - hann -> taper
