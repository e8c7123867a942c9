#!/usr/bin/env python3
"""Gets wavecc in each way that docs/installing.md gives, and uses it from outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import programs

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WAVECC_BUILD", ROOT / "build"))


class Uses:
    """What every way must give. Each sets `prefix` and `icd`."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="wavecc tést-")))
        for name, text in {"user.c": programs.COMPILE, "user.cpp": programs.COMPILE, "opencl.c": programs.OPENCL,
                           "fill.comp": programs.FILL, "zeros.bin": "\0" * 8}.items():
            (cls.folder / name).write_text(text)
        (cls.folder / "my headers").mkdir()
        shutil.copy(ROOT / "examples/saxpy.cl", cls.folder)
        cls.call("glslangValidator --target-env vulkan1.3 -DWIDTH=2 -DVALUE=65 fill.comp -o fill.spv")
        cls.obtain()

    @classmethod
    def call(cls, *words, stdin=None, **variables):
        """A first word that is text may hold several."""
        command = [*(words[0].split() if isinstance(words[0], str) else words[:1]), *words[1:]]
        result = subprocess.run(command, cwd=cls.folder, input=stdin and (cls.folder / stdin).read_bytes(),
                                capture_output=True, env={**os.environ, "WAVECC_NO_CACHE": "1", **variables})
        if result.returncode != 0:
            raise AssertionError(f"{command} gave {result.returncode}\n{(result.stdout + result.stderr).decode()}")
        return result.stdout.decode()

    @classmethod
    def wavecc(cls, line):
        return cls.call(cls.prefix / "bin/wavecc", *line.split())

    @classmethod
    def configure(cls, build, language, get_wavecc, *options):
        source = "user.c" if language == "C" else "user.cpp"
        (cls.folder / "my headers/width.glsl").write_text("#define WIDTH 2\n")
        (cls.folder / "CMakeLists.txt").write_text(
            programs.PROJECT.format(language=language, get_wavecc=get_wavecc, source=source))
        cls.call("cmake -S . -B", build, *options)

    def expect_embedded_shader_follows_its_include(self, build):
        self.call("cmake --build", build)
        self.assertEqual(self.call(f"{build}/user", stdin="fill.spv"), "gfx1100 2 same 2 saxpy")
        self.assertNotIn("Compiling the shader", self.call("cmake --build", build))
        (self.folder / "my headers/width.glsl").write_text("#define WIDTH 128\n")
        self.assertEqual(re.findall(r"Compiling the shader (\w+)", self.call("cmake --build", build)), ["fill"])
        self.assertRegex(self.call(f"{build}/user", stdin="fill.spv"), r"^gfx1100 2 \w+ 128 saxpy$")

    def test_the_command_runs_a_shader_with_its_own_libraries(self):
        run = "run fill.comp -DWIDTH=2 -DVALUE=65 --buffer 0:0=zeros:8 --print 0:0=u32"
        self.assertEqual(self.wavecc(run), "65\n66\n")
        if (BUILD / "lib/libwavecc-llvm.so").exists():
            self.assertEqual(self.wavecc(run + " --backend llvm"), "65\n66\n")
        for program in [self.prefix / "bin/wavecc", *self.prefix.glob("lib*/**/*.so")]:
            self.assertNotIn(str(BUILD), self.call("readelf --dynamic", program))

    def test_the_vulkan_driver_runs_a_shader(self):
        self.call(BUILD / "bin/vulkan-run", *"fill.spv --buffer 0:0=zeros.bin --save 0:0=out.bin".split(),
                  VK_DRIVER_FILES=self.prefix / "share/vulkan/icd.d/wavecc_icd.json")
        self.assertEqual((self.folder / "out.bin").read_bytes(), b"A\0\0\0B\0\0\0")

    def test_the_opencl_driver_has_the_maths_library(self):
        self.call("cc opencl.c -lOpenCL -o opencl")
        self.assertEqual(self.call("./opencl", OCL_ICD_VENDORS=self.icd), "10.000")


class Installed(Uses, unittest.TestCase):
    @classmethod
    def obtain(cls):
        cls.prefix = cls.folder / "prefix"
        cls.icd = cls.prefix / "etc/OpenCL/vendors"
        cls.call("cmake --install", BUILD, "--prefix", "prefix")

    def test_find_package_gives_the_library_and_the_shader_function(self):
        for language, generator in ("C", "Ninja"), ("CXX", "Unix Makefiles"):
            self.configure(language, language, "find_package(wavecc 0.1 REQUIRED)", "-G", generator,
                           f"-DCMAKE_PREFIX_PATH={self.prefix}")
            self.expect_embedded_shader_follows_its_include(language)

    def test_pkg_config_gives_the_library_by_its_versioned_name(self):
        folder = next(self.prefix.rglob("wavecc.pc")).parent
        # A relative path, since pkg-config mangles accents.
        flags = shlex.split(self.call("pkg-config --cflags --libs wavecc",
                                      PKG_CONFIG_PATH=folder.relative_to(self.folder)))
        for compiler in "cc user.c", "c++ user.cpp":
            self.call(compiler + " -o user", *flags)
            self.assertEqual(self.call("./user", stdin="fill.spv", LD_LIBRARY_PATH=folder.parent), "gfx1100 2")
            self.assertIn("[libwavecc.so.0]", self.call("readelf --dynamic user"))

    def test_the_man_page_has_every_command_and_option(self):
        page = self.prefix / "share/man/man1/wavecc.1"
        self.assertEqual(self.call("sh -c", 'groff -man -ww -z "$0" 2>&1', page), "")
        text = self.call("groff -man -Tascii -P-cbou -rLL=300n", page)
        commands = re.findall(r"^  ([a-z]+)  ", self.wavecc("--help"), re.MULTILINE)
        self.assertIn("diff", commands)
        for command in commands:
            self.assertIn(f"wavecc {command}\n", text)
            for option in set(re.findall(r"--[a-z-]+", self.wavecc(f"{command} --help"))) - {"--help"}:
                self.assertIn(option, text)
        self.assertRegex(text, r"--fail-unmatched\s+Fail if a shader was added or removed\n")

    def test_bash_completes_commands_options_and_values(self):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    "$(complete -p wavecc | sed 's/.*-F //; s/ .*//')" "$1" "${@: -1}" "${@: -2:1}"
                    echo "${COMPREPLY[@]}" """
        rows = {"di": "disasm diff", "diff --fail": "--fail-above --fail-unmatched", "compile --outp": "--output",
                "run --gpu navi21": "navi21", "run --gpu = gfx110": "gfx1100 gfx1101 gfx1102 gfx1103",
                "compile --wave 3": "32", "compile --stats = j": "json", "compile fi": ""}
        for line, expected in rows.items():
            self.assertEqual(self.call("bash -c", script, self.prefix / "share/bash-completion/completions/wavecc",
                                       self.prefix / "bin/wavecc", *line.split()).strip(), expected, line)


class Packaged(Uses, unittest.TestCase):
    """The package is unpacked, not installed, so that the test leaves the system alone."""

    @classmethod
    def obtain(cls):
        # dpkg's tools do not take every name of a folder.
        work = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.call("cpack -B", work, "--config", BUILD / "CPackConfig.cmake")
        cls.package = next(Path(work).glob("wavecc_*.deb"))
        cls.call("dpkg-deb --extract", cls.package, "root")
        cls.prefix = cls.folder / "root/usr"
        cls.icd = cls.folder / "unpacked.icd"
        cls.icd.write_text(str(cls.folder / "root") + (cls.folder / "root/etc/OpenCL/vendors/wavecc.icd").read_text())

    def test_it_depends_on_what_it_links_runs_and_reads(self):
        needed = set(re.findall(r"(?:^|, )([^ ,\n]+)", self.call("dpkg-deb --field", self.package, "Depends")))
        self.assertLessEqual({"libc6", "zlib1g", "glslang-tools", "clang-22", "libclc-15"}, needed)


class Fetched(Uses, unittest.TestCase):
    """It builds the last commit again, with the compilers that CC and CXX name.

    Precompiled headers are off, since they hide a missing include.
    """

    @classmethod
    def obtain(cls):
        commit = cls.call("git -C", ROOT, "rev-parse", "HEAD").strip()
        cls.configure("user", "C", f"""include(FetchContent)
            FetchContent_Declare(wavecc GIT_REPOSITORY "{ROOT.as_uri()}" GIT_TAG {commit})
            FetchContent_MakeAvailable(wavecc)""", "-G", "Ninja", "-DWAVECC_WERROR=ON",
                      "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON")
        cls.call("cmake --build user")
        cls.prefix = cls.folder / "user/_deps/wavecc-build"
        cls.icd = cls.prefix / "etc/OpenCL/vendors"

    def test_it_gives_the_library_and_the_shader_function(self):
        self.expect_embedded_shader_follows_its_include("user")


if __name__ == "__main__":
    unittest.main()
