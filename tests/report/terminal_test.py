"""The forms of `wavecc report` that are text."""

import json
import os
import re
import unittest

from command import HEAVY, CommandTest

CLANG = "clang-22 --target=amdgcn-amd-amdhsa -nogpulib -O2 kernels.cl".split()


def source_above(listing, mnemonic):
    """The source comments that the instructions of that name stand under."""
    found, comment = set(), None
    for line in listing.splitlines():
        if line.startswith("; "):
            comment = line[2:]
        elif mnemonic in line:
            found.add(comment)
    return found


class Summary(CommandTest):
    def test_names_the_limit_and_the_line_that_makes_the_peak(self):
        summary = self.wavecc("report heavy.comp")
        self.assertRegex(summary, r"Occupancy +\d+ of 16 waves on a SIMD, limited by VGPRs")
        self.assertRegex(summary, r"come from:\n +(7[2-9]|8[01]) +heavy.comp:7 +for \(int i = 0; i < 20; \+\+i\) kept")

    def test_its_advice_gives_the_waves_that_it_promises(self):
        for gpu in "gfx700", "gfx1030", "gfx1100":
            summary = self.wavecc(f"report heavy.comp --gpu {gpu}")
            waves, vgprs = map(int, re.search(r"(\d+) waves need at most (\d+) VGPRs", summary).groups())
            [fitted] = self.table(f"compile heavy.comp --gpu {gpu} --max-vgprs {vgprs} --stats=csv")
            self.assertEqual(int(fitted["Subgroups per SIMD"]), waves)
            [over] = self.table(f"compile heavy.comp --gpu {gpu} --max-vgprs {vgprs + 4} --stats=csv")
            self.assertLess(int(over["Subgroups per SIMD"]), waves)

    def test_versions_of_one_stage_stand_side_by_side(self):
        (self.folder / "other.comp").write_text(HEAVY.replace("sqrt(sum * data[i])", "sum"))
        alone = [self.table(f"report {name} --stats=csv")[0] for name in ("heavy.comp", "other.comp")]
        self.assertNotEqual(alone[0]["Instructions"], alone[1]["Instructions"])
        self.assertEqual(self.table("report heavy.comp other.comp --stats=csv"), alone)

    def test_keeps_control_characters_off_the_terminal(self):
        (self.folder / "a\x1b.comp").write_text(HEAVY.replace("64 * i];", "64 * i]; // \x1b[2J"))
        for form in "", "-S", "--live", "--cfg":
            self.assertNotIn("\x1b", self.wavecc(f"report {form}", "a\x1b.comp"))


class SourceLines(CommandTest):
    def test_each_stage_and_include_has_its_own(self):
        listing = self.wavecc("report lit.frag lit.vert -S")
        self.assertEqual(source_above(listing, "v_exp_f32"), {"lit.vert:6: colour = exp2(position);"})
        self.assertRegex(source_above(listing, "v_log_f32").pop(), r"tone.glsl:2: return log2\(x\);")

    def test_come_from_the_module_and_not_from_a_file_that_has_changed(self):
        for options in "-g", "-g --target-env vulkan1.3", "-gVS":
            (self.folder / "heavy.comp").write_text(HEAVY)
            self.tool("glslangValidator", "-V", *options.split(), "heavy.comp", "-o", "heavy.spv")
            (self.folder / "heavy.comp").write_text("changed\n" * 20)
            self.assertEqual(source_above(self.wavecc("report heavy.spv -S"), "v_sqrt_f32"),
                             {"heavy.comp:12: sum = sqrt(sum * data[i]);"}, options)

    def test_without_them_the_spirv_stands_in(self):
        self.tool("glslangValidator", "-V", "heavy.comp", "-o", "heavy.spv")
        text = self.tool("spirv-dis", "heavy.spv").splitlines()
        number = next(i for i, line in enumerate(text, 1) if " Sqrt " in line)
        self.assertEqual(source_above(self.wavecc("report heavy.spv -S"), "v_sqrt_f32"),
                         {f"heavy.spv (SPIR-V):{number}: {text[number - 1].strip()}"})
        self.assertIn("OpBitwiseXor", source_above(self.wavecc("report kernels.cl --entry narrow -S"), "_xor_").pop())

    def test_kernel_spirv_gives_its_own(self):
        self.tool(*"clang-15 --target=spir64 -O2 -gline-tables-only -emit-llvm -c kernels.cl -o kernels.bc".split())
        self.tool("llvm-spirv-15", "kernels.bc")
        self.assertRegex(source_above(self.wavecc("report kernels.spv --entry narrow -S"), "_xor_").pop(),
                         r"kernels.cl:8: data\[0\] = data\[1\] \^ by;")

    def test_dwarf_gives_them_but_only_named_folders_give_text(self):
        (self.folder / "out").mkdir()
        self.tool(*CLANG, "-mcpu=gfx1100", "-g", "-o", "out/kernels.hsaco")
        command = "report out/kernels.hsaco --entry narrow -S"
        self.assertRegex(source_above(self.wavecc(command), "_xor_").pop(), r"kernels.cl:8$")
        self.assertRegex(source_above(self.wavecc(command + " -I ."), "_xor_").pop(), r"kernels.cl:8: data\[0\] = ")


class Listings(CommandTest):
    def test_assembly_is_the_code_with_its_marks(self):
        listing = self.wavecc("report heavy.comp --gpu gfx1100 --wave 32 -S")

        def code(text):
            lines = (line.split(";")[0].strip() for line in text.splitlines())
            return [line for line in lines if line and not re.match(r"\.rept|\.endr|s_code_end", line)]

        self.assertEqual(code(listing), code(self.wavecc("compile heavy.comp --gpu gfx1100 --wave 32 -S")))
        self.assertEqual(source_above(listing, "  lanes part"), {"heavy.comp:10: if (sum.x > 0) {"})
        self.assertEqual(listing.count("  divergent"), listing.count("s_cbranch_exec"))
        self.assertLess(listing.count("  divergent"), listing.count("s_cbranch"))

    def test_spills_are_marked(self):
        listing = self.wavecc("report heavy.comp --max-vgprs 32 -S")
        self.assertEqual(len(re.findall(r"(?m)^  scratch_.*  scratch", listing)), listing.count("\n  scratch_"))
        self.assertIn("\n  scratch_store", listing)

    def test_live_registers_are_laid_out_for_rga_scripts(self):
        [row] = self.table("report heavy.comp --stats=csv")
        footers = {"VGPR": r"Maximum # VGPR used +(\d+), VGPRs allocated by HW: +(\d+) \(\d+ requested\)\n$",
                   "SGPR": r"Maximum # SGPR used +(\d+), SGPRs allocated : +(\d+)\n$"}
        for bank, footer in footers.items():
            listing = self.wavecc(f"report heavy.comp --live={bank.lower()}")
            lines = re.findall(r"(?m)^ *\d+ \| +(\d+) \| ([ :^vx]+) \| ", listing)
            self.assertEqual(len(lines), int(row["Instructions"]))
            for count, columns in lines:
                self.assertEqual(int(count), len(columns.replace(" ", "")))
            peak = max(int(count) for count, _ in lines)
            self.assertEqual(re.search(footer, listing).groups(), (str(peak), row[f"{bank}s"]))

    def test_graphviz_reads_the_graph_whatever_the_names(self):
        name = 'a"b\\N&lt;.comp'
        (self.folder / name).write_text(HEAVY)
        graph = json.loads(self.tool("dot", "-Tjson", input=self.wavecc("report --cfg", name)))
        self.assertTrue(any(step.get("text", "").startswith(name + ":") for step in graph["_ldraw_"]))
        self.assertEqual(sum(edge.get("label") == "divergent" for edge in graph["edges"]), 1)
        self.assertTrue(any(edge["head"] <= edge["tail"] for edge in graph["edges"]))


class Statistics(CommandTest):
    def test_are_those_of_compile_for_each_target(self):
        for inputs in "heavy.comp", "lit.vert lit.frag", "kernels.cl":
            found = self.table(f"report {inputs} --gpu hawaii,gfx1100 --wave 32,64 --stats=csv")
            expected = [row | {"GPU": gpu} for gpu, wave in (("gfx701", 64), ("gfx1100", 32), ("gfx1100", 64))
                        for row in self.table(f"compile {inputs} --gpu {gpu} --wave {wave} --stats=csv")]
            self.assertEqual(len(found), len(expected))
            for ours, theirs in zip(found, expected):
                self.assertEqual(ours, ours | theirs | {"Pipeline": inputs})

    def test_as_a_table_have_a_column_for_each_target(self):
        self.assertRegex(self.wavecc("report heavy.comp --gpu gfx900,navi31 --stats"),
                         r"^heavy.comp\nExecutable +Compute Shader +Compute Shader\nGPU +gfx900 +gfx1100\n")

    def test_compare_the_back_ends(self):
        rows = json.loads(self.wavecc("report heavy.comp --backend both --stats=json"))["rows"]
        for row, back_end in zip(rows, ("native", "llvm"), strict=True):
            [alone] = self.table(f"compile heavy.comp --backend {back_end} --stats=csv")
            self.assertEqual((row["Back end"], row["Code size"]), (back_end, int(alone["Code size"])))

    def test_of_a_foreign_kernel_agree_with_its_compiler(self):
        for gpu in "gfx900", "gfx1030", "gfx1100":
            self.tool(*CLANG, f"-mcpu={gpu}", "-o", "kernels.hsaco")
            notes = self.tool(*CLANG, f"-mcpu={gpu}", "-S", "-o", "-")
            [row] = self.table("report kernels.hsaco --entry wide --stats=csv")
            [rga] = self.table("report kernels.hsaco --entry wide --stats=rga")
            for value, note in ((row["Subgroups per SIMD"], "Occupancy:"), (rga["USED_VGPRs"], "NumVgprs:"),
                                (rga["ISA_SIZE"], "codeLenInByte =")):
                self.assertEqual(value, re.findall(rf"\.amdhsa_kernel wide\n[\s\S]*?; {note} (\d+)", notes)[0], note)
            self.assertIn(int(row["Live VGPRs"]), range(90, int(rga["USED_VGPRs"]) + 1))

    def test_have_rga_columns(self):
        header, row = self.wavecc("report heavy.comp --stats=rga").splitlines()
        self.assertEqual(header, "DEVICE,SCRATCH_MEM,THREADS_PER_WORKGROUP,WAVEFRONT_SIZE,AVAILABLE_LDS_BYTES,"
                         "USED_LDS_BYTES,AVAILABLE_SGPRs,USED_SGPRs,SGPR_SPILLS,AVAILABLE_VGPRs,USED_VGPRs,VGPR_SPILLS,"
                         "CL_WORKGROUP_X_DIMENSION,CL_WORKGROUP_Y_DIMENSION,CL_WORKGROUP_Z_DIMENSION,ISA_SIZE")
        self.assertRegex(row, r"^gfx1030,0,64,64,65536,0,106,\d+,0,256,\d+,0,64,1,1,\d+$")

    def test_of_saved_code_leave_out_what_it_does_not_record(self):
        [source] = self.table("report heavy.comp --stats=csv")
        self.wavecc("compile heavy.comp -o heavy.wvc")
        unknown = dict.fromkeys(["Back end", "Copies", "Spilled SGPRs", "Spilled VGPRs"], "")
        self.assertEqual(self.table("report heavy.wvc --stats=csv"), [source | unknown | {"Pipeline": "heavy.wvc"}])
        (self.folder / "list.txt").write_text("heavy heavy.comp\n")
        self.wavecc("batch list.txt --dump .")
        [raw] = self.table("report heavy.bin --raw --gpu gfx1030 --stats=csv")
        for column in "Instructions", "Code size", "VGPRs", "Live VGPRs", "Estimated cycles":
            self.assertEqual(raw[column], source[column], column)


class Occupancy(CommandTest):
    def test_is_reached_by_spilling(self):
        for inputs in "heavy.comp", "kernels.cl --entry wide":
            for command in "compile", "report":
                for gpu, waves in ("gfx700", 10), ("gfx1030", 12), ("gfx1100", 16):
                    [row] = self.table(f"{command} {inputs} --gpu {gpu} --wave 64 --occupancy {waves} --stats=csv")
                    self.assertEqual(int(row["Subgroups per SIMD"]), waves)
                    self.assertGreater(int(row["Spilled VGPRs"]), 0)
            [row] = self.table(f"batch {inputs} --wave 64 --occupancy 12 --csv -")
            self.assertEqual(int(row["Subgroups per SIMD"]), 12)

    def test_that_is_out_of_reach_is_an_error(self):
        (self.folder / "lds.comp").write_text(
            HEAVY.replace("void main() {", "shared vec4 tile[1024];\nvoid main() {")
            .replace("data[id] = sum;", "tile[id] = sum; barrier(); data[id] = tile[count];"))
        self.assert_refused("report lds.comp --occupancy 4", 1, "it has 16384 bytes of LDS, and they allow")
        self.assertIn("limited by LDS", self.wavecc("report lds.comp"))
        self.assert_refused("compile heavy.comp --occupancy 17", 1, "one holds at most 16")
        self.assert_refused("batch heavy.comp --occupancy 17 --csv new.csv", 1, "one holds at most 16")


class Refusals(CommandTest):
    def test_bad_usage_and_bad_input(self):
        self.wavecc("compile heavy.comp -o heavy.wvc")
        (self.folder / "junk.bin").write_bytes(b"\xff" * 16)
        for line, status, cause in [
            ("report heavy.comp -S --cfg", 2, "only one of"),
            ("report heavy.comp --passes", 2, "--passes is for the page"),
            ("report heavy.comp --gpu gfx1030,navi13x", 2, "navi13x"),
            ("compile heavy.comp --gpu gfx1030,gfx1100", 2, "only report takes several"),
            ("report heavy.comp -o heavy.comp", 2, "would replace the input"),
            ("report heavy.wvc --gpu gfx1030,gfx1100", 2, "for one target"),
            ("report heavy.wvc --occupancy 8", 2, "need a source"),
            ("report heavy.wvc heavy.comp", 2, "either sources or machine code"),
            ("report heavy.wvc --gpu gfx1100", 1, "the code is for gfx1030"),
            ("report heavy.comp --gpu gfx900 --wave 32 -o page.html", 1, "has no wave32"),
            ("report junk.bin --raw --gpu gfx1030", 1, "does not start with an instruction"),
        ]:
            self.assert_refused(line, status, cause)
        self.assertFalse(os.path.exists(self.folder / "page.html"))


if __name__ == "__main__":
    unittest.main()
