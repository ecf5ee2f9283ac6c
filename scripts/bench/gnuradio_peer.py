"""The stream workloads in GNU Radio, with all its threads on one core."""
import os
from typing import Any, Callable

import numpy as np
import scipy.signal
from gnuradio import blocks, fft, gr
from gnuradio import filter as filters

from bench import workload_graphs as graphs
from bench.harness import Array, Peer

BUFFER_ITEMS = 1 << 16
gr.logging().set_default_level(gr.log_levels.err)


def flow(samples: Array, make_chain: Callable[[], list[Any]], width: int = 1) -> Peer:
    """The first call returns the result. Later ones, which are timed, spare it the cost of a real source and sink."""
    calls = 0

    def work() -> Array:
        nonlocal calls
        calls += 1
        if calls == 1:
            source, sink = [blocks.vector_source_f(samples)], blocks.vector_sink_f(width)
        else:
            source, sink = [blocks.null_source(4), blocks.head(4, samples.size)], blocks.null_sink(4 * width)
        graph, chain = gr.top_block(), [*source, *make_chain()]
        for block in chain:
            block.set_min_output_buffer(max(4 * BUFFER_ITEMS // block.output_signature().sizeof_stream_item(0), 16))
        graph.connect(*chain, sink)
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})
        graph.run()
        os.sched_setaffinity(0, cores)
        return np.array(sink.data() if calls == 1 else [], np.float32)

    return work


def long_fir(samples: Array) -> dict[str, Peer]:
    taps = graphs.LOWPASS.tolist()
    return {"GNU Radio (FFT)": flow(samples, lambda: [filters.fft_filter_fff(1, taps)]),
            "GNU Radio (direct)": flow(samples, lambda: [filters.fir_filter_fff(1, taps)])}


def resample(samples: Array) -> Peer:
    # The taps of resample_poly. The block keeps no history, so half a filter of zeros lines its output up.
    taps = (160 * scipy.signal.firwin(3201, 1 / 160, window=("kaiser", 5.0))).tolist()
    return flow(np.pad(samples, (10, 0)), lambda: [filters.rational_resampler_fff(160, 147, taps)])


def iir(samples: Array) -> Peer:
    b, a = graphs.BUTTERWORTH
    return flow(samples, lambda: [filters.iir_filter_ffd(b.tolist(), a.tolist(), False)])


def stft(samples: Array) -> Peer:
    """The overlap is made beforehand and not timed, since no block makes it."""
    points, hann = graphs.POINTS, scipy.signal.windows.hann(graphs.POINTS, sym=False).tolist()
    frames = np.lib.stride_tricks.sliding_window_view(samples, points)[::graphs.HOP].ravel()
    return flow(frames, lambda: [blocks.stream_to_vector(4, points), fft.fft_vfc(points, True, hann),
                                 blocks.complex_to_mag_squared(points), blocks.nlog10_ff(10, points)], points)
