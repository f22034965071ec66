package io.jfabric.mpi.comm;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The name and the attributes of a communicator, datatype or window. */
public final class Annotations {
  private final Keyvals.Kind kind;
  private final Map<Integer, @Nullable Object> attributes =
      Collections.synchronizedMap(new HashMap<>());
  private String name;

  public Annotations(Keyvals.Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  /** The attributes for a duplicate, which has no name. */
  public Annotations copy() {
    Annotations copy = new Annotations(kind, "");
    copy.attributes.putAll(attributes);
    return copy;
  }

  public String name() {
    return name;
  }

  /** Keeps what the standard keeps: as much as C has room for, without trailing spaces. */
  public void setName(String text) {
    name =
        text.substring(0, Math.min(text.length(), Constants.MAX_OBJECT_NAME - 1)).stripTrailing();
  }

  public @Nullable Object get(ErrorScope scope, int key) {
    return attributes.get(checked(scope, key));
  }

  public void set(ErrorScope scope, int key, @Nullable Object value) {
    attributes.put(checked(scope, key), value);
  }

  public void delete(ErrorScope scope, int key) {
    attributes.remove(checked(scope, key));
  }

  // A freed key lives on for the objects that still have its attribute.
  private int checked(ErrorScope scope, int key) {
    if (!scope.owner.keyvals.isLive(kind, key) && !attributes.containsKey(key)) {
      throw scope.fail(ErrorClass.ERR_KEYVAL, Keyvals.unknown(kind, key));
    }
    return key;
  }
}
