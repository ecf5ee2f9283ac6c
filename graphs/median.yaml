# A median filter, which removes specks and keeps edges. Window and Reduce give the same result:
#   {type: Window, out: [3, 3], origin: [1, 1], border: nearest} -> {type: Reduce, in: [3, 3], op: median}
params: {image: data/specks.png, size: 3}
stars:
  photo:  {type: ReadImage, path: $image}
  median: {type: Rank, size: [$size, $size], rank: median, border: nearest}
  save:   {type: WriteImage, path: median.png}
arcs:
  - photo -> median -> save
