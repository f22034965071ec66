package io.jfabric.mpi.comm;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The attribute keys that one rank has made. */
public final class Keyvals {
  /** What a key is for. */
  public enum Kind {
    COMMUNICATOR,
    DATATYPE,
    WINDOW
  }

  private static final int FIRST_FREE_KEY = 16;

  private final Map<Integer, Kind> live = new ConcurrentHashMap<>(0);
  private final AtomicInteger next = new AtomicInteger(FIRST_FREE_KEY);

  public int create(Kind kind) {
    int key = next.getAndIncrement();
    live.put(key, kind);
    return key;
  }

  public void free(Kind kind, int key) {
    if (!live.remove(key, kind)) {
      throw Errors.raise(ErrorClass.ERR_KEYVAL, unknown(kind, key));
    }
  }

  boolean isLive(Kind kind, int key) {
    return live.get(key) == kind;
  }

  static String unknown(Kind kind, int key) {
    return key
        + " is no key that createKeyval() made for a "
        + kind.name().toLowerCase(Locale.ROOT)
        + ", or it has been freed";
  }
}
