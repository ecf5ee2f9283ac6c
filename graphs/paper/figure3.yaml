# Chen and Lee's figure 3: rates in two dimensions. A writes columns of two and B reads rows of three, so A fires three
# times along the columns, and B twice down the rows.
#   mdsdf schedule graphs/paper/figure3.yaml
stars:
  A: {type: Actor}
  B: {type: Actor}
arcs:
  - {from: A, to: B, produce: [2, 1], consume: [1, 3]}
