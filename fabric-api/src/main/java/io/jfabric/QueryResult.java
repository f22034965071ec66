package io.jfabric;

import java.util.List;

/** The answer of {@link Fabric#query}. Immutable. */
public interface QueryResult {
  /** The providers that match, by name. */
  List<ProviderInfo> matches();

  /** A sentence for each provider that does not match, or for there being none at all. */
  List<String> reasons();
}
