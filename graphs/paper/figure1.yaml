# Chen and Lee's figure 1: ordinary synchronous dataflow. A fires three times for every two firings of B.
#   mdsdf schedule graphs/paper/figure1.yaml
stars:
  A: {type: Actor}
  B: {type: Actor}
arcs:
  - {from: A, to: B, produce: 2, consume: 3}
