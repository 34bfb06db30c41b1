"""The HTTP API: routes, problems and the OpenAPI document."""
