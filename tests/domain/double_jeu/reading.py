"""Clovis, read by Ann, and Lothar, read by Bob."""

from tests.game import Game

WIN, LOSE, TIE = ([6, 6], [1, 1]), ([1, 1], [6, 6]), ([3, 3], [3, 3])
SEATS = {"clovis": "ann", "lothar": "bob"}


class Reading(Game):
    """Kinds of command are given without their prefix. A hero's own seat sends them, and Ann the others."""

    def __init__(self, *heroes, refereed=False, seed=0, **options):
        options = {"mode": "duo" if len(heroes) > 1 else "solo", **options}
        super().__init__(
            "double-jeu", players=["ann", "bob"], options={"refereed": refereed, "double_jeu": options}, seed=seed
        )
        for hero in heroes:
            self.do("create_hero", id=hero, name=hero.title(), skill=9, stamina=20, luck=9, by=SEATS[hero])

    def _ask(self, kind, by, request):
        kind = kind if kind in ("follow_up", "void_entry", "retire_character") else f"double_jeu_{kind}"
        return kind, by or SEATS.get(request.get("hero"), "ann")

    def do(self, kind, by=None, dice=None, **request):
        kind, seat = self._ask(kind, by, request)
        return self.play(kind, request, seat=seat, dice=dice)

    def refused(self, kind, by=None, **request):
        kind, seat = self._ask(kind, by, request)
        before = self.head
        refusal = self.refusal(kind, request, seat=seat)
        assert self.head is before
        return refusal

    def why(self, kind, by=None, **request):
        refusal = self.refused(kind, by, **request)
        return refusal.code, refusal.rule

    def hero(self, id="clovis", seat=None):
        return next(hero for hero in self.state(seat or SEATS[id]).heroes if hero.id == id)

    def adjust(self, score, amount, hero="clovis", **request):
        return self.do("adjust_score", hero=hero, score=score, amount=amount, **request)

    def turn(self, paragraph, hero="clovis", visibility=None):
        return self.do("turn_to_paragraph", hero=hero, paragraph=paragraph, visibility=visibility)

    def meet(self, creatures, heroes=("clovis",), id="f", by=None, **request):
        """Creatures of skill 9, as `{id: stamina}`."""
        listed = [{"id": name, "skill": 9, "stamina": stamina} for name, stamina in creatures.items()]
        return self.do("open_fight", by or SEATS[heroes[0]], id=id, heroes=list(heroes), creatures=listed, **request)

    def assault(self, *exchanges, by=None, fight="f", coin=None):
        """Each exchange is `(hero, opponent, WIN | LOSE | TIE)`. No other die may be drawn."""
        dice = {"coin": [coin]} if coin else {}
        for hero, opponent, (ours, theirs) in exchanges:
            dice |= {f"attack.{hero}": ours, f"attack.{opponent}": theirs}
        return self.do("fight_assault", by, dice, fight=fight)

    @property
    def fight(self):
        return self.state().fights[-1]

    @property
    def facing(self):
        return {hero.id: hero.opponent for hero in self.fight.heroes}

    @property
    def counters(self):
        return self.state().status, self.state().action

    @property
    def waiting(self):
        return [(asked.kind, asked.hero, asked.awaiting_seat) for asked in self.state().agreements]
