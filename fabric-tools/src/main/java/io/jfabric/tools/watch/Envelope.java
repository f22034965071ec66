package io.jfabric.tools.watch;

import io.jfabric.Layer;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.OperationView;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What an operation or a message is matched by, apart from its peer.
 *
 * @param layered whether a library such as MPI has made the tag
 * @param internal whether it is that library's own, and not the program's
 * @param control whether it serves none of the program's collectives either
 */
public record Envelope(
    boolean tagged, long tag, long ignore, boolean layered, boolean internal, boolean control)
    implements Serializable {
  public static Envelope of(OperationView operation, @Nullable Layer layer) {
    return of(operation.isTagged(), operation.tag(), operation.ignore(), layer);
  }

  public static Envelope of(MessageView message, @Nullable Layer layer) {
    return of(message.isTagged(), message.tag(), 0, layer);
  }

  /** Whether this receive would take a message, if it came from the right rank to the right one. */
  public boolean takes(Envelope message) {
    return tagged == message.tagged && (!tagged || ((tag ^ message.tag) & ~ignore) == 0);
  }

  private static Envelope of(boolean tagged, long tag, long ignore, @Nullable Layer layer) {
    return new Envelope(
        tagged,
        tag,
        ignore,
        layer != null,
        layer != null && tagged && layer.originOf(tag) != Layer.Origin.PROGRAM,
        layer != null && tagged && layer.originOf(tag) == Layer.Origin.LIBRARY);
  }
}
