package mpi;

/**
 * The layout of {@link MPI#INT2}: an {@code int} value and an {@code int} index. Any thread may
 * read it.
 */
public final class Int2 extends Struct {
  private final int valueField = addInt();
  private final int indexField = addInt();

  Int2() {
    standFor(MPI.INT2);
  }

  @Override
  protected Int2.Data newData() {
    return new Int2.Data();
  }

  /** One pair in a buffer. Not thread-safe. */
  @SuppressWarnings("SameNameButDifferent") // The bindings name it so.
  public final class Data extends Struct.Data {
    public Data() {}

    public int getValue() {
      return getInt(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(int v) {
      putInt(valueField, v);
    }

    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
