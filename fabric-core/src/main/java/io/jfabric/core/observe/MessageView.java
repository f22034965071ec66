package io.jfabric.core.observe;

import io.jfabric.Address;

/** A message as its receiver sees it. Valid for one call. */
public interface MessageView {
  Address sender();

  boolean isTagged();

  long tag();

  long lengthBytes();

  /** Its place among the messages that this sender has sent this endpoint, from 0. */
  long sequence();
}
