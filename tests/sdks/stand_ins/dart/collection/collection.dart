// Stands in for package:collection. The example compares no models.
class DeepCollectionEquality {
  const DeepCollectionEquality();

  bool equals(Object? a, Object? b) => throw UnimplementedError();
}
