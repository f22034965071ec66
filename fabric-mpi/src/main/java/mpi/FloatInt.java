package mpi;

/**
 * The layout of {@link MPI#FLOAT_INT}: a {@code float} value and an {@code int} index. Any thread
 * may read it.
 */
public final class FloatInt extends Struct {
  private final int valueField = addFloat();
  private final int indexField = addInt();

  FloatInt() {
    standFor(MPI.FLOAT_INT);
  }

  @Override
  protected FloatInt.Data newData() {
    return new FloatInt.Data();
  }

  /** One pair in a buffer. Not thread-safe. */
  @SuppressWarnings("SameNameButDifferent") // The bindings name it so.
  public final class Data extends Struct.Data {
    public Data() {}

    public float getValue() {
      return getFloat(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(float v) {
      putFloat(valueField, v);
    }

    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
