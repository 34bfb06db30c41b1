// Stands in for package:meta, which the SDK imports and does not use.
