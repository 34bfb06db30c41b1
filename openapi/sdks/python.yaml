"!include": common.yaml
outputDir: build/sdks/python
generatorName: python
additionalProperties:
  packageName: arbitre_sdk
  projectName: arbitre-sdk
  mapNumberTo: float
nameMappings:
  # Or else it is only `var_field`.
  field: field
