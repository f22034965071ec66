package io.jfabric.tools.profile;

import java.io.Serializable;

/** What one rank has exchanged with an address. */
final class PeerSums implements Serializable {
  final String address;
  final int index;
  long bytesIn;

  /** Those of writes and atomics. A message is counted by its receiver. */
  long bytesOut;

  long waitedNanos;

  PeerSums(String address, int index) {
    this.address = address;
    this.index = index;
  }

  PeerSums copy() {
    PeerSums copy = new PeerSums(address, index);
    copy.bytesIn = bytesIn;
    copy.bytesOut = bytesOut;
    copy.waitedNanos = waitedNanos;
    return copy;
  }
}
