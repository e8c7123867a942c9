"""The benchmark's scripts must notice a wrong byte, and get their means right."""

import struct
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import assembler, corpus, findings, phases, ratios, tables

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


class Phases(unittest.TestCase):
    def test_weighs_pipelines_alike_and_puts_a_pass_in_the_phase_before_it(self):
        shares = phases.shares_of(["a,read,1", "a,abi,1", "a,new,2", "b,read,3000", "b,abi,1000"])
        costs = phases.costs(shares, 0.06)
        self.assertAlmostEqual(costs["Reading SPIR-V"], 3)
        self.assertAlmostEqual(costs["Lowering"], 3)
        self.assertRegex(phases.report(shares, 0.06), r"Lowering.* 3.00% .*EXCEEDED.*abi 25%, new 25%")
        self.assertNotIn("EXCEEDED", phases.report(shares, 0.03))


class Findings(unittest.TestCase):
    def run_of(self, ours, theirs):
        def rows(figures):
            return {str(index): dict.fromkeys([*ratios.QUALITY, ratios.TIME], "100")
                    | {ratios.TIME: str(time), "Instructions": str(count), "Spilled SGPRs": str(spills),
                       "Spilled VGPRs": "0"} for index, (time, count, spills) in enumerate(figures)}

        return findings.Run("set", "chip", rows(ours), rows(theirs), {})

    def cells(self, table):
        return [cell.strip() for cell in table.splitlines()[-1].strip("|").split("|")]

    def test_counts_the_losses_that_a_mean_hides(self):
        run = self.run_of([(10, 50, 1), (200, 200, 1)], [(320, 100, 1), (100, 100, 0)])
        self.assertEqual(self.cells(findings.means([run]))[:5],
                         ["set, chip", "2", "4.0×", "0.10 and 0.21", "1.000 (1.25)"])
        self.assertEqual(self.cells(findings.losses([run])), [
            "set, chip", "1", "0.5×", "1 (50.0%), worst 2.00", "0 (0.0%), worst 1.00", "0 (0.0%), worst 1.00", "1"])

    def test_draws_a_loss_on_the_far_side_of_the_rival(self):
        picture = ElementTree.fromstring(findings.picture([self.run_of([(10, 140, 0)] * 2, [(100, 100, 0)] * 2)]))
        speed, length = picture.findall("{*}circle")[:2]
        rivals = [float(line.get("d")[1:].split()[0]) for line in picture.findall("{*}path[@class='rival']")]
        self.assertEqual([speed.get("class"), length.get("class")], ["wins", "loses"])
        self.assertGreater(float(length.get("cx")), rivals[1])


class Page(unittest.TestCase):
    def test_replaces_only_the_named_place(self):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.md")
            page.write_text("<!-- a -->\nold\n<!-- end -->\n<!-- b -->\nkept\n<!-- end -->\n")
            tables.fill(page, "a", "new")
            self.assertEqual(page.read_text(), "<!-- a -->\n\nnew\n\n<!-- end -->\n<!-- b -->\nkept\n<!-- end -->\n")
            self.assertRaises(SystemExit, tables.fill, page, "c", "new")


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
