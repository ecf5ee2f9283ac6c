"""Past each limit of docs/limits.md the refusal is clear, and below it the cost is in proportion: all within 2 GiB."""
import functools
import re
import resource
import subprocess

import numpy as np
import pytest

from conftest import BINARY, IS_SANITIZED
from fuzz.samples import make_samples

ACTOR = "stars: {a: {type: Actor}}\n"
SOURCE = "{type: Generate, expr: col}"
ALMOST_4_MIB = (4 << 20) - 100


def capped(mdsdf, *args, status=2, memory=2 << 30):
    """Returns the first line of the errors. The cap on processor time only ends what would never end."""
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (200, 200))
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

    done = subprocess.run([BINARY, *map(str, args)], cwd=mdsdf.folder, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode in np.atleast_1d(status), done.stderr
    assert len(done.stderr) < 30_000
    assert done.returncode == 0 or re.search(r"(?m)^\w+\.yaml(:\d+:\d+)?: error: ", done.stderr)
    return done.stderr.partition("\n")[0]


def doubling(first, step, count=40):
    return "params:\n" + f"  p0: {first}\n" + "".join(f"  p{i + 1}: {step(i)}\n" for i in range(count))


def generate(expression):
    return f'stars: {{a: {{type: Generate, expr: "{expression}"}}}}'


def sdf3(body):
    return f"<sdf3><applicationGraph><sdf>{body}</sdf></applicationGraph></sdf3>"


def fed(star, source=SOURCE, arc=""):
    return f"stars:\n  x: {source}\n  s: {star}\narcs: [{{from: x, to: s{arc}}}]"


def chain(count, star):
    names = [f"s{i}" for i in range(count)]
    return (f"stars:\n  s0: {SOURCE}\n" + "".join(f"  {name}: {star}\n" for name in names[1:])
            + f"arcs:\n- {'->'.join(names)}\n")


PAST_LIMITS = {
    "YAML file": (lambda: "#" * (4 << 20) + "\n" + ACTOR, "limit of 4.0 MiB"),
    "XML file": (lambda: sdf3(" " * (32 << 20)), "limit of 32.0 MiB"),
    "aliases": (lambda: doubling("&p0 [1]", lambda i: f"&p{i + 1} [*p{i}, *p{i}]") + ACTOR, "limit of 2000000 values"),
    "alias of itself": (lambda: "name: &a [*a]\n" + ACTOR, "contains it"),
    "lists in params": (lambda: doubling("[1]", lambda i: f"[$p{i}, $p{i}]") + ACTOR, "limit of 2000000 values"),
    "text in params": (lambda: doubling("x", lambda i: f"$p{i}$p{i}") + ACTOR, "limit of 64.0 MiB of text"),
    "nested params": (lambda: doubling("1", lambda i: f"[$p{i}]", 200) + ACTOR, "limit of 100 levels"),
    "dashes": (lambda: "- " * (ALMOST_4_MIB // 2), "limit of 100 levels"),
    "actors": (lambda: sdf3("".join(f'<actor name="{i}"/>' for i in range(400_000))), "limit of 2000000 values"),
    "arcs": (lambda: ACTOR + "arcs: [a" + "->a" * 500_001 + "]", "limit of 500000 arcs"),
    "name": (lambda: f"stars: {{{'a' * 257}: {{type: Actor}}}}", "limit of 256 bytes"),
    "parentheses": (lambda: generate("(" * 1001 + "1" + ")" * 1001), "more than 1000 deep"),
    "powers": (lambda: generate("1^" * 2000 + "1"), "more than 1000 deep"),
    "terms": (lambda: generate("col+" * 50_000 + "1"), "limit of 100000 terms"),
    "terms by params": (lambda: doubling("col", lambda i: f"$p{i}+$p{i}", 18) + generate("$p18"), "100000 terms"),
    "delay": (lambda: fed("{type: Gain}", arc=", delay: 2^40 + 1"), "2^40"),
    "window": (lambda: fed("{type: Window, out: 2^41}"), "2^40"),
    "rate": (lambda: fed("{type: Repeat, out: [2^31, 2^32]}"), "2^62"),
    "repetitions": (lambda: chain(9, "{type: Repeat, out: 1000}"), "2^62"),
    "taps": (lambda: fed("{type: FIR, taps: {lowpass: 0.5, size: 2^24 + 1}}"), "16777216 taps"),
    "gaussian": (lambda: fed("{type: FIR, taps: {gaussian: 1e300}}"), "16777216 taps"),
    "rank": (lambda: fed("{type: Rank, size: [4097, 4097]}"), "16777216 tokens"),
    "ratio": (lambda: fed("{type: Resample, out: 2^18 + 1}"), "262144"),
    "buffers": (lambda: fed("{type: Reduce, in: 2^50}"), "of memory"),
    "capacity": (lambda: fed("{type: Gain}", arc=", capacity: 2^50"), "of memory"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_past_a_limit(mdsdf, name):
    graph, words = PAST_LIMITS[name]
    assert words in capped(mdsdf, "run", mdsdf.write(graph()))


@pytest.mark.parametrize("bracket", "[{")
def test_deep_brackets_are_refused_before_they_are_all_scanned(mdsdf, bracket):
    assert "limit of 100 levels" in capped(mdsdf, "check", mdsdf.write(bracket * ALMOST_4_MIB), memory=300 << 20)


def test_brackets_in_quotes_and_comments_do_not_nest(mdsdf):
    capped(mdsdf, "check", mdsdf.write(f"name: '{'[' * 20_000}'\n# {'{' * 20_000}\n{ACTOR}"), status=0)


@pytest.mark.parametrize("levels, body, words", [
    (101, "stars: {a: {type: NEXT}}", "limit of 100 levels"),
    (20, "stars: {a: {type: NEXT}, b: {type: NEXT}}", "limit of 100000 stars"),
    (40, "params: {p: x}\nstars: {a: {type: NEXT, p: $p$p}}", "limit of 64.0 MiB of text"),
    (3, "stars: {a: {type: NEXT}, b: {type: ./0.yaml}}", "contains itself"),
])
def test_galaxies_are_bounded(mdsdf, levels, body, words):
    for level in range(levels):
        mdsdf.write(body.replace("NEXT", f"{level + 1}.yaml"), f"{level}.yaml")
    mdsdf.write(ACTOR, f"{levels}.yaml")
    assert words in capped(mdsdf, "check", "0.yaml")


WITHIN_LIMITS = {
    "name": lambda: f"stars: {{{'a' * 256}: {{type: Const, value: 1}}}}",
    "terms": lambda: generate("col+" * 49_999 + "1"),
    "parentheses": lambda: generate("(" * 1000 + "1" + ")" * 1000),
    "delay": lambda: fed("{type: Gain}", arc=", delay: 2^40"),
    "chain of forks": lambda: chain(20_000, "{type: Fork}"),
    "chain of blocks": lambda: chain(20_000, "{type: Flip, in: 2}"),
    "loops": lambda: chain(2, "{type: Add}") + "- {from: s1, to: s1, delay: 1}\n" * 10_000,
}


@pytest.mark.parametrize("name", WITHIN_LIMITS)
def test_within_the_limits(mdsdf, name):
    assert capped(mdsdf, "run", mdsdf.write(WITHIN_LIMITS[name]()), status=0) == ""


def test_many_long_names_get_an_error_without_a_hint(mdsdf):
    stars = {f"{'a' * 200}{i}": {"type": "Actor"} for i in range(1000)}
    errors = mdsdf("check", mdsdf.write({"stars": stars, "arcs": [f"{'b' * 200} -> {'a' * 200}0"]}), status=2).stderr
    assert "unknown star 'bbb" in errors and "hint" not in errors


@pytest.mark.skipif(IS_SANITIZED, reason="needs a cap on memory")
@pytest.mark.parametrize("graph, words", [
    pytest.param(fed("{type: Reduce, in: 2^26 - 2^18}"), "so much is not free", id="buffers"),
    pytest.param("stars: {s: {type: Taper, out: 2^25}}", "'s': its tables", id="tables"),
    pytest.param(chain(9, "{type: FIR, taps: {box: [2048, 4096]}}"), "do not fit in memory", id="settings"),
])
def test_memory_that_runs_out_is_an_error_at_its_place(mdsdf, graph, words):
    assert words in capped(mdsdf, "run", mdsdf.write(graph), "--threads", 1, memory=256 << 20)


def test_huge_iterations_are_refused(mdsdf):
    graph = mdsdf.write(fed("{type: Gain}", "{type: Noise, out: 4}"))
    for iterations in (2**61, 2**63 - 1):
        assert "2^62" in capped(mdsdf, "run", graph, "--iterations", iterations)
    mdsdf("run", graph, "--iterations", 10**30, status=2)


def test_a_huge_number_of_threads_is_only_an_upper_bound(mdsdf):
    graph = mdsdf.write(fed("{type: WriteArray, path: y.npy}", "{type: Generate, out: 2^22, expr: col}"))
    capped(mdsdf, "run", graph, "--threads", 2**62, status=0)
    assert np.array_equal(mdsdf.load("y.npy"), np.arange(2**22))


def huge_values(kind):
    if kind in ("rate", "shape", "offset"):
        return [[1, 2**62], [2**39, 1], [2**31, 2**31], [1, 1, 1, 2**39]]
    return {"integer": [2**62, 2**39], "number": [1e308, -1e308], "": [2**62, [-1e308, 1e308]]}.get(kind, [])


def test_no_setting_of_any_star_is_too_huge_for_an_answer(mdsdf):
    run = functools.partial(capped, mdsdf, "run", "graph.yaml", "--threads", 1)
    for name, sample in make_samples(BINARY, mdsdf.folder).items():
        mdsdf.write(sample.graph())
        run(status=2 if name == "Actor" else 0)
        for setting, kind in sample.settings.items():
            for value in huge_values(kind):
                mdsdf.write(sample.graph(**{setting: value}))
                run(status=[0, 2])


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer needs the address space")
def test_more_threads_than_the_system_grants(mdsdf):
    def cap():
        resource.setrlimit(resource.RLIMIT_STACK, (256 << 20, 256 << 20))
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    path = mdsdf.write("stars: {a: {type: Generate, expr: col, out: [2048, 2048]}, b: {type: Gain, gain: 2},"
                       " y: {type: WriteArray, path: y.npy}}\ntime: frame\narcs: [a -> b -> y]")
    done = subprocess.run([BINARY, "run", path, "--threads", "64"], cwd=mdsdf.folder, capture_output=True, text=True,
                          preexec_fn=cap)
    assert done.returncode == 1 and "cannot start thread" in done.stderr
    assert [file.name for file in mdsdf.folder.iterdir()] == ["graph.yaml"]
