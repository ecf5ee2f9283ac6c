description: >
  An invented chip for optical-flow.yaml and stitching.yaml. A tick is a microsecond, so global memory moves 8 GB/s.
  Pass it to `mdsdf explore` with --platform.
platform:
  cores:
    - {type: big, count: 4, scratchpad: 32 * 2^20}
    - {type: little, count: 8, scratchpad: 16 * 2^20}
  memory: 2^31
  bandwidth: {scratchpad: 16000, global: 8000}
