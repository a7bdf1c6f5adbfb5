"""Filters shards of URLs by archives of robots.txt files, on Apache Spark.

    spark-submit filter_shards.py ARCHIVES SHARDS WORK OUTPUT --agents ai.txt

Every path, and the robotsvm command, must be the same on all machines. Other flags go
to robotsvm filter. A job that is run again keeps the work that was done.
"""

import argparse
import hashlib
import itertools
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyspark import SparkContext, TaskContext

Command = list[str]


def files_in(folder: Path) -> list[Path]:
    """Returns all files below folder but those that Spark hides, by their folders."""
    found: list[Path] = []

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = sorted(name for name in folders if name[0] not in "._")
        found += [Path(parent, name) for name in sorted(names) if name[0] not in "._"]
    if not found:
        raise SystemExit(f"{folder} holds no files")
    return found


def groups(paths: Sequence[Path], size: int) -> Iterator[Sequence[Path]]:
    return (paths[i : i + size] for i in range(0, len(paths), size))


def run(command: Command) -> None:
    """Runs the command on the task's share of the cores. Its failure is the task's."""
    task = TaskContext.get()
    cores = {"GOMAXPROCS": str(task.cpus())} if task else {}
    done = subprocess.run(command, env=os.environ | cores, stderr=subprocess.PIPE, check=False)
    if done.returncode != 0:
        last_lines = done.stderr[-2000:].decode(errors="replace")
        raise RuntimeError(f"robotsvm {command[1]} ended with status {done.returncode}: {last_lines}")


def run_all(spark: SparkContext, commands: list[Command]) -> None:
    if commands:
        spark.parallelize(commands, len(commands)).foreach(run)


def index_name(sources: Sequence[Path]) -> str:
    """Returns a name that changes with the sources, so that an index that is there is right."""
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in sources]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:32] + ".index"


def build(spark: SparkContext, robotsvm: str, work: Path, sources: Sequence[Sequence[Path]]) -> list[Path]:
    """Returns an index for each group of sources."""
    indexes = {work / index_name(group): group for group in sources}
    missing = [(path, group) for path, group in indexes.items() if not path.exists()]
    run_all(spark, [[robotsvm, "index", "-o", str(path), *map(str, group)] for path, group in missing])
    return list(indexes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False)
    for name in ["archives", "shards", "work", "output"]:
        parser.add_argument(name, type=lambda path: Path(path).absolute())
    parser.add_argument("--robotsvm", default="robotsvm", help="the command")
    parser.add_argument("--archives-per-task", type=int, default=500)
    parser.add_argument("--shards-per-task", type=int, default=8)
    args, flags = parser.parse_known_args()
    archives, shards = files_in(args.archives), files_in(args.shards)
    args.work.mkdir(parents=True, exist_ok=True)

    with SparkContext(appName="robotsvm filter") as spark:
        parts = build(spark, args.robotsvm, args.work, list(groups(archives, args.archives_per_task)))
        [index] = parts if len(parts) == 1 else build(spark, args.robotsvm, args.work, [parts])
        filter_to = [args.robotsvm, "filter", "--robots", str(index), *flags, "--output"]
        run_all(
            spark,
            [
                [*filter_to, str(args.output / folder.relative_to(args.shards)), *map(str, group)]
                for folder, in_folder in itertools.groupby(shards, lambda path: path.parent)
                for group in groups(list(in_folder), args.shards_per_task)
            ],
        )
    # Every shard is done, so this only adds up their counts.
    run([*filter_to, str(args.output), "--summary", str(args.output / "_summary.json"), str(args.shards)])


if __name__ == "__main__":
    main()
