"""The benchmark's scripts must notice a wrong byte, and get their means right."""

import struct
import tempfile
import unittest
from pathlib import Path

import assembler
import corpus
import ratios

LOOP = ".L0:\n  s_branch .L0\n  s_endpgm\n"
LOOP_BYTES = struct.pack("<2I", 0xBF82FFFF, 0xBF810000)


class Assembler(unittest.TestCase):
    def problems(self, **shaders):
        with tempfile.TemporaryDirectory() as folder:
            for name, (text, code) in shaders.items():
                Path(folder, f"{name}.s").write_text(text)
                Path(folder, f"{name}.bin").write_bytes(code)
            return assembler.mismatches(Path(folder), list(shaders), "gfx1030", 64)

    def test_accepts_shaders_that_share_labels(self):
        self.assertEqual(self.problems(a=(LOOP, LOOP_BYTES), b=(LOOP, LOOP_BYTES)), [])

    def test_names_each_shader_that_is_wrong(self):
        problems = self.problems(
            good=(LOOP, LOOP_BYTES),
            changed=(LOOP, LOOP_BYTES[:7] + b"\0"),
            unknown=("s_nothing\n", LOOP_BYTES),
            data=("  .long 0xbf82ffff, 0xbf810000  ; unknown instruction\n", LOOP_BYTES))
        self.assertEqual(len(problems), 3)
        self.assertRegex("\n".join(problems), "changed: .*offset 0x7\nunknown: .*rejects.*\ndata: .*given as data")


class Ratios(unittest.TestCase):
    def test_takes_geometric_means_over_the_pipelines_that_both_compiled(self):
        def row(time, instructions):
            return dict.fromkeys(ratios.QUALITY, "0") | {"Microseconds": time, "Instructions": instructions}

        ours = {"a": row("10", "400"), "b": row("10", "9"), "only ours": row("1", "1")}
        theirs = {"a": row("20", "100"), "b": row("80", "9")}
        self.assertIn("4.00x the speed and 2.000x the instructions", ratios.report(ours, theirs, True, 1, "RADV"))


class Corpus(unittest.TestCase):
    def test_cuts_modules_out_of_other_data(self):
        function = [5 << 16 | corpus.OP_FUNCTION, 1, 2, 0, 3, 1 << 16 | corpus.OP_FUNCTION_END]
        module = [0x07230203, 0x10000, 0, 4, 0, *function, *function]
        library = b"odd" + corpus.to_bytes(module) * 2 + b"other data"
        self.assertEqual(list(corpus.embedded_modules(library)), [module, module])

    def test_sets_only_the_tiles_that_can_be_specialised(self):
        def module(rows_opcode, rows, columns):
            return [0, 0, 0, 0, 0, 4 << 16 | rows_opcode, 1, 2, rows, 4 << 16 | corpus.OP_SPEC_CONSTANT, 1, 3, columns,
                    7 << 16 | corpus.OP_TYPE_COOPERATIVE_MATRIX, 4, 1, 1, 2, 3, 1]

        words = module(corpus.OP_SPEC_CONSTANT, 4, 2)
        self.assertTrue(corpus.set_matrix_tiles(words))
        self.assertEqual(words, module(corpus.OP_SPEC_CONSTANT, 16, 16))
        self.assertFalse(corpus.set_matrix_tiles(module(corpus.OP_CONSTANT, 8, 16)))


if __name__ == "__main__":
    unittest.main()
