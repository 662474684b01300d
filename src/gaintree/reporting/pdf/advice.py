"""How to install Pango on this system. A PDF needs it, and pip cannot install it."""

import shutil
import sys

COMMANDS = {
    "apt-get": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "dnf": "sudo dnf install pango",
    "pacman": "sudo pacman -S pango",
    "apk": "apk add pango harfbuzz-subset",
}


def missing_libraries() -> str:
    return (
        f"A PDF report needs the Pango library, which was not found. {_remedy()}, or write an .html report."
    )


def _remedy() -> str:
    if sys.platform == "win32":
        return "Install MSYS2 and run `pacman -S mingw-w64-ucrt-x86_64-pango` in its shell"
    if sys.platform == "darwin":
        return "Run `brew install pango`"
    command = next((command for program, command in COMMANDS.items() if shutil.which(program)), None)
    return f"Run `{command}`" if command else "Install your system's pango package"
