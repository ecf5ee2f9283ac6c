description: The examples, on small inputs. scripts/regress.sh runs it; test_examples.py shows that the results are right.
# Instruction sets round differently, which may move a pixel by one level, or by one colour of a map.
defaults:
  expect: {atol: 1.01 / 255}
cases:
  - graph: ../../graphs/paper/figure1.yaml
    expect: {outputs: none, repetitions: {A: 3, B: 2}}
  - graph: ../../graphs/paper/figure3.yaml
    expect: {outputs: none, repetitions: {A: [1, 3], B: [2, 1]}, memory: 24}
  - name: figure3-run
    graph: ../../graphs/paper/figure3.yaml
    expect: {error: computes nothing}
  - graph: ../../graphs/paper/figure5.yaml
    expect: {atol: 0}

  - graph: [../../graphs/dither.yaml, ../../graphs/equalize.yaml, ../../graphs/median.yaml]
    set: {image: &small ../../graphs/data/drift-0.png}
  - graph: ../../graphs/edges.yaml
    matrix: {level: [0.1, 0.4]}
  - graph: ../../graphs/iir2d.yaml
    set: {image: *small}
    strategy: [flat, nested, compact, fast]
    expect: {outputs: {smeared.png: {baseline: iir2d/smeared.png}}}
  - name: edges-in-line-buffers
    graph: ../../graphs/edges.yaml
    strategy: compact
    expect: {outputs: none, memory: 16 KiB}
  - graph: ../../graphs/harris.yaml
    set: {image: *small}
    expect: {outputs: {corners.png: {}, response.npy: {atol: 1e-9, rtol: 1e-4}}}
  - graph: ../../graphs/jpeg.yaml
    set: {image: ../../graphs/data/left.png}
  - graph: ../../graphs/stitch.yaml
  - graph: ../../graphs/optical-flow.yaml
    expect: {outputs: [flow-02.png], atol: &one-colour 0.02}
  - graph: ../../graphs/fft2d.yaml
    set: {points: 64}
    expect: {atol: *one-colour}
  - graph: ../../graphs/wave.yaml
    set: {size: 48, stride: 10}
    iterations: 3
    expect: {atol: *one-colour}
  - graph: ../../graphs/radar.yaml
    set: {chirps: 64, samples: 64}
    expect: {atol: *one-colour}

  - graph: ../../graphs/spectrogram.yaml
    set: {size: 128, hop: 256}
    expect: {atol: *one-colour}
  - graph: ../../graphs/resample.yaml
    iterations: 10
    expect: {atol: 1e-5}
  - graph: ../../graphs/lms.yaml
    iterations: 1000
    expect: {atol: 1e-5}
  - graph: ../../graphs/fixed-point.yaml
    set: {save.path: filtered.flac}
    expect: {atol: 0}

  - graph: ../../graphs/bnn/classify.yaml
    expect: {atol: 0}
  - graph: ../../graphs/fwi/temple.yaml
    expect: {outputs: {temple.npy: {reference: ../../graphs/fwi/temple.npy, atol: 1e-6}}}
  - graph: ../../graphs/fwi/forward.yaml
    expect: {outputs: {data.npy: {reference: ../../graphs/fwi/temple-data.npy, atol: 0, rtol: 1e-3}}}
  - graph: [../../graphs/fwi/invert.yaml, ../../graphs/fwi/layers.yaml]
    set: {outer: 2, inner: 5}
    expect: {outputs: {chi.npy: {atol: 1e-4}, misfit.npy: {atol: 0, rtol: 1e-2}}}
  - graph: ../../graphs/fwi/showcase.yaml
    set: {rows: 16, cols: 32, sources: 4, receivers: 4, frequencies: 3, outer: 2, inner: 5}
    expect: {atol: *one-colour}
