"""Typed lines: `4D+2 vs 15`, `blaster +1D vs difficile`, `5D vs 4D`, `attaque Soldat 2`."""

import re
from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from arbitre.domain.games.d6 import bands, skills
from arbitre.domain.games.d6.attacks import D6MakeAttack
from arbitre.domain.games.d6.bands import Band
from arbitre.domain.games.d6.called_rolls import CALLED_ROLLS
from arbitre.domain.games.d6.checks import D6RollCheck, D6RollOpposed
from arbitre.domain.games.d6.initiative import Fight
from arbitre.domain.games.d6.pools import D6Damage, D6Pool
from arbitre.domain.games.d6.sheets import D6Sheet, Sheet, find
from arbitre.domain.kernel.contract import Command
from arbitre.domain.kernel.records import Character
from arbitre.domain.kernel.typed import Grammar, Line, Unclear, by_word, name_key, plain
from arbitre.domain.kernel.words import Lang

_BANDS: dict[str, Band] = by_word(
    {band: ", ".join(bands.in_words(band, lang) for lang in Lang) for band in get_args(Band)}
)
_BANDS |= {"moyen": "moderate", "moyenne": "moderate", "moderee": "moderate"}
_SHORT = by_word(
    {
        "Dexterity": "dex",
        "Knowledge": "kno, know, sav",
        "Mechanical": "mec, mech, méca",
        "Perception": "per, perc",
        "Strength": "str, vig",
        "Technical": "tec, tech",
    }
)
_CODE = re.compile(r"([0-9]+) ?d6?(?: ?\+ ?([12])(?![0-9]| ?(?:d|[pc]p|actions)))?(?![0-9])")
_EXTRA = re.compile(
    r" ?(?P<sign>[+-]) ?(?P<amount>[0-9]+)(?P<dice> ?d6?)?$"
    r"|(?: | ?\+ ?)(?P<character_points>[0-9]+) ?[pc]p$| (?P<actions>[0-9]+) actions$| (?P<force_point>pf|fp)$"
)
_ATTACK = re.compile(r"(?:attack|attaque|attaquer) (.+?)(?: (?:with|avec) (.+))?")
# With no number of sides, `4D>=15` cannot be a count of successes.
_TIGHT = re.compile(r"([0-9]+ ?d(?: ?[+-] ?[0-9]+)?) ?(?:>=|vs\.?|contre|against) ?([0-9]+)")
_NUMBER = re.compile(r"[0-9]+")


def _read(line: Line) -> Command | None:
    ours, theirs = (tight[1], tight[2]) if (tight := _TIGHT.fullmatch(line.text)) else line.versus()
    difficulty = int(theirs) if theirs and _NUMBER.fullmatch(theirs) else None
    band = _BANDS.get(name_key(theirs)) if theirs and difficulty is None else None
    opposed = theirs is not None and difficulty is None and band is None
    if _ATTACK.fullmatch(ours):
        return None if opposed else _attack(line, ours, difficulty, band)
    # With nothing to beat, `2d6+3` is a free roll, as at any table.
    if theirs is None and re.match(r"[0-9]+ ?d6", ours):
        return None
    actor = _coded(ours) or _from_sheet(line, ours, None)
    if actor is None:
        return None
    if actor.code and line.actor:
        actor = replace(actor, name=line.character().name)
    if not opposed:
        return D6RollCheck(actor, difficulty, band)
    opponent = _opponent(line, theirs or "", actor.skill)
    return D6RollOpposed(actor, opponent) if opponent else None


def _extras(text: str) -> tuple[str, D6Pool]:
    """What is left without the bonuses and the points at its end, and a pool that has them."""
    pool = D6Pool()
    while extra := _EXTRA.search(text):
        field = ("bonus_dice" if extra["dice"] else "modifier") if extra["sign"] else str(extra.lastgroup)
        if extra["sign"]:
            pool = replace(pool, **{field: (getattr(pool, field) or 0) + int(extra["sign"] + extra["amount"])})
        elif getattr(pool, field) is None:
            pool = replace(pool, **{field: field == "force_point" or int(extra[field])})
        else:
            break
        text = text[: extra.start()]
    return text, pool


def _coded(text: str) -> D6Pool | None:
    if (code := _CODE.match(text)) is None:
        return None
    rest, pool = _extras(text[code.end() :])
    return None if rest else replace(pool, code=f"{code[1]}D+{code[2]}" if code[2] else f"{code[1]}D")


def _sheet(line: Line, id: str) -> D6Sheet | None:
    return record.values if (record := line.sight.get(Sheet, id)) else None


def _actor(line: Line) -> Character:
    return line.character(lambda id: (sheet := _sheet(line, id)) is None or sheet.kind == "character")


def _from_sheet(line: Line, text: str, character: Character | None) -> D6Pool | None:
    name, pool = _extras(text)
    usual = skills.known(_SHORT.get(name, name))
    # The lookup of a skill passes over punctuation, which must not swallow half a bonus.
    if re.search(r"[+*<>=]|-$", name):
        return None
    try:
        character = character or _actor(line)
    except Unclear:
        if usual or any(_listed(line, each.id, name) for each in line.characters() if each.seat == line.seat):
            raise
        return None
    skill = _listed(line, character.id, name) or (usual.en if usual else None)
    return replace(pool, character=character.id, skill=skill) if skill else None


def _listed(line: Line, character: str, name: str) -> str | None:
    sheet = _sheet(line, character)
    listed = sheet and (find(sheet.skills, name) or find(sheet.special_abilities, name))
    return listed.name if listed else None


def _opponent(line: Line, text: str, same_skill: str | None) -> D6Pool | None:
    if coded := _coded(text):
        return coded
    words = text.split(" ")
    for cut in range(len(words), 0, -1):
        if character := line.named(" ".join(words[:cut])):
            if cut < len(words):
                return _from_sheet(line, " ".join(words[cut:]), character)
            return D6Pool(character=character.id, skill=same_skill) if same_skill else None
    return None


def _attack(line: Line, text: str, difficulty: int | None, band: Band | None) -> Command | None:
    whole = _ATTACK.fullmatch(text)
    if whole and not whole[2] and _names_two(line, whole[1]):
        return None
    # The end of `TK-421` is no penalty.
    text, pool = (text, D6Pool()) if whole and _ends_in_a_name(line, whole) else _extras(text)
    if (match := _ATTACK.fullmatch(text)) is None or (target := line.named(match[1])) is None:
        return None
    actor = _actor(line)
    weapons = _weapons(line, actor.id)
    chosen = [name for name in weapons if not match[2] or name_key(name) == name_key(match[2])]
    if len(chosen) != 1 and (match[2] or weapons):
        raise Unclear(
            "weapon_needed",
            "Say which weapon of the sheet attacks, after `with`.",
            "Précisez, après `avec`, quelle arme de la fiche attaque.",
        )
    fights = [f.id for f in line.sight.all(Fight) if not f.over and {actor.id, target.id} <= set(f.cast())]
    line.fight = line.fight or (fights[0] if len(fights) == 1 else None)
    takes_turn = line.fight in fights or None
    aim, damage = replace(pool, character=actor.id), D6Damage(weapon=chosen[0] if chosen else None)
    if difficulty is None and band is None:
        return D6MakeAttack(aim, damage, D6Pool(character=target.id), defence="auto", takes_turn=takes_turn)
    return D6MakeAttack(aim, damage, None, difficulty, band, D6Pool(character=target.id), takes_turn=takes_turn)


def _names_two(line: Line, text: str) -> bool:
    """`Soldat-2` could be Soldat 2, or Soldat with a penalty."""
    whole, bare = line.named(text), _extras(text)[0]
    return bool(whole and bare != text and text not in (plain(whole.name), whole.id) and line.named(bare))


def _ends_in_a_name(line: Line, attack: re.Match[str]) -> bool:
    if attack[2]:
        return name_key(attack[2]) in map(name_key, _weapons(line, _actor(line).id))
    return line.named(attack[1]) is not None


def _weapons(line: Line, character: str) -> list[str]:
    return [weapon.name for weapon in sheet.weapons] if (sheet := _sheet(line, character)) else []


def _lines(line: Line) -> Iterator[str]:
    lang, dice = line.lang, re.match(r"([0-9]+) ?d(?: ?([12])$)?", line.text)
    code = f"{dice[1]}D{f'+{dice[2]}' if dice[2] else ''}" if dice else "4D"
    if not line.actor:
        yield code
        yield from (f"{code} vs {bands.in_words(band, lang)}" for band in get_args(Band) if dice)
    actor = _actor(line)
    yield from (skill.title(lang) for skill in CALLED_ROLLS.skills(line.sight, actor.id))
    weapons = _weapons(line, actor.id)
    armed = [f" {lang('with', 'avec')} {name}" for name in weapons[:5]] if len(weapons) > 1 else [""]
    for id, name in ((each.id, line.names()[each.id]) for each in line.nearest()):
        yield from (f"{lang('attack', 'attaque')} {name}{weapon}" for weapon in armed if id != actor.id)


def _instead_of_a_roll(notation: str) -> tuple[str, str] | None:
    if "d6" in (text := plain(notation)) or (pool := _coded(text)) is None:
        return None
    return (
        f"{pool.code} is a die code. Send it to /d6/checks as `actor.code`, or to /typed-commands.",
        f"{pool.code} est un code-dé. Envoyez-le à /d6/checks dans `actor.code`, ou à /typed-commands.",
    )


GRAMMAR = Grammar(_read, _lines, _instead_of_a_roll)
