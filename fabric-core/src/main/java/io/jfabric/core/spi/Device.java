package io.jfabric.core.spi;

import io.jfabric.Address;
import io.jfabric.FabricException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A provider's part of one domain. The core serialises calls on it and its NICs and links, but for
 * {@link #sleep} and {@link #wake}.
 */
public interface Device extends AutoCloseable {
  /** The key bit that marks memory which {@link Link#map} can reach. */
  long MAPPABLE_KEY = 1;

  /**
   * Opens a NIC with an address of its own.
   *
   * @param listens false if the NIC will only connect to others, as a connecting endpoint's does
   * @throws FabricException if the operating system refuses
   */
  Nic openNic(Nic.Acceptor acceptor, boolean listens);

  /**
   * Checks the form of an address that starts with this provider's name, without any I/O.
   *
   * @throws IllegalArgumentException if no NIC of this provider could have it
   */
  void checkAddress(Address address);

  /** Optional: has connections to an address prove this key, in place of the device's own. */
  default void setAuthKey(Address peer, String authKey) {}

  /** The clock, random numbers and threads that the core is to use; the real ones by default. */
  default Scheduler scheduler() {
    return Scheduler.system();
  }

  /**
   * Arranges that whatever would give one of the NICs' polls work ends the coming {@link #sleep}: a
   * frame, a link that comes or goes, room on a link that refused a frame, or a deadline of the
   * provider's. The core then polls every NIC again, sleeps if that found nothing, and in either
   * case calls {@link #finishSleep}.
   */
  void prepareSleep();

  /**
   * Sleeps until there may be work, {@link #wake} is called, the thread is interrupted (its status
   * stays set) or the time is up. One thread sleeps at a time, while others may use the device.
   *
   * @param timeoutNanos positive; {@link Long#MAX_VALUE} for no limit
   */
  void sleep(long timeoutNanos);

  /** Undoes {@link #prepareSleep}. */
  void finishSleep();

  /**
   * Ends the current {@link #sleep}, or else the next. Any thread may call, even after the close.
   */
  void wake();

  /**
   * Optional: allocates zeroed, page-aligned memory that peers can {@link Link#map} by its key.
   *
   * @param rights the value for {@link ExposedMemory#rights()}
   * @return null if the provider has no such memory
   * @throws FabricException if there is no room
   */
  default @Nullable Allocation allocate(long key, long bytes, int rights) {
    return null;
  }

  /**
   * Optional: makes memory reachable by its key for peers' {@link Link#offload}, through any NIC of
   * this device. The core exposes each region.
   *
   * @return false if the provider offloads nothing
   */
  default boolean expose(long key, ExposedMemory memory) {
    return false;
  }

  /**
   * As {@link #expose}, for a long message until it has been pulled. The next frame is its
   * rendezvous request; if the link refuses that frame, the message is withdrawn at once.
   */
  default boolean exposeMessage(long key, ExposedMemory message) {
    return expose(key, message);
  }

  /** Undoes {@link #expose}. No peer touches the memory once this returns. */
  default void withdraw(long key) {}

  /**
   * Optional, for a simulator, where a thread that wakes by the clock would hide deadlocks: takes
   * the handler for peers' {@link Link#interruptPeer}. It may be run on any thread and does not
   * block.
   *
   * @return false if there are no interrupts; standby progress then uses the clock
   */
  default boolean onInterrupt(Runnable handler) {
    return false;
  }

  /** Frees everything. Every NIC and allocation has been closed, and no thread sleeps. */
  @Override
  void close();

  /**
   * Memory from {@link #allocate}. The core serialises its calls with all others on the device. The
   * memory is in use until the close.
   */
  interface Allocation extends AutoCloseable {
    /** The allocated memory, which is valid until {@link #close}. */
    MemorySegment segment();

    @Override
    void close();
  }
}
