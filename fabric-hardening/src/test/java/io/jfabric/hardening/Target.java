package io.jfabric.hardening;

import java.io.IOException;

/** Takes any bytes, and throws only if the product mishandles them. */
public interface Target extends AutoCloseable {
  void accept(byte[] input) throws Exception;

  @Override
  default void close() throws IOException {}
}
