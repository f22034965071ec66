package mpi;

/**
 * The layout of {@link MPI#DOUBLE_INT}: a {@code double} value and an {@code int} index. Any thread
 * may read it.
 */
public final class DoubleInt extends Struct {
  private final int valueField = addDouble();
  private final int indexField = addInt();

  DoubleInt() {
    standFor(MPI.DOUBLE_INT);
  }

  @Override
  protected DoubleInt.Data newData() {
    return new DoubleInt.Data();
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
    public double getValue() {
      return getDouble(valueField);
    }

    /** Reads the index that goes with the value, such as the rank that has it. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value, which {@link MPI#MINLOC} and {@link MPI#MAXLOC} compare. */
    public void putValue(double v) {
      putDouble(valueField, v);
    }

    /** Writes the index that goes with the value, such as this rank. */
    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
