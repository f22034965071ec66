package io.jfabric.tools.picture;

import java.util.List;

/**
 * What a run ran on.
 *
 * @param links those of a simulated network, the busiest first
 */
public record Platform(String name, List<Link> links) {
  /** A link between two routers. */
  public record Link(String name, long busyNanos, long bytes) {}
}
