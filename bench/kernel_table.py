"""Lists the registers, spills and hot loop of GPU kernels, as compiled for an H100.

It needs no GPU, but `scripts/build compile_kernels`, and cuobjdump with nvdisasm on the PATH.
A world has no one hot loop, so only its registers and spills mean much.
"""

import argparse
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

COMPILER = Path(__file__).resolve().parents[1] / "build" / "compile_kernels"
# By its data sheet, an H100 issues so many instructions of single threads a second.
ISSUED, ISSUED_IN_DOUBLES = 33.4e12, 16.7e12
# A flight shorter than this, in f64 or f32, is a corner.
SKIN = re.compile(r" (3\.55271367\d*e-15|1\.90734863\d*e-06)")
INSTRUCTION = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(?:@\S+\s+)?([\w.]+)([^;]*);")


@dataclass(frozen=True)
class Loop:
    operations: list[str]

    def count(self, *prefixes: str) -> int:
        return sum(operation.startswith(prefixes) for operation in self.operations)

    @property
    def doubles(self) -> int:
        return self.count("DFMA", "DMUL", "DADD", "DSETP")

    @property
    def arithmetic(self) -> int:
        return self.doubles + self.count("FFMA", "FMUL", "FADD")


def hot_loop(cubin: Path) -> Loop:
    """Within a burst: the last that counts corners, or else that with the most arithmetic."""
    listing = subprocess.check_output(["cuobjdump", "-sass", str(cubin)], text=True)
    code = [(int(at, 16), name, rest) for at, name, rest in INSTRUCTION.findall(listing)]
    loops, flights = [], []
    for last, name, rest in code:
        if not name.startswith("BRA") or (first := int(re.findall(r"0x\w+", rest)[-1], 16)) >= last:
            continue
        body = [(inner, operands) for at, inner, operands in code if first <= at <= last]
        loop = Loop([inner for inner, _ in body])
        if loop.count("ATOMG") == 0:
            loops.append(loop)
            if any("SETP" in inner and SKIN.search(operands) for inner, operands in body):
                flights.append(loop)
    if flights and not cubin.stem.endswith("orbits"):
        return flights[-1]
    return max(loops, key=lambda loop: loop.arithmetic)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="of workloads of `carom bench`; by default all")
    parser.add_argument("--precision", default="f64")
    given = parser.parse_args()

    print("| Kernel | Registers | Bytes spilled | Instructions | FP64 | Local | Turns a second |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([str(COMPILER), folder, given.precision, *given.names], check=True)
        for cubin in sorted(Path(folder).glob("*.cubin")):
            log = cubin.with_suffix(".log").read_text()
            registers = re.findall(r"Used (\d+) registers", log)[0]
            spilled = max(map(int, re.findall(r"(\d+) bytes spill stores", log)))
            loop = hot_loop(cubin)
            size = len(loop.operations)
            ceiling = 1 / max(size / ISSUED, loop.doubles / ISSUED_IN_DOUBLES)
            cells = (cubin.stem, registers, spilled, size, loop.doubles, loop.count("LDL", "STL"))
            print("|", " | ".join(map(str, cells)), f"| {ceiling:.1e} |")


if __name__ == "__main__":
    main()
