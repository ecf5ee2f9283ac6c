"""Each example in graphs/, on its own input and on another, against an independent reference."""
import io
import json
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
import soundfile
from PIL import Image
from scipy import fft, ndimage, signal

GRAPHS = Path(__file__).resolve().parents[2] / "graphs"
BT601 = np.array([0.299, 0.587, 0.114])


def run(mdsdf, name, **params):
    return mdsdf("run", GRAPHS / f"{name}.yaml", *(f"--set={key}={value}" for key, value in params.items()))


def pixels(path):
    return np.asarray(Image.open(path)).astype(np.float64)


def gray(path):
    x = pixels(path) / 255
    return x @ BT601 if x.ndim == 3 else x


def printed_number(done):
    return float(done.stdout.splitlines()[1])


def assert_shows(path, wanted):
    """The picture is `wanted`, from 0 to 1, rounded."""
    np.testing.assert_allclose(pixels(path), 255 * np.clip(wanted, 0, 1), atol=0.51)


@pytest.fixture(params=["default", "own"])
def picture(request, tmp_path, rng):
    """The params that choose a picture, and its path. A user's has an odd size."""
    if request.param == "default":
        return {}, GRAPHS / "data" / "scene.png"
    texture = ndimage.gaussian_filter(rng.normal(size=(45, 71, 3)), (1.5, 1.5, 0))
    Image.fromarray(np.clip(128 + 400 * texture, 0, 255).astype(np.uint8)).save(tmp_path / "own.png")
    return {"image": "own.png"}, tmp_path / "own.png"


@pytest.fixture(params=["default", "own"])
def sound(request, tmp_path, rng):
    """The params that choose a sound, and its channels. A user's is stereo, of an odd length."""
    path = GRAPHS / "data" / "sweep.wav"
    if request.param == "own":
        path = tmp_path / "own.flac"
        soundfile.write(path, rng.uniform(-0.5, 0.5, (3001, 2)), 44100)
    return {"sound": path} if request.param == "own" else {}, channels(path)


def channels(path):
    return soundfile.read(path, always_2d=True)[0].T


def test_the_manual_lists_every_example_and_galaxy():
    listed = set(re.findall(r"\(\.\./graphs/([\w/-]+\.yaml)\)", (GRAPHS.parent / "docs" / "examples.md").read_text()))
    for folder in (".", "paper", "lib"):
        assert {path.relative_to(GRAPHS).as_posix() for path in (GRAPHS / folder).glob("*.yaml")} <= listed
    assert all((GRAPHS / name).exists() for name in listed)


def test_the_data_is_what_its_graph_makes(mdsdf):
    run(mdsdf, "data/make")
    kept = sorted(path.name for path in (GRAPHS / "data").iterdir() if path.suffix != ".yaml")
    assert sorted(path.name for path in mdsdf.folder.iterdir()) == kept
    for name in kept:
        load = {".png": pixels, ".npy": np.load, ".wav": lambda path: 32768 * channels(path)}[Path(name).suffix]
        np.testing.assert_allclose(load(mdsdf.folder / name).astype(float), load(GRAPHS / "data" / name), atol=1)


@pytest.mark.parametrize("name, a, b", [("figure1", [1, 3], [1, 2]), ("figure3", [1, 3], [2, 1])])
def test_repetitions_of_the_figures(mdsdf, name, a, b):
    stars = json.loads(mdsdf("schedule", GRAPHS / "paper" / f"{name}.yaml", "--json").stdout)["stars"]
    assert [stars[star]["repetitions"] for star in "AB"] == [a + [1, 1], b + [1, 1]]


def test_figure5(mdsdf):
    run(mdsdf, "paper/figure5")
    assert mdsdf.load("read.npy").tolist() == [[0, 0, 0, 0, 0, 0], [0, 10, 11, 12, 13, 14]]


def test_fft2d(mdsdf):
    run(mdsdf, "fft2d")
    level = 20 * np.log10(np.maximum(abs(fft.fftshift(fft.fft2(np.ones((8, 8)), (256, 256)))), 0.1))
    assert_shows(mdsdf.folder / "spectrum.png", (level - level.min()) / np.ptp(level))


def test_iir2d(mdsdf, picture):
    params, path = picture
    run(mdsdf, "iir2d", **params)
    along_rows = signal.lfilter([0.2], [1, -0.8], pixels(path) / 255, axis=1)
    assert_shows(mdsdf.folder / "smeared.png", signal.lfilter([0.2], [1, -0.8], along_rows, axis=0))


def test_edges(mdsdf, picture):
    params, path = picture
    run(mdsdf, "edges", **params, level=0.3)
    slope = np.hypot(*(ndimage.sobel(gray(path), axis, mode="nearest") for axis in (0, 1)))
    clear = abs(slope - 0.3) > 1e-5
    assert np.array_equal(pixels(mdsdf.folder / "edges.png")[clear], 255 * (slope > 0.3)[clear])


def test_harris(mdsdf, picture):
    params, path = picture
    run(mdsdf, "harris", **params)
    wanted = cv2.cornerHarris(gray(path).astype(np.float32), 3, 3, 0.04)
    np.testing.assert_allclose(mdsdf.load("response.npy"), wanted, atol=1e-5 * wanted.max())
    red = (pixels(mdsdf.folder / "corners.png") == [255, 0, 0]).all(-1)
    assert red.flat[wanted.argmax()] and red.mean() < 0.2
    assert (ndimage.maximum_filter(wanted, 3)[red] > 1.99e-5).all()


def test_median(mdsdf, picture):
    params, path = picture
    run(mdsdf, "median", **params)
    x = np.asarray(Image.open(path if params else GRAPHS / "data" / "specks.png"))
    assert np.array_equal(pixels(mdsdf.folder / "median.png"), cv2.medianBlur(x, 3))


def test_equalize(mdsdf, picture):
    params, path = picture
    Image.open(path).convert("L").save(mdsdf.folder / "gray.png")
    run(mdsdf, "equalize", **params)
    in_colour = pixels(mdsdf.folder / "equalized.png")
    run(mdsdf, "equalize", image="gray.png")
    x = pixels(mdsdf.folder / "gray.png")
    assert_shows(mdsdf.folder / "equalized.png", np.searchsorted(np.sort(x.ravel()), x, "right") / x.size)
    assert abs(in_colour - pixels(mdsdf.folder / "equalized.png")).mean() < 0.1


def test_dither(mdsdf, picture):
    params, path = picture
    run(mdsdf, "dither", **params)
    x, white = gray(path), pixels(mdsdf.folder / "dithered.png") / 255
    # Rounding may turn a close call, and all that follows; so each choice is judged after the graph's earlier ones.
    errors = np.zeros((len(x) + 1, x.shape[1] + 2))
    for row, (up, here) in enumerate(zip(errors, errors[1:])):
        carried = x[row] + (3 * up[2:] + 5 * up[1:-1] + up[:-2]) / 16
        here[1:-1] = signal.lfilter([1], [1, -7 / 16], carried - white[row])
    wanted = errors[1:, 1:-1] + white
    assert np.array_equal(white[abs(wanted - 0.5) > 1e-4], (wanted > 0.5)[abs(wanted - 0.5) > 1e-4])


@pytest.mark.parametrize("quality", [20, 75])
def test_jpeg(mdsdf, picture, quality):
    params, path = picture
    psnr = printed_number(run(mdsdf, "jpeg", **params, quality=quality))
    x, decoded, file = pixels(path), pixels(mdsdf.folder / "decoded.png"), io.BytesIO()
    Image.open(path).save(file, "JPEG", quality=quality, subsampling=0)
    assert psnr == pytest.approx(cv2.PSNR(x, decoded), abs=1e-3)
    # libjpeg also rounds between its steps.
    assert psnr == pytest.approx(cv2.PSNR(x, pixels(file)), abs=0.3)
    assert cv2.PSNR(decoded, pixels(file)) > psnr + 4


def test_wave(mdsdf):
    run(mdsdf, "wave")
    row, col = np.mgrid[:160, :160]
    before, now = np.zeros((160, 160)), np.exp(-((row - 64) ** 2 + (col - 48) ** 2) / 18)
    for step in range(8 * 40):
        if step % 40 == 0:
            assert_shows(mdsdf.folder / f"wave-{step // 40:02}.png", (now + 1) / 2)
        before, now = now, 2 * now - before + 0.25 * ndimage.laplace(now, mode="constant")


def test_spectrogram(mdsdf, sound):
    params, x = sound
    run(mdsdf, "spectrogram", **params, colormap="gray")
    spectra = signal.stft(x.mean(0), nperseg=512, noverlap=512 - 64)[2][255::-1, :-(-x.shape[1] // 64)]
    np.testing.assert_allclose(pixels(mdsdf.folder / "spectrogram.png"),
                               255 * np.clip(1 + 20 * np.log10(2 * abs(spectra)) / 90, 0, 1), atol=0.6)


def test_resample(mdsdf, sound):
    params, x = sound
    run(mdsdf, "resample", **params)
    assert soundfile.info(mdsdf.folder / "resampled.wav").samplerate == 48000
    wanted = signal.resample_poly(x, 160, 147, axis=1)
    np.testing.assert_allclose(channels(mdsdf.folder / "resampled.wav"), wanted, atol=1e-5)


def test_lms(mdsdf, sound):
    params, x = sound
    run(mdsdf, "lms", **params)
    echo = signal.lfilter([0, 0.6, 0, -0.3, 0.2, 0, 0.1], 1, x)
    wanted = np.zeros(x.shape)
    for channel, windows in enumerate(np.lib.stride_tricks.sliding_window_view(np.pad(x, [(0, 0), (7, 0)]), 8, 1)):
        weights = np.zeros(8)
        for n, recent in enumerate(windows):
            wanted[channel, n] = error = echo[channel, n] - weights @ recent
            weights += 0.5 * error / (recent @ recent + 1e-4) * recent
    np.testing.assert_allclose(channels(mdsdf.folder / "residual.wav"), wanted, atol=1e-5)


@pytest.mark.parametrize("bits", [7, 11])
def test_fixed_point(mdsdf, sound, bits):
    params, x = sound
    level = printed_number(run(mdsdf, "fixed-point", **params, dtype=f"fixed1.{bits}"))

    def rounded(values):
        return np.floor(values * 2 ** bits + 0.5) / 2 ** bits

    taps = signal.firwin(31, 0.25)
    chip = rounded(ndimage.convolve1d(rounded(x), rounded(taps), mode="constant"))
    assert np.array_equal(channels(mdsdf.folder / "filtered.wav"), chip)
    error = chip - ndimage.convolve1d(x, taps, mode="constant")
    assert level == pytest.approx(10 * np.log10(np.mean(error ** 2)), abs=1e-6)


def test_radar_finds_its_targets_and_nothing_else(mdsdf):
    run(mdsdf, "radar")
    blobs, count = ndimage.label(pixels(mdsdf.folder / "detections.png"), np.ones((3, 3)))
    assert count == 3
    assert sorted(blobs[64 + doppler, bin] for doppler, bin in [(20, 40), (-35, 120), (0, 200)]) == [1, 2, 3]


def test_optical_flow(mdsdf):
    run(mdsdf, "optical-flow")
    flow = mdsdf.load("flow.npy")
    assert flow.shape == (3, 64, 96, 2) and not flow[0].any()
    assert abs(flow[1:, 12:-12, 12:36] - [0.5, 0]).max() < 0.03
    assert abs(flow[1:, 12:-12, 60:-12] - [0, -0.25]).max() < 0.03


def test_optical_flow_of_other_frames(mdsdf, rng):
    texture = 128 + 800 * ndimage.gaussian_filter(rng.normal(size=(51, 67)), 3)
    for n in range(2):
        moved = ndimage.shift(texture, (0.4 * n, -0.7 * n), mode="nearest")
        Image.fromarray(np.clip(moved, 0, 255).astype(np.uint8)).save(mdsdf.folder / f"own{n}.png")
    run(mdsdf, "optical-flow", frames="own*.png")
    assert abs(mdsdf.load("flow.npy")[1, 12:-12, 12:-12] - [-0.7, 0.4]).max() < 0.06


def test_stitch_restores_the_scene(mdsdf, picture):
    params, path = picture
    scene = pixels(path)
    if params:
        Image.fromarray(scene[:, :40].astype(np.uint8)).save(mdsdf.folder / "a.png")
        Image.fromarray(np.round(scene[:-3, 29:] * [0.9, 0.7, 0.8]).astype(np.uint8)).save(mdsdf.folder / "b.png")
        params = {"left": "a.png", "right": "b.png", "overlap": 11}
        scene[-3:, 40:] = 0
    run(mdsdf, "stitch", **params)
    np.testing.assert_allclose(pixels(mdsdf.folder / "panorama.png"), scene, atol=1)
