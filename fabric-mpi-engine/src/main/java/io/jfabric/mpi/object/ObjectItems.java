package io.jfabric.mpi.object;

import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorScope;
import io.jfabric.mpi.comm.OpState;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Failure;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Items in an array of objects. Their layout is a datatype's, with one byte for each object. */
public final class ObjectItems {
  private final @Nullable Object[] array;
  private final long first;
  private final int count;
  private final TypeMap type;

  private ObjectItems(@Nullable Object[] array, long first, int count, TypeMap type) {
    this.array = array;
    this.first = first;
    this.count = count;
    this.type = type;
  }

  /** The whole of an array. */
  public static ObjectItems of(@Nullable Object[] array) {
    return new ObjectItems(array, 0, array.length, TypeMap.BYTE);
  }

  /** An array for one object of a class, or of its wrapper if the class is primitive. */
  public static <T> @Nullable T[] placeFor(Class<T> type) {
    @SuppressWarnings("unchecked") // int.class is a Class<Integer>.
    @Nullable T[] place =
        (T[]) Array.newInstance(MethodType.methodType(type).wrap().returnType(), 1);
    return place;
  }

  /** Checks that a buffer holds so many items from an index on. */
  public static ObjectItems of(
      ErrorScope scope, @Nullable Object buffer, long first, int count, TypeMap type) {
    scope.checkCount(count);
    if (count == 0) {
      return of(new Object[0]);
    }
    if (!(buffer instanceof Object[] array)) {
      throw scope.fail(
          ErrorClass.ERR_BUFFER,
          "the buffer is "
              + (buffer == null ? "null" : "of the type " + buffer.getClass().getTypeName())
              + "; give an array of objects, even for one");
    }
    if (!type.fits(first, count, array.length)) {
      throw scope.fail(
          ErrorClass.ERR_COUNT,
          "a count of "
              + count
              + " with an extent of "
              + type.extent()
              + ", starting at index "
              + first
              + ", reaches outside an array of "
              + array.length
              + " objects; lower the count or enlarge the array");
    }
    return new ObjectItems(array, first, count, type);
  }

  /** The objects in all the items. */
  int size() {
    return Math.toIntExact(count * type.size());
  }

  int objectsPerItem() {
    return (int) type.size();
  }

  @Nullable Object[] load() {
    return Arrays.stream(indices(size())).mapToObj(index -> array[index]).toArray();
  }

  /** Stores objects in the first places, and gives what has kept any from being stored. */
  @Nullable Failure store(@Nullable Object[] objects) {
    int[] places = indices(Math.min(objects.length, size()));
    Class<?> held = array.getClass().getComponentType();
    for (int i = 0; i < places.length; i++) {
      Object object = objects[i];
      if (object != null && !held.isInstance(object)) {
        return new Failure(
            Failure.Kind.TYPE,
            "a "
                + object.getClass().getTypeName()
                + " has arrived for an array of "
                + held.getTypeName());
      }
      array[places[i]] = object;
    }
    return places.length == objects.length
        ? null
        : new Failure(
            Failure.Kind.TRUNCATED,
            "a message of "
                + objects.length
                + " objects was cut to the "
                + places.length
                + " that the receive has room for; give the receive a larger count");
  }

  /** The same items in a new array of the same class, which is only as long as they need. */
  ObjectItems blank() {
    long reach = (count - 1L) * type.extent();
    long start = OpState.firstItemOffset(type, count);
    long length = start + type.trueLowerBound() + type.trueExtent() + Math.max(0, reach);
    return new ObjectItems(
        (Object[]) Array.newInstance(array.getClass().getComponentType(), (int) length),
        start,
        count,
        type);
  }

  /** Sets each item of this {@link #blank} to {@code left op this}. */
  void reduce(ObjectItems left, ObjectCollectives.Reducer reducer) {
    if (count > 0) {
      reducer.call(left.array, array, (int) first, count);
    }
  }

  /** Where the first so many objects are. A receive often has room for far more. */
  private int[] indices(int objects) {
    IntBuffer indices = IntBuffer.allocate(objects);
    type.walk(
        first,
        count,
        (start, length) -> {
          for (long at = start; at < start + length && indices.hasRemaining(); at++) {
            indices.put((int) at);
          }
          return indices.hasRemaining();
        });
    return indices.array();
  }
}
