"""`python -m tests.fuzz TARGET SECONDS` runs one target under atheris. What breaks it is saved in build/fuzz/."""

import random
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arbitre"]):
    from tests.fuzz.forgeries import forged
    from tests.fuzz.targets import TARGETS

LARGEST_EXPORT = 200_000


def forge(data, most, seed):
    return forged(data, random.Random(seed), lambda part: atheris.Mutate(part, len(part) + 16))[:most]


def main(name, seconds):
    check, examples = TARGETS[name]
    findings = Path("build", "fuzz")
    corpus = findings / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, example in enumerate(examples()):
        (corpus / f"example-{number}").write_bytes(example)
    flags = [f"-max_total_time={seconds}", "-timeout=60", f"-artifact_prefix={findings}/{name}-", "-verbosity=0"]
    flags += ["-print_final_stats=1", "-print_funcs=0", f"-max_len={LARGEST_EXPORT if name == 'exports' else 400}"]
    atheris.Setup([sys.argv[0], *flags, str(corpus)], check, custom_mutator=forge if name == "exports" else None)
    atheris.Fuzz()


main(*sys.argv[1:])
