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
    /**
     * Creates a view of no buffer. Get a usable one from {@link Struct#getData(byte[], int)} or its
     * overloads.
     */
    public Data() {}

    /** Reads the value, which {@link MPI#MINLOC} and {@link MPI#MAXLOC} compare. */
    public float getValue() {
      return getFloat(valueField);
    }

    /** Reads the index that goes with the value, such as the rank that has it. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value, which {@link MPI#MINLOC} and {@link MPI#MAXLOC} compare. */
    public void putValue(float v) {
      putFloat(valueField, v);
    }

    /** Writes the index that goes with the value, such as this rank. */
    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
