package io.jfabric.core.flight;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * Records what happens off the data path, and long transfers. No event class is touched before the
 * recorder has been started, because the first one sets the whole recorder up.
 */
public final class Flight {
  /** A shorter stream is not worth an event. */
  private static final long LARGE_BYTES = 64 << 10;

  private Flight() {}

  public static void connection(Address endpoint, Address peer, String change) {
    if (FlightRecorder.isInitialized()) {
      Connection event = new Connection();
      event.endpoint = endpoint.toString();
      event.peer = peer.toString();
      event.change = change;
      event.commit();
    }
  }

  public static void stall(String awaited, long quietNanos, String pending) {
    if (FlightRecorder.isInitialized()) {
      Stall event = new Stall();
      event.awaited = awaited;
      event.quiet = quietNanos;
      event.pending = pending;
      event.commit();
    }
  }

  /** The objects are turned into text only if the event is recorded. */
  public static void failure(Object endpoint, Object operation, ErrorCode code, String reason) {
    if (FlightRecorder.isInitialized()) {
      Failure event = new Failure();
      event.endpoint = endpoint.toString();
      event.operation = operation.toString();
      event.code = code.name();
      event.reason = reason;
      event.commit();
    }
  }

  /**
   * Begins an event that the caller commits when the transfer is over; null if there is to be none.
   */
  public static @Nullable Transfer transfer(
      Address endpoint, Address peer, boolean outgoing, long bytes) {
    if (bytes < LARGE_BYTES || !FlightRecorder.isInitialized() || !Transfer.PROBE.isEnabled()) {
      return null;
    }
    Transfer event = new Transfer();
    event.endpoint = endpoint.toString();
    event.peer = peer.toString();
    event.outgoing = outgoing;
    event.bytes = bytes;
    event.begin();
    return event;
  }

  @Name("io.jfabric.Connection")
  @Label("Connection")
  @Description("A link to a peer was started or has ended, or a connected endpoint got an event")
  @Category("jfabric")
  @StackTrace(false)
  static final class Connection extends Event {
    String endpoint = "";
    String peer = "";
    String change = "";
  }

  @Name("io.jfabric.Stall")
  @Label("Stall")
  @Description("A wait has seen no progress for the time of fabric.stall.warning")
  @Category("jfabric")
  static final class Stall extends Event {
    String awaited = "";
    @Timespan long quiet;
    String pending = "";
  }

  @Name("io.jfabric.Error")
  @Label("Error")
  @Description("An operation has failed or was cancelled")
  @Category("jfabric")
  @StackTrace(false)
  static final class Failure extends Event {
    String endpoint = "";
    String operation = "";
    String code = "";
    String reason = "";
  }

  /** A stream of bytes, from its start to its end. */
  @Name("io.jfabric.LargeTransfer")
  @Label("Large Transfer")
  @Description("A message, or an emulated read or write, of 64 KiB or more")
  @Category("jfabric")
  @StackTrace(false)
  public static final class Transfer extends Event {
    private static final Transfer PROBE = new Transfer();

    String endpoint = "";
    String peer = "";
    boolean outgoing;
    @DataAmount long bytes;

    private Transfer() {}
  }
}
