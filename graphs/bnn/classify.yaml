# FINN's binarised CIFAR-10 classifier, CNV-W1A1. `images` is a .npy file of N x 32 x 32 x 3 bytes, and scores.npy gets
# N x 10 scores. `weights` is a folder of w0.npy to w8.npy and t0.npy to t7.npy; without it they are random.
#   mdsdf run graphs/bnn/classify.yaml --set weights=FOLDER --set images=FILE.npy
params: {weights: random, images: ../data/pictures.npy}
stars:
  pictures: {type: ReadArray, path: $images}
  isByte:   {type: Expr, expr: "p == floor(p)"}
  check:    {type: Assert, message: "the pictures must hold whole numbers from 0 to 255"}
  bytes:    {type: Expr, expr: p, dtype: uint8}
  layer0:   {type: first.yaml, model: $weights, filters: 64}
  layer1:   {type: pooled.yaml, model: $weights, n: 1, channels: 64, filters: 64}
  layer2:   {type: layer.yaml, model: $weights, n: 2, channels: 64, filters: 128}
  layer3:   {type: pooled.yaml, model: $weights, n: 3, channels: 128, filters: 128}
  layer4:   {type: layer.yaml, model: $weights, n: 4, channels: 128, filters: 256}
  layer5:   {type: layer.yaml, model: $weights, n: 5, channels: 256, filters: 256}
  layer6:   {type: layer.yaml, model: $weights, n: 6, channels: 256, filters: 512, size: 1}
  layer7:   {type: layer.yaml, model: $weights, n: 7, channels: 512, filters: 512, size: 1}
  layer8:   {type: last.yaml, model: $weights, n: 8, channels: 512, filters: 10}
  scores:   {type: WriteArray, path: scores.npy, axes: [frame, col]}
arcs:
  - pictures -> isByte -> check
  - pictures -> bytes -> layer0 -> layer1 -> layer2 -> layer3 -> layer4 -> layer5 -> layer6 -> layer7 -> layer8 -> scores
