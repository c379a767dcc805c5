"""Run a command, and print its exit status, CPU seconds and peak bytes.

    rusage.py CPU_LIMIT OUTPUT COMMAND...

On Linux a process inherits the peak memory of the one that starts it. So the benchmark, which holds whole
plans, leaves the starting to this one, which imports next to nothing.
"""

import os
import resource
import sys


def main() -> None:
    limit, output, *command = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (int(limit), int(limit) + 1))
    to_file = (os.POSIX_SPAWN_OPEN, 1, output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ, file_actions=[to_file]), 0)
    unit = 1 if sys.platform == "darwin" else 1024
    print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit)


if __name__ == "__main__":
    main()
