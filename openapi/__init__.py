"""The published OpenAPI document. `./run openapi` writes it."""
