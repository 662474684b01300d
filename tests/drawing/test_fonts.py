"""Machines that lack fonts, and characters that no font has."""

import os
import shutil
import subprocess
import sys

import pytest
from support import CASES, table, write

import gaintree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets up fontconfig")


def run(folder, *arguments, families=(), tools=True):
    """The command on a machine that has only these font families, with or without fontconfig's tools."""
    (fonts := folder / "fonts").mkdir()
    for family in families:
        found = subprocess.run(["fc-match", "--format=%{file}", family], capture_output=True, text=True)
        shutil.copy(found.stdout, fonts)
    settings = folder / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{fonts}</dir><cachedir>{folder}</cachedir></fontconfig>")
    environment = os.environ | {"FONTCONFIG_FILE": str(settings)} | ({} if tools else {"PATH": ""})
    command = [sys.executable, "-m", "gaintree", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("tools", [True, False])
@pytest.mark.parametrize("job", ["diagram out.png", "diagram out.pdf", "report out.pdf"])
def test_with_no_fonts_nothing_is_drawn(tmp_path, job, tools):
    command, output = job.split()
    done = run(tmp_path, command, table("lenses"), "-o", output, tools=tools)
    assert done.returncode and not (tmp_path / output).exists()
    assert "e (U+0065)" in done.stderr and "Install Noto Sans with" in done.stderr


def test_svg_needs_no_fonts(tmp_path):
    assert run(tmp_path, "diagram", table("play-tennis-zh"), "-o", "out.svg").returncode == 0
    assert "天气" in (tmp_path / "out.svg").read_text("utf-8")


@pytest.mark.parametrize(("command", "tools"), [("diagram", True), ("diagram", False), ("report", True)])
def test_a_script_with_no_font_names_its_characters_and_what_to_install(tmp_path, command, tools):
    path = write(tmp_path, "a,y / 男,p / 女,q / 男,p / 女,q / שלום,r / שלום,r")
    done = run(tmp_path, command, path, "-o", "out.pdf", families=["Noto Sans"], tools=tools)
    assert done.returncode and not (tmp_path / "out.pdf").exists()
    assert all(part in done.stderr for part in ("男 (U+7537)", "Noto Sans CJK SC", "Noto Sans Hebrew"))


def warnings_about_fonts(caplog):
    return [line for line in caplog.messages if "font" in line]


@pytest.mark.parametrize("format", ["png", "pdf"])
def test_a_rare_character_in_a_diagram_gets_one_warning(caplog, format, engine):
    assert gaintree.diagram(CASES / "rare-character.csv").render(format)
    assert warnings_about_fonts(caplog) == ["No installed font has 𪚥 (U+2A6A5), so a box is drawn instead."]


def test_a_rare_character_in_a_report_gets_one_warning(caplog):
    assert gaintree.report(CASES / "rare-character.csv").pdf.startswith(b"%PDF")
    assert warnings_about_fonts(caplog) == ["No installed font has 𪚥 (U+2A6A5), so a box is drawn instead."]


def test_characters_that_have_fonts_or_need_none_get_no_warning(tmp_path, caplog, engine):
    path = write(tmp_path, 'a,y / 中文 שלום,p / a\u200db\ufe0f\u3000c,q / "x""\\&<",r')
    assert gaintree.diagram(path, keep="a", target="y").render("png")
    assert warnings_about_fonts(caplog) == []


def test_a_font_that_is_not_installed_is_named(trees):
    with pytest.raises(gaintree.GaintreeError, match="'No Such-Face' is not installed"):
        gaintree.diagram(trees("lenses"), font="No Such-Face").render("png")
