"""The progress bar, colour, shell completion and the manual page."""
import os
import pty
import re
import subprocess

import pytest
from drawings import CONTROLS, HOSTILE, chain

# The table is finished at once, and the stream never.
ENDLESS = """
time: frame
iterations: 1000000000
stars:
  table: {type: ReadArray, path: table.csv}
  x: {type: Noise, out: [64, 64]}
  sum: {type: Add}
  y: {type: Print}
arcs: [table -> sum, x -> sum -> y]"""


def on_terminal(mdsdf, *args, until=None, **environment):
    """What the command shows until it ends, or until that matches a pattern."""
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    shown = b""
    with subprocess.Popen([mdsdf.binary, *args], cwd=mdsdf.folder, stdout=theirs, stderr=theirs,
                          env=environment) as process:
        os.close(theirs)
        try:
            while not (until and re.search(until, shown)):
                shown += os.read(ours, 4096)
        except OSError:
            pass  # The command has ended.
        finally:
            process.terminate()
            os.close(ours)
    return shown.decode()


def test_only_a_terminal_gets_a_progress_bar(mdsdf):
    mdsdf.write(("1," * 63 + "1\n") * 64, "table.csv")
    command = ["run", mdsdf.write(ENDLESS), "--threads", "1"]
    with subprocess.Popen([mdsdf.binary, *command], cwd=mdsdf.folder, stderr=subprocess.PIPE) as piped:
        shown = on_terminal(mdsdf, *command, until=rb"(left.*){3}")
        piped.terminate()
        assert b"%" not in piped.stderr.read()
    assert re.search(r"\[ +\] +0%  [\d.]+ (min|h) left", shown)


@pytest.mark.parametrize("command", ["check", "schedule"])
def test_colour_follows_the_terminal(mdsdf, command):
    graph = mdsdf.write(chain([], {"type": "Print" if command == "schedule" else "Prnt"}))
    piped = mdsdf(command, graph, status=2 if command == "check" else 0)
    plain = (piped.stdout + piped.stderr).replace("\n", "\r\n")
    coloured = on_terminal(mdsdf, command, graph)
    assert "\x1b" not in plain and "\x1b[1" in coloured and re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain
    assert on_terminal(mdsdf, command, graph, NO_COLOR="1") == on_terminal(mdsdf, command, graph, TERM="dumb") == plain


@pytest.mark.parametrize("args, sink, status", [
    (["schedule"], {"type": "Print"}, 0), (["analyze", "--firings", 1], {"type": "Print"}, 0),
    (["run", "--profile", "--strategy", "flat"], {"type": "WriteArray", "path": CONTROLS + ".npy"}, 0),
    (["run"], {"type": "Print", "label": HOSTILE[0] + CONTROLS}, 0),
    (["run"], {"type": "WriteArray", "path": f"../{HOSTILE[0]}{CONTROLS}.npy"}, 2)])
def test_no_name_commands_the_terminal(mdsdf, args, sink, status):
    done = mdsdf(*args, mdsdf.write(chain([HOSTILE[0], CONTROLS], sink)), status=status)
    shown = done.stdout + done.stderr
    assert HOSTILE[0] in shown and "bell" in shown and not set(shown) & set("\a\x1b\x9b")


def options_by_command(mdsdf):
    commands = re.findall(r"(?m)^  (\w+) ", mdsdf("--help").stdout.partition("Subcommands:")[2])
    assert {"run", "draw", "test"} <= set(commands)
    return {command: set(re.findall(r"(?m)^  (?:-\w,)?(--[\w-]+)", mdsdf(command, "--help").stdout)) - {"--help"}
            for command in commands}


def completions(mdsdf, shell, line):
    script = mdsdf.write(mdsdf("completion", shell).stdout, "script")
    ask = {"bash": 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mdsdf mdsdf "${@: -1}" "${@: -2:1}"; '
                   'printf "%s\\n" "${COMPREPLY[@]}"',
           "fish": 'complete -C "$argv"'}[shell]
    words = ["bash", *line.split(" ")] if shell == "bash" else [line]
    found = subprocess.check_output([shell, "-c", f"source ./{script}; {ask}", *words], cwd=mdsdf.folder, text=True,
                                    env={"PATH": f"{mdsdf.binary.parent}:{os.environ['PATH']}", "HOME": mdsdf.folder})
    return {choice.partition("\t")[0] for choice in found.splitlines()} - {"--help"}


@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_completion(mdsdf, shell):
    assert completions(mdsdf, shell, "mdsdf dr") == {"draw"}
    assert completions(mdsdf, shell, "mdsdf run --") == options_by_command(mdsdf)["run"]
    assert completions(mdsdf, shell, "mdsdf run g.yaml --strategy f") == {"flat", "fast"}
    assert completions(mdsdf, shell, "mdsdf stars Downs") == {"Downsample"}


def test_completion_in_zsh(mdsdf):
    mdsdf.write(mdsdf("completion", "zsh").stdout, "_mdsdf")
    typing = r"""
        zmodload zsh/zpty; zpty shell zsh -f -i
        zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; mdsdf() { echo "<$*>" }'
        zpty -w shell $'mdsdf ru\t--strat\tcom\t'
        zpty -w shell exit
        zpty -r shell"""
    shown = subprocess.check_output(["zsh", "-fc", typing], cwd=mdsdf.folder, timeout=100)
    assert b"<run --strategy compact>" in shown


def test_the_manual_page_has_every_option(mdsdf):
    page = mdsdf.write(mdsdf("man").stdout, "mdsdf.1")
    done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", page], cwd=mdsdf.folder,
                          capture_output=True, text=True, check=True)
    assert done.stderr == ""
    parts = {part.split()[0]: part for part in re.split(r"(?m)^   mdsdf ", done.stdout)}
    for command, options in options_by_command(mdsdf).items():
        assert options <= set(re.findall(r"--[\w-]+", parts[command])), command
