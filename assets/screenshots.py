#!/usr/bin/env python3
"""Takes the manual's pictures from the running console. Needs tmux, the DejaVu fonts and Pillow.

With a folder as its argument it writes every screen there instead, on a dark and on a light background.
"""
import re
import subprocess
import sys
import time
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ASSETS = Path(__file__).resolve().parent
COLUMNS, ROWS, CELL = 112, 30, (12, 24)
FONTS = [ImageFont.truetype(f"DejaVuSansMono{style}.ttf", 20) for style in ("", "-Bold")]
# The text, the background, and the ANSI colours that the console uses.
DARK = "#d4d8de", "#15181d", {1: "#f47174", 2: "#7fcf8a", 5: "#d190ea", 6: "#5cc2d6"}
LIGHT = "#24292f", "#ffffff", {1: "#c62828", 2: "#1b7f37", 5: "#8e33b0", 6: "#0b7285"}
# Each picture's name, and the keys that lead to it from the one before.
TOUR = [("files", "j j j j j j"), ("review", "s Enter j j"), ("groups", "Escape"), ("commit", "c"), ("mapping", "Escape BTab j j j j"), ("type", "t Down Down"),
        ("raw", "Escape Escape j Enter Tab Tab l l l"), ("entry", "Tab"), ("sql", "Tab"), ("drift", "Escape g j Enter"), ("help", "?"),
        ("staged", "Escape Escape S"), ("loads", "C y 2 j"), ("entries", "3")]


def tmux(*words: str) -> str:
    return subprocess.run(["tmux", "-L", "landfall-pictures", *words], check=True, capture_output=True, text=True).stdout


def picture(screen: str, theme) -> Image.Image:
    text, background, colours = theme
    image = Image.new("RGB", ((COLUMNS + 2) * CELL[0], (ROWS + 1) * CELL[1]), background)
    draw, colour, modes = ImageDraw.Draw(image), None, set()
    for row, line in enumerate(screen.split("\n")):
        column = 0
        for codes, character in re.findall(r"\x1b\[([0-9;]*)m|(.)", line):
            for code in [] if character else re.findall(r"38;5;\d+|\d+", codes) or ["0"]:
                number = int(code.split(";")[-1])
                if ";" in code or 30 <= number <= 37:
                    colour = colours.get(number % 30)
                elif number in (0, 39):
                    colour, modes = None, modes if number else set()
                else:
                    modes = modes - {22: {1, 2}, 24: {4}, 27: {7}}.get(number, set()) | {number}
            if not character:
                continue
            ink, paper = "#858c96" if 2 in modes else colour or text, background
            ink, paper = (paper, ink) if 7 in modes else (ink, paper)
            x, y = (column + 1) * CELL[0], row * CELL[1] + CELL[1] // 2
            draw.rectangle([x, y, x + CELL[0], y + CELL[1]], fill=paper)
            draw.text((x, y), character, font=FONTS[1 in modes], fill=ink)
            if 4 in modes:
                draw.line([x, y + CELL[1] - 2, x + CELL[0], y + CELL[1] - 2], fill=ink)
            column += 1
    return image.quantize(64)


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ASSETS, check=True)
    tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), f"{ASSETS.parent}/target/release/landfall demo")
    try:
        time.sleep(2)
        for name, keys in TOUR if sys.argv[1:] else TOUR[:2]:
            for key in keys.split():
                tmux("send-keys", key)
                time.sleep(2 if key in "Sy" else 0.2)
            time.sleep(0.5)
            screen = tmux("capture-pane", "-p", "-e", "-N")
            for path, theme in [(f"{sys.argv[1]}/{name}-dark.png", DARK), (f"{sys.argv[1]}/{name}-light.png", LIGHT)] if sys.argv[1:] else [(ASSETS / f"{name}.png", DARK)]:
                picture(screen, theme).save(path, optimize=True)
    finally:
        tmux("kill-server")


if __name__ == "__main__":
    main()
