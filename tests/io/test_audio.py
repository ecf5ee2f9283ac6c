"""ReadAudio and WriteAudio, against soundfile."""
import numpy as np
import pytest
import soundfile

from copying import copy, read, refusal, same, write
from samples import sound_bytes


class TestAudio:
    @pytest.mark.parametrize("kind, subtype, channels", [
        ("WAV", "PCM_U8", 1), ("WAV", "PCM_16", 2), ("WAVEX", "PCM_24", 6), ("WAV", "PCM_32", 1), ("WAV", "FLOAT", 2),
        ("WAV", "DOUBLE", 3), ("RF64", "PCM_16", 1), ("AIFF", "PCM_16", 2), ("FLAC", "PCM_16", 2),
        ("FLAC", "PCM_24", 1)])
    def test_reads_whole_files_only(self, mdsdf, rng, kind, subtype, channels):
        path = mdsdf.folder / "x.snd"
        soundfile.write(path, rng.uniform(-1, 1, (40000, channels)), 8000, subtype, format=kind)
        assert "truncated" in refusal(mdsdf, "Audio", "cut.snd", path.read_bytes()[:-100])
        wanted = soundfile.read(path, dtype="float64" if subtype == "DOUBLE" else "float32")[0].T
        same(read(mdsdf, "Audio", "x.snd"), wanted)

    @pytest.mark.parametrize("kind", ["OGG", "W64"])
    def test_other_formats_are_named(self, mdsdf, kind):
        assert kind in refusal(mdsdf, "Audio", "x.snd", sound_bytes(kind))

    def test_a_lossy_coding_inside_a_wav_is_named(self, mdsdf):
        soundfile.write(path := mdsdf.folder / "gsm.wav", np.zeros(1000), 8000, "GSM610")
        assert "GSM 6.10" in refusal(mdsdf, "Audio", "x.wav", path.read_bytes())

    def test_a_wav_from_a_pipe_has_no_length(self, mdsdf):
        soundfile.write(path := mdsdf.folder / "x.wav", [0.5, -0.25], 8000, "PCM_16")
        content = path.read_bytes()
        path.write_bytes(content[:4] + b"\xff" * 4 + content[8:40] + b"\xff" * 4 + content[44:])
        assert list(read(mdsdf, "Audio", "x.wav")) == [0.5, -0.25]

    @pytest.mark.parametrize("name, depth", [("y.wav", 16), ("y.wav", 24), ("y.wav", 32), ("y.flac", 16)])
    def test_a_copy_keeps_every_sample(self, mdsdf, rng, strategy, name, depth):
        x = rng.integers(-2**15, 2**15, (20000, 2), np.int16)
        x[0] = -2**15, 2**15 - 1
        soundfile.write(mdsdf.folder / "x.flac", x, 22050)
        copy(mdsdf, {"type": "ReadAudio", "path": "x.flac"}, {"type": "WriteAudio", "path": name, "depth": depth},
             "--strategy", strategy)
        found, rate = soundfile.read(mdsdf.folder / name)
        assert rate == 22050 and soundfile.info(mdsdf.folder / name).subtype == f"PCM_{depth}"
        same(found, x / 2**15)

    def test_channels_move_together_whichever_axis_is_time(self, mdsdf):
        soundfile.write(mdsdf.folder / "x.flac", np.zeros((1_000_000, 4)), 8000)
        graph = mdsdf.write({"time": "frame", "arcs": ["x -> half -> y"], "stars": {
            "x": {"type": "ReadAudio", "path": "x.flac"}, "half": {"type": "Gain", "gain": 0.5},
            "y": {"type": "WriteAudio", "path": "y.wav"}}})
        schedule = mdsdf("schedule", graph, "--strategy", "fast").stdout
        assert "along col" in schedule and "along row" not in schedule

    def test_loud_sound_is_never_clipped_unasked(self, mdsdf):
        x = np.array([[0, 1, -1], [0.5, 0.25, -3]])
        write(mdsdf, "Audio", x, "y.wav", rate=100)
        same(soundfile.read(mdsdf.folder / "y.wav")[0].T, x)
        assert b"PEAK" not in (mdsdf.folder / "y.wav").read_bytes()  # which would hold the time of day
        assert "[1, 2] is -3" in write(mdsdf, "Audio", x, "y.flac", rate=100, status=1)
        write(mdsdf, "Audio", x, "y.flac", rate=100, clip=True)
        same(soundfile.read(mdsdf.folder / "y.flac")[0].T, np.clip(x, -1, 1 - 2**-23))

    def test_the_rate_follows_rate_changes(self, mdsdf):
        soundfile.write(mdsdf.folder / "x.wav", np.zeros(441), 44100)
        mdsdf("run", mdsdf.write({"arcs": ["x -> r -> y"], "stars": {
            "x": {"type": "ReadAudio", "path": "x.wav"}, "r": {"type": "Resample", "in": 147, "out": 160},
            "y": {"type": "WriteAudio", "path": "y.wav"}}}))
        info = soundfile.info(mdsdf.folder / "y.wav")
        assert (info.samplerate, info.frames) == (48000, 480)

    @pytest.mark.parametrize("up, status", [(1, 2), (3, 0)])
    def test_sounds_meet_only_at_one_rate(self, mdsdf, up, status):
        for rate in (16000, 48000):
            soundfile.write(mdsdf.folder / f"{rate}.wav", np.zeros(rate // 100), rate)
        done = mdsdf("run", mdsdf.write({"arcs": ["a -> r -> sum -> y", "b -> sum"], "stars": {
            "a": {"type": "ReadAudio", "path": "16000.wav"}, "b": {"type": "ReadAudio", "path": "48000.wav"},
            "r": {"type": "Resample", "in": 1, "out": up}, "sum": {"type": "Add"},
            "y": {"type": "WriteAudio", "path": "y.wav"}}}), status=status)
        assert "different rates" in done.stderr if status else soundfile.info(mdsdf.folder / "y.wav").duration == 0.01

    def test_refusals(self, mdsdf):
        assert "32768" in write(mdsdf, "Audio", np.int16([20000, 0]), "y.wav", rate=100, status=2)
        assert "`rate`" in write(mdsdf, "Audio", np.ones(3), "y.wav", status=2)
        assert "channels" in write(mdsdf, "Audio", np.ones((9, 2)), "y.flac", rate=100, status=2)
        assert ".flac" in write(mdsdf, "Audio", np.ones(3), "y.mp3", rate=100, status=2)
        assert "recognised" in refusal(mdsdf, "Audio", "x.wav", b"no sound at all")
