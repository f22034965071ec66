package io.jfabric.core.connect;

/** What two connection managers say to each other. */
public enum ConnectionMessage {
  REQUEST,
  /** The request has arrived, and the application has yet to answer it. */
  MORE_TIME,
  REPLY,
  READY_TO_USE,
  REJECT,
  DISCONNECT_REQUEST,
  DISCONNECT_REPLY
}
