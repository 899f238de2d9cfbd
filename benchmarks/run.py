"""Time every feature. Run it on a quiet machine, with the fonts that `.ci/run` installs."""

import argparse

import engine
import interfaces
import reading

PARTS = {
    part.__name__: part
    for part in (
        *(interfaces.studies, interfaces.studio, interfaces.survey),
        *(engine.engine, engine.psychophysics, reading.reader),
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--text", help="for the reader; by default Oz is downloaded")
    arguments = parser.parse_args()
    for name in arguments.only:
        print(name)
        PARTS[name](arguments.text)
