"""Confirms that LLVM's assembler makes of a shader's text the bytes that wavecc made."""

import re
import subprocess
import tempfile
from pathlib import Path

# wavecc prints as data, with a comment, an instruction that the assembler would not take. Such text proves nothing.
UNSPELLED = re.compile(r"^\s*\.long .*;.*", re.MULTILINE)


def mismatch(stems: list[Path], gpu: str, wave: int) -> str | None:
    """Assembles the files STEM.s as one, and says how the result differs from the files STEM.bin."""
    texts = [Path(f"{stem}.s").read_text().replace(".L", f".L{number}_") for number, stem in enumerate(stems)]
    text = "".join(texts)
    if unspelled := UNSPELLED.search(text):
        return f"an instruction is given as data: {unspelled[0].strip()}"
    with tempfile.TemporaryDirectory() as folder:
        elf, code = Path(folder, "code.o"), Path(folder, "code.bin")
        features = f"+wavefrontsize{wave}" + (",+real-true16" if re.fullmatch(r"gfx1[12]\d\d", gpu) else "")
        command = ["llvm-mc-22", "-triple=amdgcn", f"-mcpu={gpu}", f"-mattr={features}", "-filetype=obj"]
        result = subprocess.run([*command, "-o", str(elf)], input=text, capture_output=True, text=True)
        if result.returncode != 0:
            return "llvm-mc rejects the text: " + " ".join(result.stderr.splitlines()[:2])
        subprocess.run(["llvm-objcopy-22", "-O", "binary", "--only-section=.text", elf, code], check=True)
        theirs = code.read_bytes()
    ours = b"".join(Path(f"{stem}.bin").read_bytes() for stem in stems)
    if ours == theirs:
        return None
    offset = next((at for at, (a, b) in enumerate(zip(ours, theirs)) if a != b), min(len(ours), len(theirs)))
    return f"llvm-mc's bytes differ at offset {offset:#x}"


def mismatches(folder: Path, names: list[str], gpu: str, wave: int) -> list[str]:
    """A line for each shader that differs. They go to the assembler one by one only if they differ as a whole."""
    if not names or not mismatch([folder / name for name in names], gpu, wave):
        return []
    each = ((name, mismatch([folder / name], gpu, wave)) for name in names)
    return [f"{name}: error: {problem}" for name, problem in each if problem] or ["they differ only when joined"]
