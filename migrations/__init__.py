"""Alembic revisions, in plain SQL. `arbitre serve` applies them."""
