description: What JPEG's 8 x 8 transform and quantisation leave of Y, Cb and Cr planes that run from -128 to 127
params: {quality: 50}
inputs: {in: dct.in}
outputs: {out: inverse.out}
stars:
  # The example tables of ITU-T T.81, annex K, scaled as libjpeg does.
  luma:
    type: Const
    value: [[16, 11, 10, 16,  24,  40,  51,  61], [12, 12, 14, 19,  26,  58,  60,  55],
            [14, 13, 16, 24,  40,  57,  69,  56], [14, 17, 22, 29,  51,  87,  80,  62],
            [18, 22, 37, 56,  68, 109, 103,  77], [24, 35, 55, 64,  81, 104, 113,  92],
            [49, 64, 78, 87, 103, 121, 120, 101], [72, 92, 95, 98, 112, 100, 103,  99]]
  chroma:
    type: Const
    value: [[17, 18, 24, 47, 99, 99, 99, 99], [18, 21, 26, 66, 99, 99, 99, 99],
            [24, 26, 56, 99, 99, 99, 99, 99], [47, 66, 99, 99, 99, 99, 99, 99],
            [99, 99, 99, 99, 99, 99, 99, 99], [99, 99, 99, 99, 99, 99, 99, 99],
            [99, 99, 99, 99, 99, 99, 99, 99], [99, 99, 99, 99, 99, 99, 99, 99]]
  step:
    type: Expr
    expr: >-
      min(max(round(where(plane == 0, luma, chroma)
      * where($quality < 50, floor(5000 / $quality), 200 - 2 * $quality) / 100), 1), 255)
  dct:      {type: DCT, in: [8, 8]}
  quantise: {type: Expr, expr: round(c / step) * step}
  inverse:  {type: DCT, in: [8, 8], inverse: true}
arcs:
  - luma -> step.luma -> quantise.step
  - chroma -> step.chroma
  - dct -> quantise.c -> inverse
