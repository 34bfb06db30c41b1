"!include": common.yaml
outputDir: build/sdks/swift
generatorName: swift6
additionalProperties:
  projectName: ArbitreSDK
  responseAs: AsyncAwait
  useBacktickEscapes: true
  # As a struct, an entry would hold every kind of event inline, on the stack.
  useClasses: true
typeMappings:
  # An export must be kept as it came, to be verified.
  LogExport: Data
