package io.jfabric.spawn;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds ports by the names of their services. Thread-safe. */
public interface NameService {
  /** Returns false if the service is published already. */
  boolean publish(String service, String port) throws IOException;

  /** Returns false unless the service is published with this port. */
  boolean unpublish(String service, String port) throws IOException;

  @Nullable String lookUp(String service) throws IOException;
}
