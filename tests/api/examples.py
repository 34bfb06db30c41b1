from arbitre.service.api.operation import SESSION
from arbitre.service.api.routes import OPERATIONS
from tests.client import Seat


def play_examples(http, ruleset):
    """Send a rule set's examples from the reference, in order, and give the MJ of that session."""
    mj = Seat.opening(http, ruleset)
    # A route has one example, and a DE-JDR fight takes several sheets.
    for id in ("ghoul", "wraith") if ruleset == "de-jdr" else ():
        mj.play("/de-jdr/characters", {"id": id, "name": id.title(), "npc": True})
    if ruleset == "double-jeu":
        mj.play("/option-changes", {"options": {"double_jeu": {"mode": "duo"}}})
        mj.play("/double-jeu/heroes", {"id": "lothar", "name": "Lothar"})
    for operation in OPERATIONS:
        path = operation.path.format(session=mj.session, **operation.path_example)
        if operation.path.startswith((f"{SESSION}/{ruleset}/", f"/v1/odds/{ruleset}/")):
            reply = http.request(
                operation.method, path, json=operation.example, headers={"Authorization": f"Bearer {mj.token}"}
            )
            assert reply.status_code == operation.status, (operation.id, reply.text)
    return mj
