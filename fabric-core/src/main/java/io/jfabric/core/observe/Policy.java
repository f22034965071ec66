package io.jfabric.core.observe;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the choices that libfabric leaves open. Called as an {@link Observer} is. */
public interface Policy {
  /** The longest message to send before it is matched; -1 for none, not even an inject. */
  default long eagerLimitBytes(long configuredBytes) {
    return configuredBytes;
  }

  /**
   * Chooses for a receive from any source when several senders have a matching message waiting.
   *
   * @param candidates each sender's oldest match, in order of arrival; at least two
   * @return an index into them
   */
  default int chooseMatch(List<? extends MessageView> candidates) {
    return 0;
  }

  /** Whether to refuse the next post as if there were no room. */
  default boolean refusesPost() {
    return false;
  }

  /** The tool that orders this domain's operations, if one does. Always the same. */
  default @Nullable Steering steering() {
    return null;
  }

  /** The answer of {@link io.jfabric.DomainTools#withholdsReceives}. */
  default boolean withholdsReceives() {
    return false;
  }
}
