# Makes the other files in this folder, which the examples read by default.
#   mdsdf run graphs/data/make.yaml --out graphs/data
time: frame
stars:
  # A house and a ball on a chequered lawn, under the sun.
  sky:
    type: Generate
    out: [180, 250, 3]
    expr: >-
      where(hypot(row - 36, col - 205) < 18, 0.95 - 0.55 * (plane == 2),
      0.3 + 0.17 * plane + row / 120 * (0.25 - 0.09 * plane))
  lawn:
    type: Expr
    expr: >-
      where(row < 120, x, (0.2 + 0.2 * (plane == 1) - 0.08 * (plane == 2))
      * (1 + 0.45 * ((floor(600 / (row - 80)) + floor(3 * (col - 125) / (row - 80))) % 2)))
  house:
    type: Expr
    expr: >-
      where(row >= 80 and row < 135 and abs(col - 80) < 42,
      where(abs(abs(col - 80) - 24) < 9 and abs(row - 101) < 9 or abs(col - 80) < 8 and row > 103,
      0.12 + 0.04 * plane, 0.85 - 0.1 * plane),
      where(row < 80 and row > 42 + 0.75 * abs(col - 80), 0.2 + 0.35 * (plane == 0), x))
  scene:
    type: Expr
    expr: >-
      where(hypot(row - 140, col - 180) < 24,
      (0.35 + 0.55 * (plane == 0)) * (1.1 - hypot(row - 130, col - 189) / 45), x)
  save_scene: {type: WriteImage, path: scene.png}

  gray:        {type: Mix, matrix: [0.299, 0.587, 0.114]}
  chance:      {type: Noise, distribution: uniform}
  specks:      {type: Expr, expr: "where(u < 0.03, 0, where(u > 0.97, 1, x))"}
  save_specks: {type: WriteImage, path: specks.png}

  # Two cameras, the right one less exposed.
  left:       {type: Crop, out: [all, 150]}
  right:      {type: Crop, out: all, offset: 102}
  dim:        {type: Gain, gain: 0.75}
  save_left:  {type: WriteImage, path: left.png}
  save_right: {type: WriteImage, path: right.png}

  # Four small pictures for the network.
  part:          {type: Crop, out: [128, 32], offset: [40, 40]}
  quarters:      {type: Reshape, in: [128, 32, 3], out: [32, 32, 3, 4]}
  bytes:         {type: Expr, expr: 255 * x, dtype: uint8}
  save_pictures: {type: WriteArray, path: pictures.npy}

  # A texture whose left half drifts to the right, by 0.5 pixels a frame, and whose right half drifts up, by 0.25.
  x:          {type: Generate, out: [64, 96, 1, 3], expr: col - (col < 48) * 0.5 * frame}
  y:          {type: Generate, out: [64, 96, 1, 3], expr: row + (col >= 48) * 0.25 * frame}
  drift:      {type: Expr, expr: 0.5 + 0.2 * sin(0.4 * x + 0.1 * y) + 0.2 * sin(0.45 * y - 0.15 * x)}
  save_drift: {type: WriteImage, path: drift-%d.png}

  # Half a second at 44.1 kHz: a sweep up to 20 kHz, a warbling tone and some hiss.
  hiss: {type: Noise, out: 22050, distribution: normal}
  sweep:
    type: Expr
    expr: >-
      0.4 * sin(2 * pi * 20000 * (col / 44100)^2) + 0.01 * hiss
      + 0.2 * sin(2 * pi * 6000 * col / 44100 + 150 * sin(2 * pi * 8 * col / 44100))
  save_sweep: {type: WriteAudio, path: sweep.wav, rate: 44100, depth: 16}
arcs:
  - sky -> lawn -> house -> scene -> save_scene
  - scene -> gray -> specks.x -> save_specks
  - chance -> specks.u
  - scene -> left -> save_left
  - scene -> right -> dim -> save_right
  - scene -> part -> quarters -> bytes -> save_pictures
  - x -> drift.x -> save_drift
  - y -> drift.y
  - hiss -> sweep -> save_sweep
