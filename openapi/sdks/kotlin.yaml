"!include": common.yaml
outputDir: build/sdks/kotlin
generatorName: kotlin
library: jvm-okhttp4
additionalProperties:
  packageName: arbitre.sdk
  groupId: arbitre
  artifactId: arbitre-sdk-kotlin
  serializationLibrary: gson
  enumPropertyNaming: UPPERCASE
schemaMappings:
  # An export must be kept as it came, to be verified.
  LogExport: java.io.File
nameMappings:
  # Or else it becomes `propertyEntries`.
  entries: entries
