package io.jfabric.core.observe;

import io.jfabric.Layer;
import org.jspecify.annotations.Nullable;

/** A domain that shows its present state when asked, and so needs no {@link Observer} for that. */
public interface Inspectable {
  /** What {@link io.jfabric.DomainTools#describeLayer} was given. */
  @Nullable Layer layer();

  boolean isThreadSafe();

  /**
   * Shows the state, from any thread, and changes nothing.
   *
   * @return false, with nothing shown, if a call is under way or no other thread may enter
   */
  boolean inspect(Inspector inspector);
}
