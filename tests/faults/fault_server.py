"""Runs each command that it is sent in a fork of itself, under a fault, so imports are paid once.

A request is a line of JSON: `arguments`, `folder`, `streams` and the `faults` by function name.
"""

import ctypes
import json
import os
import resource
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path

from mtqe_cli.main import main

SLOW_IMPORTS = [
    *(f"mtqe.neural.{name}" for name in ("training.run", "comparing", "judged", "filtering")),
    *(f"mtqe.human.{name}" for name in ("reporting", "study", "study.workbook")),
    "rich.table",
    "torch._dynamo",
]
DISK_EVENTS = ("os.rename", "os.remove", "os.mkdir", "os.rmdir")


def kill(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def kill_after_seconds(seconds):
    """Of CPU time, so that a busy machine does not move the moment."""
    signal.signal(signal.SIGPROF, kill)
    signal.setitimer(signal.ITIMER_PROF, seconds)


def kill_at_step(step):
    """Just before that change to the disk. Step 0 marks each on standard error instead."""
    done = 0

    def count(event, details):
        nonlocal done
        if event in DISK_EVENTS or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
            done += 1
            if done == step:
                kill()
            os.write(2, b"" if step else b"\x01")

    sys.addaudithook(count)


def disk_room(size):
    """A write past this size fails as it does on a full disk, in any file."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def unprivileged(_):
    """Root with no capabilities is bound by permissions like anyone."""
    header, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, none) == 0


def more_memory(size):
    size += int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size, size))


def closed_pipe(_):
    reader, writer = os.pipe()
    os.close(reader)
    os.dup2(writer, 1)


def run(arguments, folder, streams, faults):
    os.chdir(folder)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY | os.O_NOCTTY if number else os.O_RDONLY), number)
    sys.stdin = os.fdopen(0)
    for name, value in faults.items():
        globals()[name](value)
    try:
        main(arguments, prog_name="mtqe")
    except SystemExit as ending:
        if sys.stdout:
            sys.stdout.flush()
        return ending.code


if __name__ == "__main__":
    for name in SLOW_IMPORTS:
        import_module(name)
    import_module("py3langid").rank("This loads its model.")
    import_module("mtqe.neural").hter(["This loads the tokeniser."], ["So does this."])
    for line in sys.stdin:
        if not (child := os.fork()):
            code = 70
            try:
                code = run(**json.loads(line))
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(code)
        _, status, usage = os.wait4(child, 0)
        seconds = usage.ru_utime + usage.ru_stime
        print(json.dumps([os.waitstatus_to_exitcode(status), seconds]), flush=True)
