"""What `arbitre verify` says of a report, in a terminal or in a browser."""

from collections.abc import Iterator

import msgspec

from arbitre.domain.games.registry import RULESETS
from arbitre.domain.kernel.words import Lang, excerpt
from arbitre.service.log.export import Export
from arbitre.service.log.verifier import Report

MOST_LISTED = 20


def lines(export: Export, report: Report, receipts: int, lang: Lang) -> Iterator[str]:
    """`receipts` is how many were given. The lines hold text from the log."""
    yield from _told(report, receipts, lang)
    if missing := missing_game(export, lang):
        yield missing


def not_checked(lang: Lang) -> str:
    return lang(
        "NOT CHECKED: this verifier does not know the rules of some entries. Update Arbitre, or install its game.",
        "NON VÉRIFIÉ : les règles de certaines entrées sont inconnues ici. Mettez Arbitre à jour, ou installez le jeu.",
    )


def status(report: Report) -> int:
    """The exit status of `arbitre verify`."""
    return 1 if report.failed else 3 if report.newer else 0


def _told(report: Report, receipts: int, lang: Lang) -> Iterator[str]:
    yield lang("Session ", "Partie ") + report.session
    yield lang("Key ", "Clé ") + report.public_key
    for seat, dice in report.dice.items():
        yield lang(
            f"Dice of {seat}: {dice.drawn} from its seeds, {dice.entered} entered by hand",
            f"Dés de {seat} : {dice.drawn} tirés de ses graines, {dice.entered} saisis à la main",
        )
    for verdict, en, fr in (("unconfirmed", "is unconfirmed", "non confirmée"), ("failed", "FAILED", "EN ÉCHEC")):
        findings = [finding for finding in report.findings if finding.verdict == verdict]
        for finding in findings[:MOST_LISTED]:
            yield lang(f"Entry {finding.seq} {en}: ", f"Entrée {finding.seq} {fr} : ") + "; ".join(finding.reasons)
        if (others := len(findings) - MOST_LISTED) > 0:
            yield lang(f"… and {others} more", f"… et {others} de plus")
    yield from report.faults
    total, count = len(report.findings), report.verdicts
    yield lang(
        f"{total} entries: {count['verified']} verified, {count['sealed']} sealed, "
        f"{count['unconfirmed']} unconfirmed, {count['failed']} failed",
        f"Entrées : {total}. Vérifiées : {count['verified']}. Secrètes : {count['sealed']}. "
        f"Non confirmées : {count['unconfirmed']}. En échec : {count['failed']}",
    )
    if report.failed:
        yield lang("FAILED: this log does not hold.", "ÉCHEC : ce journal ne tient pas.")
    elif report.newer:
        yield not_checked(lang)
    elif receipts:
        yield lang("OK: the log holds, and so does each receipt given.", "OK : le journal tient, et chaque reçu aussi.")
    else:
        yield lang(
            "OK: the log holds. To rule out a rewrite by the host, add a receipt kept earlier with --receipt.",
            "OK : le journal tient. Pour exclure une réécriture par l'hébergeur, ajoutez un reçu avec --receipt.",
        )


def missing_game(export: Export, lang: Lang) -> str | None:
    """What to say if the log's game is not installed."""
    try:
        game = msgspec.json.decode(export.entries[0])["body"]["event"]["session_opened"]["ruleset"]
    except (msgspec.DecodeError, LookupError, TypeError, RecursionError, UnicodeError):
        return None  # The verification reports it.
    if not isinstance(game, str) or game in RULESETS:
        return None
    return lang(
        f'The game "{excerpt(game)}" is not installed here, so its rules were not checked. Install its package.',
        f"Le jeu « {excerpt(game)} » n'est pas installé ici : ses règles n'ont pas été vérifiées. "
        "Installez son paquet.",
    )


def out_of_memory(lang: Lang) -> str:
    return lang(
        "Out of memory: this says nothing of the log. Checking it takes up to twice the size of the file.",
        "Mémoire insuffisante : cela ne dit rien du journal. Le vérifier demande jusqu'à deux fois sa taille.",
    )
