# An echo canceller. An LMS filter learns the room's echo, sample by sample; what it fails to predict fades away.
params:
  sound: data/sweep.wav
  room: [0, 0.6, 0, -0.3, 0.2, 0, 0.1]
stars:
  audio:    {type: ReadAudio, path: $sound}
  echo:     {type: FIR, taps: $room, origin: 0}
  cancel:   {type: lib/nlms.yaml, taps: 8, step: 0.5}
  heard:    {type: WriteAudio, path: echo.wav}
  residual: {type: WriteAudio, path: residual.wav}
arcs:
  - audio -> echo -> heard
  - audio -> cancel.x
  - echo -> cancel.wanted
  - cancel.error -> residual
