# Chen and Lee's figure 5: figure 3 with a delay of one row and one column. B sees A's tokens moved down and to the
# right, behind initial zeros; A's last row is pushed out of the data space and never read.
iterations: 2
stars:
  A:       {type: Generate, out: [2, 1], expr: 10 * (row + 1) + col}
  B:       {type: Reshape, in: [1, 3], out: [1, 3]}
  written: {type: Print}
  read:    {type: Print}
  save:    {type: WriteArray, path: read.npy}
arcs:
  - {from: A, to: B, delay: [1, 1]}
  - A -> written
  - B -> read
  - B -> save
