"!include": common.yaml
outputDir: build/sdks/java
generatorName: java
library: native
additionalProperties:
  groupId: arbitre
  artifactId: arbitre-sdk-java
  invokerPackage: arbitre.sdk
  apiPackage: arbitre.sdk.api
  modelPackage: arbitre.sdk.model
  openApiNullable: false
  hideGenerationTimestamp: true
  useSingleRequestParameter: true
  containerDefaultToNull: true
schemaMappings:
  # An export must keep the fields that this SDK does not know, to be verified.
  LogExport: com.fasterxml.jackson.databind.JsonNode
templateDir: openapi/sdks/java
files:
  Arbitre.mustache:
    templateType: SupportingFiles
    folder: src/main/java/arbitre/sdk
    destinationFilename: Arbitre.java
parameterNameMappings:
  # Every Java object has a final `wait()`.
  wait: waitSeconds
