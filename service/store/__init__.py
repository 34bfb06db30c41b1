"""PostgreSQL: append, read, and the private cluster."""
