package io.jfabric.mpi.engine;

import java.util.Locale;

/** Names an operation or a wait for checking tools, which may keep it. */
public record Label(String call, Role role, int peer, int tag, Channel channel) {
  /** What the peer is to the call. */
  public enum Role {
    NONE,
    SOURCE,
    DEST,
    ROOT,
    TARGET
  }

  @Override
  public String toString() {
    String who =
        role.name().toLowerCase(Locale.ROOT) + " " + (peer == TagLayout.ANY ? "ANY_SOURCE" : peer);
    String details =
        switch (role) {
          case NONE -> "";
          case ROOT, TARGET -> who + ", ";
          case SOURCE, DEST -> who + ", tag " + (tag == TagLayout.ANY ? "ANY_TAG" : tag) + ", ";
        };
    return call + "(" + details + channel + ")";
  }
}
