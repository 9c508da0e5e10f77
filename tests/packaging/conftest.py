import sys
from pathlib import Path

# packaging/ is a folder of scripts: as a package it would hide the library of that name.
sys.path.append(str(Path(__file__).resolve().parents[2] / "packaging"))
