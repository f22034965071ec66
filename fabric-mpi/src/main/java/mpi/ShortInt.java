package mpi;

/**
 * The layout of {@link MPI#SHORT_INT}: a {@code short} value and an {@code int} index. Any thread
 * may read it.
 */
public final class ShortInt extends Struct {
  private final int valueField = addShort();
  private final int indexField = setOffset(Integer.BYTES).addInt();

  ShortInt() {
    standFor(MPI.SHORT_INT);
  }

  @Override
  protected ShortInt.Data newData() {
    return new ShortInt.Data();
  }

  /** One pair in a buffer. Not thread-safe. */
  @SuppressWarnings("SameNameButDifferent") // The bindings name it so.
  public final class Data extends Struct.Data {
    public Data() {}

    public short getValue() {
      return getShort(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(short v) {
      putShort(valueField, v);
    }

    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
