"!include": common.yaml
outputDir: build/sdks/dart
generatorName: dart
additionalProperties:
  pubName: arbitre_sdk
  pubLibrary: arbitre_sdk
  pubDescription: A client of the Arbitre API
  pubPublishTo: none
nameMappings:
  # Or else they become `part_`, `source_` and `sealed_`.
  part: part
  source: source
  sealed: isSealed
