"""The report's page, in headless Chromium."""

import json
import re
import unittest
from pathlib import Path
from urllib.parse import unquote

from command import HEAVY, CommandTest

CHROMIUM = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1500,950", "--dump-dom"]
LISTENER = "<script>const errors = []; addEventListener('error', event => errors.push(event.message));</script>"
USER = Path(__file__).with_name("user.js").read_text()


class Page(CommandTest):
    def browse(self, line, script, *more):
        """Makes a page and runs the script in it. That fills the object `seen`, which comes back."""
        self.wavecc(f"report {line} -o page.html", *more)
        page = self.folder / "page.html"
        text = page.read_text().replace("<body>", "<body>" + LISTENER, 1)
        page.write_text(f"{text}<script>{USER}\nconst seen = {{}};\ntry {{ {script} }}"
                        "catch (error) { errors.push(error.stack); }\nfinish(seen);</script>")
        dom = self.tool(*CHROMIUM, f"--user-data-dir={self.folder}/profile", page.as_uri(), timeout=300)
        result = json.loads(unquote(re.search(r"FINDINGS (\S+)", dom)[1]))
        self.assertEqual(result["errors"], [])
        return result["findings"]

    def test_links_source_assembly_and_registers(self):
        seen = self.browse("heavy.comp", """
            seen.cards = textsOf(".card");
            seen.first = textsOf(".assembly .chosen .tag");
            seen.holder = textsOf(".holder > *").slice(0, 3);
            seen.held = textsOf(".holder .meter").reduce((sum, each) => sum + Number(each), 0);
            click(".holder", "heavy.comp:7");
            seen.maker = textsOf(".source .chosen .text");
            click(".source .row", "sqrt(");
            seen.ofLine = textsOf(".assembly .related .text, .assembly .chosen .text").join();
            seen.inView = isInView(".assembly .chosen");
            search("v_cmp");
            seen.ofCompare = textsOf(".source .chosen .text");
            const offset = () => textsOf(".assembly .chosen .cell")[0];
            const before = offset();
            press(".assembly .list", "ArrowDown");
            seen.steps = offset() > before;
            search("s_cbranch_execz");
            const label = textsOf(".assembly .chosen a")[0];
            click(".assembly .chosen a", label);
            seen.follows = all(".assembly .chosen")[0].previousSibling.textContent === `${label}:`;
            const canvas = all("canvas")[0];
            canvas.dispatchEvent(new PointerEvent("pointerdown", { clientX: canvas.getBoundingClientRect().left }));
            seen.atLeft = [offset(), textsOf(".holder").join()];
            click(".live button", "SGPRs");
            click(".live button", "To the peak");
            seen.scalars = textsOf(".moment b");
            click("#tabs button", "Control flow");
            seen.divergent = all(".flow .divergent").length;
            seen.loop = textsOf(".flow .block").filter(text => text.includes("counted"));
            click(".flow .block", "counted");
            seen.backInCode = textsOf("#tabs [aria-pressed=true]");
        """)
        [row] = self.table("report heavy.comp --stats=csv")
        lines = HEAVY.splitlines()
        self.assertIn(f"{row['Subgroups per SIMD']} of 16 waves, limited by VGPRs", seen["cards"][0])
        self.assertIn(f"at most {row['VGPRs for more waves']} VGPRs", seen["cards"][0])
        self.assertIn("transcendental", seen["cards"][4])
        self.assertEqual(seen["first"], ["peak"])
        self.assertEqual(seen["held"], int(row["Live VGPRs"]))
        self.assertEqual(seen["holder"][2], lines[6].strip())
        self.assertEqual(seen["maker"], [lines[6]])
        self.assertIn("v_sqrt_f32", seen["ofLine"])
        self.assertNotIn("buffer_store", seen["ofLine"])
        self.assertEqual(seen["ofCompare"], [lines[9]])
        self.assertTrue(seen["inView"] and seen["steps"] and seen["follows"], seen)
        self.assertEqual(seen["atLeft"][0], "000000")
        self.assertIn("the launch v0", seen["atLeft"][1])
        self.assertEqual(seen["scalars"], [f"{row['Live SGPRs']} SGPRs"])
        self.assertEqual(seen["divergent"], 1)
        self.assertTrue(seen["loop"])
        self.assertEqual(seen["backInCode"], ["Code"])

    def test_compares_targets_and_shows_passes_in_both_themes(self):
        targets = "lit.vert lit.frag --gpu gfx1030,gfx1100 --backend both"
        seen = self.browse(targets + " --passes", """
            seen.themes = [0, 1].map(() => {
              click("#theme", "");
              return [getComputedStyle(document.body).backgroundColor,
                      Math.min(...all("body span, body p, body h2, body button").map(contrastOf))];
            });
            click("#targets button", "gfx1100 wave64 llvm");
            seen.noSource = textsOf(".source .empty").length;
            click("#shaders button", "Fragment");
            seen.target = textsOf("#targets [aria-pressed=true]");
            click("#tabs button", "Compare");
            seen.sizes = [...withText("tr", "Code size").cells].slice(1).map(cell => cell.firstChild.textContent);
            click("#tabs button", "Passes");
            click(".passes button", "abi");
            seen.ir = textsOf(".ir .text").join();
        """)
        (first, first_contrast), (second, second_contrast) = seen["themes"]
        self.assertNotEqual(first, second)
        self.assertGreaterEqual(min(first_contrast, second_contrast), 4.5)
        self.assertEqual((seen["noSource"], seen["target"]), (1, ["gfx1100 wave64 llvm"]))
        rows = self.table(f"report {targets} --stats=csv")
        self.assertEqual(seen["sizes"], [row["Code size"] for row in rows if "Fragment" in row["Executable"]])
        self.assertIn("FLog2", seen["ir"])
        self.assertNotIn("FExp2", seen["ir"])

    def test_text_stays_text_and_nothing_is_fetched(self):
        markup = "</script><!--<script><img src=x onerror=errors.push(1)>&amp;{{data}}\u2028"
        name = "<img src=x>&lt;'\".comp"
        (self.folder / name).write_bytes(HEAVY.replace("64 * i];", f"64 * i]; // {markup}").encode() + b"// \xff\n")
        seen = self.browse("", """
            seen.title = textsOf("h1");
            seen.source = textsOf(".source .text").join("\\n");
            seen.foreign = 0;
            for (const tab of textsOf("#tabs button")) {
              click("#tabs button", tab);
              seen.foreign += all("img, link, iframe, [src], [href]").length;
            }
        """, name)
        self.assertEqual(seen["title"], [name])
        self.assertIn(markup, seen["source"])
        self.assertEqual(seen["foreign"], 0)

    def test_a_long_shader_has_elements_only_for_what_is_in_view(self):
        step = "  sum = sum.yzwx * sum + {0}.5; if (sum.x > data[id + {0}].x) {{ data[id + {0}] = sum; return; }}\n"
        steps = "".join(map(step.format, range(1500)))
        (self.folder / "long.comp").write_text(HEAVY.replace("  data[id] = sum;", steps + "  data[id] = sum;"))
        self.assertGreater(int(self.table("report long.comp --stats=csv")[0]["Instructions"]), 20000)
        seen = self.browse("long.comp", """
            search("s_endpgm");
            press(".assembly .list", "ArrowUp");
            seen.line = textsOf(".source .chosen .text");
            seen.inView = isInView(".source .chosen") && isInView(".assembly .chosen");
            seen.elements = [all("*").length];
            const list = all(".assembly .list")[0];
            for (const distance of [-100, -5000, 250]) {
              list.scrollTop += distance;
              list.dispatchEvent(new Event("scroll"));
            }
            const { left, top, height } = list.getBoundingClientRect();
            const hasRowAt = y => document.elementFromPoint(left + 9, y).closest(".row") !== null;
            seen.filled = hasRowAt(top + 1) && hasRowAt(top + height - 20);
            seen.offsets = textsOf(".assembly .list .cell:first-child");
            click("#tabs button", "Control flow");
            seen.blockInView = isInView(".flow .chosen");
            seen.elements.push(all("*").length);
        """)
        self.assertEqual(seen["line"], ["  data[id] = sum;"])
        self.assertTrue(seen["inView"] and seen["filled"] and seen["blockInView"], seen)
        self.assertEqual(seen["offsets"], sorted(set(seen["offsets"])))
        self.assertLess(max(seen["elements"]), 3000)


if __name__ == "__main__":
    unittest.main()
