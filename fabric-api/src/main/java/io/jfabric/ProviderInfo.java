package io.jfabric;

import java.util.List;
import java.util.Set;

/** What a provider offers ({@code fi_info}). Immutable. */
public interface ProviderInfo {
  /** The name that {@link Hints.Builder#provider} takes. */
  String name();

  /** One line on what it reaches, and how. */
  String description();

  /** The capabilities that hints may ask of this provider. */
  Set<Capability> capabilities();

  /** The kinds of endpoint that this provider can open. */
  Set<EndpointType> endpointTypes();

  /** The most bytes that an inject takes. */
  int maxInjectBytes();

  /** The longest message, read or write. */
  long maxMessageBytes();

  /** The longest message on a {@link EndpointType#DATAGRAM} endpoint. */
  int maxDatagramBytes();

  /** The most buffers in one {@link Operation}. */
  int maxBuffers();

  /** The most private data in a connection request, acceptance or rejection. */
  int maxPrivateDataBytes();

  /**
   * What a send's completion promises if neither it nor its endpoint names a level. It is {@link
   * CompletionLevel#INJECT} where a message may cross TCP: the send then completes once the kernel
   * has the bytes, which arrive if the sender exits, but may not if it is killed.
   */
  default CompletionLevel defaultCompletionLevel() {
    return CompletionLevel.TRANSMIT;
  }

  /**
   * The settings that this provider has declared for itself, which {@code fabric info} shows.
   *
   * @return those beyond {@link Setting#all()}
   */
  default List<Setting<?>> settings() {
    return List.of();
  }
}
