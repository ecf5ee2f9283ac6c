# Converts sound from 44.1 kHz to 48 kHz: 160 samples for every 147. The output file's rate follows by itself.
params: {sound: data/sweep.wav, in: 147, out: 160}
stars:
  audio:   {type: ReadAudio, path: $sound}
  convert: {type: Resample, in: $in, out: $out}
  save:    {type: WriteAudio, path: resampled.wav}
arcs:
  - audio -> convert -> save
