inputSpec: openapi/openapi.json
# One class for every route: a method's name already says which rule set it belongs to.
openapiNormalizer:
  SET_TAGS_FOR_ALL_OPERATIONS: Arbitre
globalProperties:
  apiTests: false
  modelTests: false
