package io.jfabric.tools.watch;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Verb;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An operation that a rank has posted. Unlike the core's view of it, it may be kept. */
public final class Post {
  /** The peer of a receive from any source, and one whose rank is not known. */
  public static final int ANY = -1;

  private static final Pattern NAMED_BY_ADDRESS = Pattern.compile("the endpoint <([^>]+)>");

  public final int rank;
  public final Verb verb;
  public final int peer;
  public final @Nullable Address peerAddress;
  public final Envelope envelope;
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

  Post(int rank, OperationView view, Envelope envelope, int peer, long nanos, Site site) {
    this.rank = rank;
    this.view = view;
    this.envelope = envelope;
    this.peer = peer;
    this.nanos = nanos;
    this.site = site;
    Endpoint endpoint = view.endpoint();
    from = endpoint == null ? null : endpoint.address();
    peerAddress = view.peerAddress();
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

  /** In the terms of the layer that posted it, if that gave a label. */
  public String name() {
    return label != null
        ? label.toString()
        : nameOf(verb, peer == ANY ? nameOf(peerAddress) : "rank " + peer, envelope, bytes);
  }

  /** The same for an operation that no ledger has seen. */
  public static String nameOf(OperationView view) {
    Object label = view.label();
    return label != null
        ? label.toString()
        : nameOf(
            view.verb(), nameOf(view.peerAddress()), Envelope.of(view, null), view.lengthBytes());
  }

  /** A text in which the peers that had only an address have their ranks. */
  public static String withRanks(String text, Map<String, Integer> ranksByAddress) {
    return NAMED_BY_ADDRESS
        .matcher(text)
        .replaceAll(
            peer -> {
              Integer rank = ranksByAddress.get(peer.group(1));
              return rank == null ? Matcher.quoteReplacement(peer.group()) : "rank " + rank;
            });
  }

  public static String number(long tag) {
    return tag >>> 32 == 0 ? Long.toString(tag) : "0x" + Long.toHexString(tag);
  }

  @Override
  public String toString() {
    return name() + " at " + site;
  }

  private static String nameOf(@Nullable Address peer) {
    return peer == null ? "any rank" : "the endpoint <" + peer + ">";
  }

  private static String nameOf(Verb verb, String who, Envelope envelope, long bytes) {
    long ignore = envelope.ignore();
    String tags =
        envelope.tagged()
            ? ", tag "
                + number(envelope.tag())
                + (ignore == 0 ? "" : ", ignore 0x" + Long.toHexString(ignore))
            : "";
    return switch (verb) {
      case RECEIVE, READ -> verb + "(from " + who + tags + ", " + bytes + " bytes)";
      case SEND, WRITE, ATOMIC -> verb + "(to " + who + tags + ", " + bytes + " bytes)";
      case ADD_TO_COUNTER, SET_COUNTER -> verb.toString();
    };
  }
}
