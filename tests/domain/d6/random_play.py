"""Random D6 games, for the contract test."""

IDS = ["dorian", "vladek", "leia", "spy", "ship"]
SKILLS = ["Blaster", "esquive", "Vigueur", "perception", "Control", "Podracing"]
CONDITIONS = ["unharmed", "unharmed", "stunned", "wounded", "mortally_wounded", "ionised"]
SEATS = ["ann", "bob"]


def session(rng):
    return {
        "refereed": rng.random() < 0.8,
        "entered_dice": rng.choice(["mj", "all"]),
        "d6": {
            "wild_one": rng.choice(["complication", "cancel"]),
            "wild_die": rng.choice(["always", "always", "not_on_damage", "never"]),
            "lasting_wounds": rng.random() < 0.6,
            "damage_table": rng.choice([None, [1, 5, 10, 15, 20]]),
        },
    }


def code(rng):
    return f"{rng.randint(2, 5)}D+{rng.randint(0, 2)}"


def rarely(rng, chance, **choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < chance}


def extras(rng):
    return rarely(
        rng,
        0.06,
        modifier=[-3, 2],
        bonus_dice=[-2, 1],
        character_points=[1, 2],
        force_point=[True],
        wild_one=["cancel"],
    )


def pool(rng, ids, skill=True):
    if ids and rng.random() < 0.65:
        who = {"character": rng.choice(ids)} | ({"skill": rng.choice(SKILLS[:4] * 3 + SKILLS)} if skill else {})
    else:
        who = {"code": code(rng)} | rarely(rng, 0.3, id=IDS, seat=SEATS, condition=CONDITIONS[:4])
    return who | extras(rng) | rarely(rng, 0.04, actions=[2, 4], scale=["speeder"], vehicle=["ship"])


def newcomers(rng, ids):
    sheets = [{"character": id} for id in rng.sample(ids, min(len(ids), rng.randint(0, 2)))]
    bare = {"perception": "1D"} | rarely(rng, 0.5, id=IDS, seat=SEATS, condition=CONDITIONS)
    return [*sheets, bare, {"perception": code(rng)}]


def creation(rng, game):
    id = rng.choice(IDS)
    request = {"id": id, "name": id.title()} | rarely(rng, 0.5, seat=SEATS)
    request |= rarely(rng, 0.35, visibility=["blind", "private"])
    if id == "ship":
        weapons = [{"name": "Gun", "damage": "3D"}]
        return "d6_create_vehicle", request | {"hull": code(rng), "scale": "speeder", "weapons": weapons}
    return "d6_create_character", request | {
        "attributes": {"dexterity": "3D", "strength": code(rng), "perception": code(rng)},
        "skills": [{"name": "Podracing", "attribute": "mechanical", "code": code(rng)}][: rng.randint(0, 1)],
        "special_abilities": [
            {"name": "Contrôle", "code": "1D"},
            {"name": "Eyes", "bonus": "+1", "skills": ["Blaster"]},
        ],
        "weapons": [{"name": "Gun", "damage": rng.choice(["4D", "VIG+1"]), "skill": "Blaster"}],
        "armour": {"physical": "1D", "energy": "+1"},
        "character_points": rng.randint(0, 12),
        "force_points": rng.randint(0, 2),
    }


def throw(rng, own, ids):
    actor, kind = pool(rng, own), rng.random()
    if kind < 0.25:
        return "d6_check", {"actor": actor} | rarely(rng, 0.8, difficulty=[5, 12, 20])
    if kind < 0.45:
        return "d6_opposed_roll", {
            "actor": actor,
            "opponent": pool(rng, ids),
            "kind": rng.choice(["attack", "contest"]),
        }
    damage = rng.choice([{"code": code(rng)}, {"code": "VIG+1", "strength": "2D"}]) | extras(rng)
    request = {"damage": damage, "resistance": pool(rng, ids, skill=False)}
    if kind < 0.6:
        return "d6_damage_roll", request
    if "character" in actor:
        request["damage"] = {"weapon": "Gun"} | extras(rng)
    return "d6_attack", request | {"actor": actor} | rng.choice([{"band": "easy"}, {"opponent": pool(rng, ids)}])


def upkeep(rng, ids):
    kind, request = rng.choice(
        [
            ("d6_correct_sheet", {"attributes": {"dexterity": code(rng)}} | rarely(rng, 0.3, name=["Renamed"])),
            ("d6_advance", {"skill": rng.choice(SKILLS)}),
            ("d6_award_points", {"character_points": rng.choice([-1, 3, 30])}),
            ("d6_set_condition", {"condition": rng.choice(CONDITIONS)}),
        ]
    )
    return kind, request | {"character": rng.choice(ids)} | rarely(rng, 0.3, visibility=["blind", "private"])


def fighting(rng, state, ids):
    running = [fight for fight in state.fights if not fight.over]
    if not running:
        return "d6_start_fight", {"participants": newcomers(rng, ids)}
    fight, kind = running[0], rng.random()
    someone = rng.choice([each.id for each in fight.participants] or ["nobody"])
    if kind < 0.6:
        news = [{"id": someone} | rarely(rng, 0.4, condition=CONDITIONS, modifier=[2])]
        return "d6_next_round", {"fight": fight.id, "participants": news}
    if kind < 0.75:
        return "d6_join_fight", {"fight": fight.id, "participants": newcomers(rng, ids)}
    if kind < 0.9:
        return "d6_leave_fight", {"fight": fight.id, "participant": someone}
    return "d6_end_fight", {"fight": fight.id}


def move(rng, game):
    seat = rng.choice([game.opener] * 3 + SEATS)
    state, kind = game.state(seat), rng.random()
    ids = [each.id for each in state.characters]
    own = [each.id for each in state.characters if seat in ("mj", each.seat)]
    if kind < 0.08 or len(game.state().characters) < 3:
        return *creation(rng, game), seat
    if kind < 0.55:
        kind, request = throw(rng, own, ids)
        return kind, request | rarely(rng, 0.3, fight=["brawl"]), seat
    if kind < 0.68:
        seq = rng.randint(max(1, game.seq - 1), game.seq)
        pools = [roll.name for roll in game.entries[seq - 1].body.rolls if not roll.name.endswith((".wild", ".points"))]
        return "follow_up", {"seq": seq, "pool": rng.choice(pools or ["actor"]), "character_points": 1}, seat
    if kind < 0.84:
        return *upkeep(rng, ids or IDS), seat
    return *fighting(rng, state, ids), seat
