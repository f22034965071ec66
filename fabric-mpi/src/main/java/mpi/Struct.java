package mpi;

import static mpi.Datatype.typeOf;

import io.jfabric.mpi.comm.DatatypeState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a record in a byte buffer. A subclass adds its fields, each of which follows the
 * last without padding and is known by the offset that adding it gives, and reads them through a
 * {@link Data} of its own. The first use of the type or the extent fixes the layout. One thread
 * adds the fields; after that, threads may share it.
 */
// The bindings infer the subclass's Data from the caller's side.
@SuppressWarnings("TypeParameterUnusedInFormals")
public abstract class Struct {
  private record Field(int offset, Datatype type, int length) {}

  private final List<Field> fields = new ArrayList<>();
  private int end;
  private @Nullable Datatype datatype;

  public Struct() {}

  /** A new view, which this class then aims at a record. */
  protected abstract Data newData();

  /** The committed datatype of one record. */
  public final synchronized Datatype getType() throws MPIException {
    if (datatype == null) {
      datatype =
          Datatype.createStruct(
              fields.stream().mapToInt(Field::length).toArray(),
              fields.stream().mapToInt(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(Datatype[]::new));
      datatype.commit();
    }
    return datatype;
  }

  /** The bytes from one record to the next. */
  public final int getExtent() throws MPIException {
    return getType().getExtent();
  }

  /** A view of the first record in a buffer. */
  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /** A view of one record in a buffer. */
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return dataAt(buffer, index * getExtent());
  }

  /** A view of the first record in an array. */
  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  /** A view of one record in an array. */
  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(MPI.slice(array, 0), index);
  }

  /** Leaves a gap, so that the next field starts at this offset. */
  public final Struct setOffset(int offset) {
    checkOpen();
    if (offset < end) {
      throw new IllegalArgumentException(
          "offset " + offset + " is inside the fields so far, which end at " + end);
    }
    end = offset;
    return this;
  }

  public final int addByte() {
    return addByte(1);
  }

  public final int addByte(int length) {
    return add(MPI.BYTE, Byte.BYTES, length);
  }

  public final int addChar() {
    return addChar(1);
  }

  public final int addChar(int length) {
    return add(MPI.CHAR, Character.BYTES, length);
  }

  public final int addShort() {
    return addShort(1);
  }

  public final int addShort(int length) {
    return add(MPI.SHORT, Short.BYTES, length);
  }

  public final int addInt() {
    return addInt(1);
  }

  public final int addInt(int length) {
    return add(MPI.INT, Integer.BYTES, length);
  }

  public final int addLong() {
    return addLong(1);
  }

  public final int addLong(int length) {
    return add(MPI.LONG, Long.BYTES, length);
  }

  public final int addFloat() {
    return addFloat(1);
  }

  public final int addFloat(int length) {
    return add(MPI.FLOAT, Float.BYTES, length);
  }

  public final int addDouble() {
    return addDouble(1);
  }

  public final int addDouble(int length) {
    return add(MPI.DOUBLE, Double.BYTES, length);
  }

  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  public final int addStruct(Struct struct, int length) throws MPIException {
    return addData(struct.getType(), length);
  }

  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  public final int addData(Datatype type, int length) throws MPIException {
    return add(type, extentBytes(type), length);
  }

  /** Makes this the description of a predefined type. */
  final synchronized void standFor(Datatype predefined) {
    datatype = predefined;
  }

  private int add(Datatype type, int itemBytes, int length) {
    checkOpen();
    int offset = end;
    end = Math.addExact(end, Math.multiplyExact(itemBytes, length));
    fields.add(new Field(offset, type, length));
    return offset;
  }

  private synchronized void checkOpen() {
    if (datatype != null) {
      throw new IllegalStateException("the struct is in use already; add all fields before that");
    }
  }

  @SuppressWarnings("unchecked") // The caller names the class that its own newData makes.
  private <T extends Data> T dataAt(ByteBuffer buffer, int offset) {
    Data data = newData();
    data.buffer = buffer;
    data.offset = offset;
    return (T) data;
  }

  private static int extentBytes(Datatype type) throws MPIException {
    return Math.toIntExact(DatatypeState.layoutOf(typeOf(type)).extent());
  }

  /**
   * A view of one record. A field is named by its offset, and an index counts within an array
   * field. Not thread-safe.
   */
  public abstract static class Data {
    private static final ByteBuffer NOWHERE = ByteBuffer.allocate(0);

    private ByteBuffer buffer = NOWHERE;
    private int offset;

    public Data() {}

    /**
     * The constructor that classes compiled against Open MPI's {@code mpi.jar} call, where this is
     * an inner class.
     *
     * @param outer the struct, which is not used
     */
    public Data(Struct outer) {}

    /** The buffer from this record on, for a send or receive. */
    public final ByteBuffer getBuffer() {
      return MPI.slice(buffer, offset);
    }

    /** The buffer from a field on. */
    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return MPI.slice(buffer, offset + field);
    }

    /** The buffer from one item of a field on. */
    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return getBuffer(type, field + index * extentBytes(type));
    }

    /** A view of a field that is a struct. */
    protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    /** A view of one item of a field of structs. */
    protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
      Struct nested = struct;
      return nested.dataAt(
          buffer, offset + field + index * MPIException.unchecked(nested::getExtent));
    }

    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    protected final byte getByte(int field, int index) {
      return buffer.get(offset + field + index);
    }

    protected final void putByte(int field, byte v) {
      putByte(field, 0, v);
    }

    protected final void putByte(int field, int index, byte v) {
      buffer.put(offset + field + index, v);
    }

    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    protected final char getChar(int field, int index) {
      return buffer.getChar(offset + field + index * Character.BYTES);
    }

    protected final void putChar(int field, char v) {
      putChar(field, 0, v);
    }

    protected final void putChar(int field, int index, char v) {
      buffer.putChar(offset + field + index * Character.BYTES, v);
    }

    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    protected final short getShort(int field, int index) {
      return buffer.getShort(offset + field + index * Short.BYTES);
    }

    protected final void putShort(int field, short v) {
      putShort(field, 0, v);
    }

    protected final void putShort(int field, int index, short v) {
      buffer.putShort(offset + field + index * Short.BYTES, v);
    }

    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    protected final int getInt(int field, int index) {
      return buffer.getInt(offset + field + index * Integer.BYTES);
    }

    protected final void putInt(int field, int v) {
      putInt(field, 0, v);
    }

    protected final void putInt(int field, int index, int v) {
      buffer.putInt(offset + field + index * Integer.BYTES, v);
    }

    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    protected final long getLong(int field, int index) {
      return buffer.getLong(offset + field + index * Long.BYTES);
    }

    protected final void putLong(int field, long v) {
      putLong(field, 0, v);
    }

    protected final void putLong(int field, int index, long v) {
      buffer.putLong(offset + field + index * Long.BYTES, v);
    }

    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    protected final float getFloat(int field, int index) {
      return buffer.getFloat(offset + field + index * Float.BYTES);
    }

    protected final void putFloat(int field, float v) {
      putFloat(field, 0, v);
    }

    protected final void putFloat(int field, int index, float v) {
      buffer.putFloat(offset + field + index * Float.BYTES, v);
    }

    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    protected final double getDouble(int field, int index) {
      return buffer.getDouble(offset + field + index * Double.BYTES);
    }

    protected final void putDouble(int field, double v) {
      putDouble(field, 0, v);
    }

    protected final void putDouble(int field, int index, double v) {
      buffer.putDouble(offset + field + index * Double.BYTES, v);
    }
  }
}
