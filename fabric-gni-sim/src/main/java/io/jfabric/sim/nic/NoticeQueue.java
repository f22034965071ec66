package io.jfabric.sim.nic;

import org.jspecify.annotations.Nullable;

/** First in, first out, with no memory but the notices' own. */
final class NoticeQueue {
  private @Nullable Notice first;
  private @Nullable Notice last;

  void add(Notice notice) {
    notice.next = null;
    if (last == null) {
      first = notice;
    } else {
      last.next = notice;
    }
    last = notice;
  }

  boolean isEmpty() {
    return first == null;
  }

  @Nullable Notice take() {
    Notice taken = first;
    if (taken != null) {
      first = taken.next;
      taken.next = null;
      if (first == null) {
        last = null;
      }
    }
    return taken;
  }
}
