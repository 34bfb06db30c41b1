"!include": common.yaml
outputDir: build/sdks/typescript
generatorName: typescript-fetch
additionalProperties:
  npmName: arbitre-sdk
  supportsES6: true
  importFileExtension: .js
