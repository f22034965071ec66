package io.jfabric.mpi.engine;

/** Where a message's source travels. {@link TagFormat} has the bits. */
public enum TagLayout {
  /** Needs only tagged messages. */
  SOURCE_IN_TAG,
  /** Needs directed receives, and has room for more communicators and ranks. */
  SOURCE_IN_DATA;

  /** The source or tag of a receive that takes any. */
  public static final int ANY = -1;
}
