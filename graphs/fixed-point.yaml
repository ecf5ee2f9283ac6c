# One filter twice, bit-true in fixed point and in float64, and the error between the two.
#   mdsdf run graphs/fixed-point.yaml --set dtype=fixed1.7
params: {sound: data/sweep.wav, dtype: fixed1.11}
stars:
  audio: {type: ReadAudio, path: $sound}
  chip:  {type: lib/lowpass.yaml, dtype: $dtype}
  ideal: {type: lib/lowpass.yaml, dtype: float64}
  save:  {type: WriteAudio, path: filtered.wav}
  error: {type: Subtract}
  power: {type: lib/power.yaml, block: [all, cols(audio)]}
  show:  {type: Print, label: error in dB of full scale}
arcs:
  - audio -> chip -> save
  - chip -> error.a -> power -> show
  - audio -> ideal -> error.b
