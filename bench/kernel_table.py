"""Lists the registers, spills and hot loop of GPU kernels, as compiled for an H100.

It needs no GPU, but `scripts/build compile_kernels`, and cuobjdump with nvdisasm on the PATH.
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
    """That with the most arithmetic, of those that take no new member and draw no start."""
    listing = subprocess.check_output(["cuobjdump", "-sass", str(cubin)], text=True)
    code = [(int(at, 16), name, rest) for at, name, rest in INSTRUCTION.findall(listing)]
    loops = []
    for last, name, rest in code:
        if name.startswith("BRA") and (first := int(re.findall(r"0x\w+", rest)[-1], 16)) < last:
            loops.append(Loop([inner for at, inner, _ in code if first <= at <= last]))
    within_a_burst = [loop for loop in loops if loop.count("ATOMG") == 0]
    # Philox takes twenty wide products.
    return max(
        within_a_burst, key=lambda loop: loop.arithmetic / (1 + loop.count("IMAD.WIDE.U32") // 16)
    )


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
