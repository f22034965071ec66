package io.jfabric.tools.watch;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Verb;
import org.jspecify.annotations.Nullable;

/** An operation that a rank has posted. Unlike the core's view of it, it may be kept. */
public final class Post {
  /** The peer of a receive from any source. */
  public static final int ANY = -1;

  public final int rank;
  public final Verb verb;
  public final int peer;
  public final boolean tagged;
  public final long tag;
  public final long ignore;
  public final long bytes;
  public final @Nullable Object label;
  public final long nanos;
  public final Site site;
  public final Thread thread = Thread.currentThread();

  final @Nullable Address from;
  @Nullable OperationView view;
  long sequence = -1;
  int partner;
  boolean kept;

  Post(int rank, OperationView view, int peer, long nanos, Site site) {
    this.rank = rank;
    this.view = view;
    this.peer = peer;
    this.nanos = nanos;
    this.site = site;
    Endpoint endpoint = view.endpoint();
    from = endpoint == null ? null : endpoint.address();
    verb = view.verb();
    tagged = view.isTagged();
    tag = view.tag();
    ignore = view.ignore();
    bytes = view.lengthBytes();
    label = view.label();
    partner = peer;
  }

  /** The peer, or the sender that a receive has matched. */
  public int partner() {
    return partner;
  }

  /** Whether the message has reached its receiver and found no receive there. */
  public boolean wasKept() {
    return kept;
  }

  /** Whether this receive would take a message, if it came from the right rank to the right one. */
  public boolean takesTagOf(Post send) {
    return tagged == send.tagged && (!tagged || ((tag ^ send.tag) & ~ignore) == 0);
  }

  /** In the terms of the layer that posted it, if that gave a label. */
  public String name() {
    if (label != null) {
      return label.toString();
    }
    String who = peer == ANY ? "any rank" : "rank " + peer;
    String tags =
        tagged
            ? ", tag " + number(tag) + (ignore == 0 ? "" : ", ignore 0x" + Long.toHexString(ignore))
            : "";
    return switch (verb) {
      case RECEIVE, READ -> verb + "(from " + who + tags + ", " + bytes + " bytes)";
      case SEND, WRITE, ATOMIC -> verb + "(to " + who + tags + ", " + bytes + " bytes)";
      case ADD_TO_COUNTER, SET_COUNTER -> verb.toString();
    };
  }

  @Override
  public String toString() {
    return name() + " at " + site;
  }

  private static String number(long tag) {
    return tag >>> 32 == 0 ? Long.toString(tag) : "0x" + Long.toHexString(tag);
  }
}
