package mpi;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The name and the attributes of a communicator, datatype or window. */
final class Annotations {
  private final Keyvals.Kind kind;
  private final Map<Integer, @Nullable Object> attributes =
      Collections.synchronizedMap(new HashMap<>());
  private String name;

  Annotations(Keyvals.Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  /** The attributes for a duplicate, which has no name. */
  Annotations copy() {
    Annotations copy = new Annotations(kind, "");
    copy.attributes.putAll(attributes);
    return copy;
  }

  String name() {
    return name;
  }

  /** Keeps what the standard keeps: as much as C has room for, without trailing spaces. */
  void setName(String text) {
    name = text.substring(0, Math.min(text.length(), MPI.MAX_OBJECT_NAME - 1)).stripTrailing();
  }

  @Nullable Object get(ErrorScope scope, int key) throws MPIException {
    return attributes.get(checked(scope, key));
  }

  void set(ErrorScope scope, int key, @Nullable Object value) throws MPIException {
    attributes.put(checked(scope, key), value);
  }

  void delete(ErrorScope scope, int key) throws MPIException {
    attributes.remove(checked(scope, key));
  }

  // A freed key lives on for the objects that still have its attribute.
  private int checked(ErrorScope scope, int key) throws MPIException {
    if (!scope.owner.keyvals.isLive(kind, key) && !attributes.containsKey(key)) {
      throw scope.fail(MPI.ERR_KEYVAL, Keyvals.unknown(kind, key));
    }
    return key;
  }
}
