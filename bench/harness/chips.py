"""The chips that the scripts take: one of each generation."""

# With the name by which Mesa's stand-in for the kernel driver knows the chip, or the nearest that it has.
RADV_NAMES = {
    "gfx600": "pitcairn",
    "gfx700": "bonaire",
    "gfx803": "polaris10",
    "gfx900": "vega10",
    "gfx1010": "navi10",
    "gfx1030": "navi21",
    "gfx1100": "navi31",
    "gfx1151": "strix1",
    "gfx1201": "gfx1201",
}


def wave_sizes(gpu: str) -> list[int]:
    """For a chip as LLVM spells it."""
    return [32, 64] if len(gpu) == len("gfx1010") else [64]
