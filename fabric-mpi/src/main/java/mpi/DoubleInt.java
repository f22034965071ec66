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
    public Data() {}

    public double getValue() {
      return getDouble(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(double v) {
      putDouble(valueField, v);
    }

    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
