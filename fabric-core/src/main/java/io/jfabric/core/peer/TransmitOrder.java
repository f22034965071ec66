package io.jfabric.core.peer;

import io.jfabric.Ordering;
import io.jfabric.core.config.Config;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.Link;
import io.jfabric.internal.OperationDescriptor;

/**
 * Keeps fences and the promised orders on one link. Frames take effect in order, but an offloaded
 * access can overtake or lag, and an emulated read takes its bytes late. So an operation waits for
 * the earlier ones that it must follow, unless going by frames is enough.
 */
public final class TransmitOrder {
  private final Config config;
  private final boolean ordersAccesses;
  private int inFlight;
  private int reads;
  private int framedWrites;
  private int offloadedWrites;

  /** How many sends are known to have reached the peer, because it answered a later frame. */
  private long confirmedSends;

  /** How many sends came before the last fence. Every later access must find them delivered. */
  private long fencedSends;

  /** Rendezvous sends that are not known to be unexpected, so that their bytes may yet land. */
  private int landingSends;

  private long speculatedBytes;

  TransmitOrder(Config config) {
    this.config = config;
    ordersAccesses = config.hints.ordering().size() > 1;
  }

  /** Whether a send without a fence may go. */
  boolean allowsSend() {
    return !ordersAccesses || !mustWait(Ordering.SEND_AFTER_READ, Ordering.SEND_AFTER_WRITE);
  }

  boolean allows(Transmit operation, long messagesSent) {
    if (operation.isInFlight()) {
      return true;
    }
    if (operation.has(OperationDescriptor.FENCE)) {
      if (inFlight > 0) {
        return false;
      }
      fencedSends = messagesSent;
    }
    int effects = operation.effects();
    if (effects == 0 || !ordersAccesses) {
      return effects != 0 || allowsSend();
    }
    if (landingSends > 0
        && ((reads(effects) && config.orders(Ordering.READ_AFTER_SEND))
            || (writes(effects) && config.orders(Ordering.WRITE_AFTER_SEND)))) {
      return false;
    }
    return !(reads(effects) && mustWait(Ordering.READ_AFTER_READ, Ordering.READ_AFTER_WRITE))
        && !(writes(effects) && mustWait(Ordering.WRITE_AFTER_READ, Ordering.WRITE_AFTER_WRITE));
  }

  /** Whether an access has to follow earlier frames, and so cannot be offloaded. */
  public boolean needsFrames(Transmit access) {
    if (fencedSends > confirmedSends) {
      return true;
    }
    if (!ordersAccesses) {
      return false;
    }
    int effects = access.effects();
    boolean sends = access.channel().messagesSent() > confirmedSends;
    return (reads(effects) && follows(sends, Ordering.READ_AFTER_SEND, Ordering.READ_AFTER_WRITE))
        || (writes(effects)
            && follows(sends, Ordering.WRITE_AFTER_SEND, Ordering.WRITE_AFTER_WRITE));
  }

  /** Whether accesses wait for the bytes of a rendezvous that has found its receive posted. */
  public boolean ordersAccessesAfterSends() {
    return config.orders(Ordering.READ_AFTER_SEND) || config.orders(Ordering.WRITE_AFTER_SEND);
  }

  /** What unfinished sends have used of {@link Link#speculativeBytes}. */
  public long speculatedBytes() {
    return speculatedBytes;
  }

  public void countSpeculated(long changeBytes) {
    speculatedBytes += changeBytes;
  }

  public void setLanding(Transmit send, boolean landing) {
    if (send.landing != landing) {
      send.landing = landing;
      landingSends += landing ? 1 : -1;
    }
  }

  void started(Transmit operation) {

    count(operation, 1);
  }

  void ended(Transmit operation, boolean succeeded) {

    count(operation, -1);
    setLanding(operation, false);
    if (succeeded && operation.effects() != 0 && !operation.bypassesFrames) {
      confirmedSends = Math.max(confirmedSends, operation.sendsBefore);
    }
  }

  private boolean mustWait(Ordering afterRead, Ordering afterWrite) {
    return (reads > 0 && config.orders(afterRead))
        || (offloadedWrites > 0 && config.orders(afterWrite));
  }

  private boolean follows(boolean unconfirmedSends, Ordering afterSend, Ordering afterWrite) {
    return (unconfirmedSends && config.orders(afterSend))
        || (framedWrites > 0 && config.orders(afterWrite));
  }

  private void count(Transmit operation, int change) {
    inFlight += change;
    int effects = operation.effects();
    if (reads(effects)) {
      reads += change;
    }
    if (writes(effects) && operation.bypassesFrames) {
      offloadedWrites += change;
    } else if (writes(effects)) {
      framedWrites += change;
    }
  }

  private static boolean reads(int effects) {
    return (effects & Rights.READ) != 0;
  }

  private static boolean writes(int effects) {
    return (effects & Rights.WRITE) != 0;
  }
}
