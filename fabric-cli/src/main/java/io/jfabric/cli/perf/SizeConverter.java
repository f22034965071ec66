package io.jfabric.cli.perf;

import io.jfabric.internal.Quantities;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's size, such as {@code 4096}, {@code 4k}, {@code 4KiB} or {@code 1M}. */
public final class SizeConverter implements ITypeConverter<Long> {
  public SizeConverter() {}

  @Override
  public Long convert(String text) {
    try {
      return Quantities.parseBytes(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
