package io.jfabric.sim;

/** What one node's NIC has done for all of its ranks. A snapshot. Immutable. */
public interface NicStatistics {
  /** The bytes of data and message headers that left, without packet overhead. */
  long bytesSent();

  /** The bytes of data and message headers that arrived, without packet overhead. */
  long bytesReceived();

  /** The short messages (SMSG) that it sent. */
  long messages();

  /** The puts and gets that a processor drove, the heads and tails of unaligned gets included. */
  long fmaTransfers();

  /** The puts, gets and pulls of long messages that the block transfer engine drove. */
  long bteTransfers();

  /** The atomics that it started in hardware. Emulated ones are messages. */
  long atomics();

  /** The datagrams that it sent to set up channels. */
  long datagrams();

  /** The transfers that had to wait for it, in or out. */
  long stalls();

  /** How often a mailbox that it sends to ran out of credits. */
  long creditStalls();

  /** The attempts that it made again. */
  long retries();

  /** The memory registrations that the registration cache spared. */
  long registrationHits();

  /** The memory registrations that missed the registration cache, and so cost time. */
  long registrationMisses();
}
