package io.jfabric.cli.provider;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.QueryResult;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code --provider}, and refuses one that is not installed or cannot work here. */
public final class ProviderName implements ITypeConverter<String> {
  public ProviderName() {}

  @Override
  public String convert(String name) {
    QueryResult answer = Fabric.query(Hints.builder().provider(name).build());
    if (answer.matches().isEmpty()) {
      throw new TypeConversionException(String.join("; ", answer.reasons()));
    }
    return answer.matches().getFirst().name();
  }
}
