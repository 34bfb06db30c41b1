"""Star Wars D6, second edition."""

from arbitre.domain.d6 import checks, damage, state
from arbitre.domain.d6.health import Health
from arbitre.domain.d6.options import D6Options, check_options
from arbitre.domain.d6.sheets import Sheet
from arbitre.domain.ruleset import RuleSet

RULESET = RuleSet(
    id="d6",
    title="Star Wars D6",
    options=D6Options,
    commands=(checks.D6RollCheck, checks.D6RollOpposed, damage.D6RollDamage),
    events=(checks.D6Check, checks.D6OpposedRoll, damage.D6DamageRoll),
    records=(Sheet, Health),
    rules=(),
    view=state.view,
    check_options=check_options,
)
