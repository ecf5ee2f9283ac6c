# The lossy steps of a JPEG codec, without chroma subsampling, and the peak signal-to-noise ratio that they leave.
params: {image: data/scene.png, quality: 50}
stars:
  photo:  {type: ReadImage, path: $image, color: rgb}
  centre: {type: Gain, gain: 255, offset: -128}
  ycc:    {type: Mix, matrix: [[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]]}
  pad:    {type: Pad, multiple: [8, 8], border: nearest}
  codec:  {type: lib/jpeg-blocks.yaml, quality: $quality}
  crop:   {type: Crop, out: [rows(photo), cols(photo)]}
  rgb:    {type: Mix, matrix: [[1, 0, 1.402], [1, -0.344136, -0.714136], [1, 1.772, 0]]}
  pixels: {type: Expr, expr: "min(max(round(x + 128), 0), 255) / 255"}
  save:   {type: WriteImage, path: decoded.png}

  error:  {type: Subtract}
  noise:  {type: lib/power.yaml}
  psnr:   {type: Gain, gain: -1}
  show:   {type: Print, label: PSNR in dB}
arcs:
  - photo -> centre -> ycc -> pad -> codec -> crop -> rgb -> pixels -> save
  - pixels -> error.a -> noise -> psnr -> show
  - photo -> error.b
