#!/usr/bin/env python3
"""Installs a build, and its Debian package, into scratch folders and uses them. ctest sets the environment."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["TENURE_BUILD"])
JDK = Path(os.environ["TENURE_JDK"])
COMMANDS = ("tenure", "tenure-lab", "tenure-stress")
PROGRAM = """
public class Hello {
    public static void main(String[] args) {
        System.gc();
        System.out.println(System.getProperty("java.vm.name") + " in " + System.getProperty("java.home"));
        for (String library : args) {
            System.loadLibrary(library);
        }
    }
}
"""


class InstallCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="tenure install ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.path = os.environ["PATH"]

    def command(self, *words: str | Path, code: int = 0) -> str:
        result = subprocess.run(words, cwd=self.folder, env={"PATH": self.path, "LC_ALL": "C.UTF-8"}, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, code, result.stdout)
        return result.stdout

    def check_prefix(self, prefix: Path) -> None:
        """Puts it on the PATH, and uses the three commands and the home's tools."""
        home = prefix / "lib/tenure"
        self.path = f"{prefix}/bin:{self.path}"
        self.assertEqual(sorted(os.listdir(prefix / "bin")), list(COMMANDS))
        self.assertEqual(sorted(os.listdir(home / "bin")), sorted(os.listdir(BUILD / "home/bin")))
        self.assertEqual(sorted(os.listdir(home / "lib/server")), sorted(os.listdir(BUILD / "home/lib/server")))
        for path in prefix.rglob("*"):
            self.assertFalse(path.resolve().is_relative_to(BUILD), path)
        (self.folder / "Hello.java").write_text(PROGRAM)
        self.command(home / "bin/javac", "Hello.java")
        self.assertEqual(self.command("tenure", "-Xshare:on", "Hello"), f"Tenure 64-Bit Server VM in {home}\n")
        self.command("tenure-lab", "sweep", "--runs", "1", "--out", "lab", "--", "Hello")
        self.assertIn(f"{home}/bin/tenure", (self.folder / "lab/results.csv").read_text())
        self.command("tenure-stress", "--runs", "1", "--", "Hello")


class PrefixTest(InstallCase):
    def install(self) -> Path:
        self.assertNotIn("Warning", self.command("cmake", "--install", BUILD, "--prefix", "prefix"))
        return self.folder / "prefix"

    def test_prefix_works_after_a_second_install_and_a_move(self) -> None:
        self.install()
        self.check_prefix(self.install().rename(self.folder / "moved"))

    def test_manifest_names_every_file(self) -> None:
        prefix = self.install()
        for line in (BUILD / "install_manifest.txt").read_text().splitlines():
            (self.folder / line).unlink()
        self.assertEqual([path for path in prefix.rglob("*") if path.is_symlink() or not path.is_dir()], [])

    def test_home_follows_an_update_and_a_move_of_the_jdk(self) -> None:
        prefix = self.install()
        self.check_prefix(prefix)
        link_jdk = prefix / "lib/tenure/lib/link-jdk"
        jdk = self.folder / "jdk"
        self.command("cp", "--recursive", "--symbolic-link", f"{JDK.resolve()}/.", jdk)
        self.command(link_jdk, jdk)

        for library, fate in (("libjaas.so", "libadded.so"), ("libjsound.so", "libjsound.old")):
            (jdk / "lib" / library).rename(jdk / "lib" / fate)
        (jdk / "release").unlink()
        (jdk / "release").write_text('JAVA_VERSION="17.0.99"\n')
        self.assertIn("17.0.99", self.command("tenure", "--full-version"))
        self.assertIn("Tenure", self.command("tenure", "Hello"))
        self.assertIn("not made for", self.command("tenure", "-Xshare:on", "Hello", code=1))
        self.command(link_jdk)
        self.command("tenure", "-Xshare:on", "Hello", "added")
        self.assertFalse((prefix / "lib/tenure/lib/libjsound.so").is_symlink())

        moved = jdk.rename(self.folder / "jdk-17.0.99")
        self.assertIn(f"run: {link_jdk}", self.command("tenure", "Hello", code=1))
        for wrong in (jdk, prefix / "lib/tenure"):
            self.assertIn("not the home of an OpenJDK 17", self.command(link_jdk, wrong, code=1))
        self.command(link_jdk, moved)
        self.assertIn("Tenure", self.command("tenure", "Hello"))

    def test_manual_pages_have_every_option_of_the_help(self) -> None:
        prefix = self.install()
        for name in COMMANDS:
            program = prefix / "bin" / name
            text = self.command(program, "--help")
            self.assertRegex(text, rf"Usage:\s+{name} ")
            if name == "tenure-lab":
                for subcommand in re.findall(r"^  (\w+) +[A-Z]", text, re.MULTILINE):
                    text += self.command(program, subcommand, "--help")
            page = prefix / f"share/man/man1/{name}.1"
            self.assertEqual(self.command("groff", "-man", "-ww", "-z", "-Tascii", page), "")
            shown = self.command("groff", "-man", "-Tascii", "-P-cbou", "-rHY=0", page)
            options = re.findall(r"^  (-XX:\+?\w+|--?[A-Za-z][a-z-]*)", text, re.MULTILINE)
            self.assertGreater(len(options), 5)
            self.assertEqual([option for option in options if option not in shown], [])
            self.assertEqual([other for other in COMMANDS if other not in shown], [])

    def test_flags_in_the_help_exist(self) -> None:
        tenure = BUILD / "home/bin/tenure"
        table = self.command(tenure, "-XX:+PrintFlagsFinal", "--version").split()
        flags = re.findall(r"-XX:\+?(\w+)", self.command(tenure, "--help"))
        self.assertIn("PrintFlagsFinal", flags)
        self.assertEqual([flag for flag in flags if flag not in table], [])
        self.assertIn("Usage: java", self.command(BUILD / "home/bin/java", "--help"))


class PackageTest(InstallCase):
    def dpkg(self, *arguments: str | Path) -> None:
        """Works on a root and a database of its own."""
        root = self.folder / "root"
        root.mkdir(exist_ok=True)
        self.path += ":/usr/sbin:/sbin"
        self.command("dpkg", f"--root={root}", f"--log={self.folder}/dpkg.log", "--force-not-root",
                     "--force-script-chrootless", *arguments)

    def build_stand_in(self, needs: str) -> str:
        """A package that claims to be the dependencies, and has the JDK's folder."""
        provides = ", ".join(f"{need.split()[0]} (= 9:9)" for need in needs.split(","))
        (self.folder / "system/DEBIAN").mkdir(parents=True)
        (self.folder / "system/DEBIAN/control").write_text(
            f"Package: system\nVersion: 1\nArchitecture: amd64\nMaintainer: none\nProvides: {provides}\n"
            "Description: stand-in\n")
        (self.folder / "system" / JDK.relative_to("/") / "lib").mkdir(parents=True)
        self.command("dpkg-deb", "--build", "system")
        return "system.deb"

    def test_package_installs_works_follows_the_jdk_and_goes(self) -> None:
        self.command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        package, = self.folder.glob("tenure_*_amd64.deb")
        needs = self.command("dpkg-deb", "--field", package, "Depends")
        for name in ("openjdk-17-jdk-headless", "libjs-chart.js", "libglib2.0", "libjansson", "zlib1g"):
            self.assertIn(name, needs)
        self.assertNotIn("libgcc", needs)  # the compiler may be newer than Debian's
        system = self.build_stand_in(needs)
        self.dpkg("--install", system)
        self.dpkg("--install", package)
        prefix = self.folder / "root/usr"
        self.check_prefix(prefix)
        self.assertTrue((prefix / "lib/tenure/bin/javac").samefile(prefix / "lib/tenure/bin/tenure"))
        used_kb = sum({path.lstat().st_ino: path.lstat().st_size for path in prefix.rglob("*")}.values()) / 1024
        claimed_kb = int(self.command("dpkg-deb", "--field", package, "Installed-Size"))
        self.assertAlmostEqual(claimed_kb, used_kb, delta=used_kb / 10)

        link = prefix / "lib/tenure/lib/libjaas.so"
        link.unlink()
        self.dpkg("--install", system)
        self.assertTrue(link.exists())

        link.with_name("libunknown.so").symlink_to("../jdk/lib/libunknown.so")
        self.dpkg("--remove", "tenure")
        self.assertEqual([path for path in prefix.rglob("*") if "tenure" in path.name], [])


if __name__ == "__main__":
    unittest.main()
