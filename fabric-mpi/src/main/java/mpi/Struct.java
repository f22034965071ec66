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

  /** Creates a layout with no fields, for the subclass to add its own. */
  public Struct() {}

  /**
   * Returns a new instance of the subclass's {@link Data}, which this class then points at a
   * record.
   */
  protected abstract Data newData();

  /** Returns the committed datatype of one record. No field can be added afterwards. */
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

  /** Returns the bytes from one record to the next. No field can be added afterwards. */
  public final int getExtent() throws MPIException {
    return getType().getExtent();
  }

  /**
   * Returns a view of the record at a buffer's start, whatever its position, in the buffer's byte
   * order.
   */
  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /**
   * Returns a view of one record in a buffer, in the buffer's byte order.
   *
   * @param index counts records from the buffer's start, whatever its position
   */
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return dataAt(buffer, index * getExtent());
  }

  /** Returns a view of the record at an array's start, in the native byte order. */
  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  /**
   * Returns a view of one record in an array, in the native byte order.
   *
   * @param index counts records
   */
  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(MPI.slice(array, 0), index);
  }

  /**
   * Leaves a gap, so that the next field starts at this offset in bytes.
   *
   * @return this struct
   * @throws IllegalArgumentException if the fields so far reach beyond the offset
   */
  public final Struct setOffset(int offset) {
    checkOpen();
    if (offset < end) {
      throw new IllegalArgumentException(
          "offset " + offset + " is inside the fields so far, which end at " + end);
    }
    end = offset;
    return this;
  }

  /**
   * Adds a field of one {@code byte}.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addByte() {
    return addByte(1);
  }

  /**
   * Adds a field that is an array of {@code byte} with this length.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addByte(int length) {
    return add(MPI.BYTE, Byte.BYTES, length);
  }

  /**
   * Adds a field of one {@code char}.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addChar() {
    return addChar(1);
  }

  /**
   * Adds a field that is an array of {@code char} with this length.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addChar(int length) {
    return add(MPI.CHAR, Character.BYTES, length);
  }

  /**
   * Adds a field of one {@code short}.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addShort() {
    return addShort(1);
  }

  /**
   * Adds a field that is an array of {@code short} with this length.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addShort(int length) {
    return add(MPI.SHORT, Short.BYTES, length);
  }

  /**
   * Adds a field of one {@code int}.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addInt() {
    return addInt(1);
  }

  /**
   * Adds a field that is an array of {@code int} with this length.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addInt(int length) {
    return add(MPI.INT, Integer.BYTES, length);
  }

  /**
   * Adds a field of one {@code long}.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addLong() {
    return addLong(1);
  }

  /**
   * Adds a field that is an array of {@code long} with this length.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addLong(int length) {
    return add(MPI.LONG, Long.BYTES, length);
  }

  /**
   * Adds a field of one {@code float}.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addFloat() {
    return addFloat(1);
  }

  /**
   * Adds a field that is an array of {@code float} with this length.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addFloat(int length) {
    return add(MPI.FLOAT, Float.BYTES, length);
  }

  /**
   * Adds a field of one {@code double}.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addDouble() {
    return addDouble(1);
  }

  /**
   * Adds a field that is an array of {@code double} with this length.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addDouble(int length) {
    return add(MPI.DOUBLE, Double.BYTES, length);
  }

  /**
   * Adds a field that is a record of another struct, whose layout this call fixes.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  /**
   * Adds a field of {@code length} records of another struct, whose layout this call fixes.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addStruct(Struct struct, int length) throws MPIException {
    return addData(struct.getType(), length);
  }

  /**
   * Adds a field of one item of any datatype.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  /**
   * Adds a field of {@code length} items of any datatype.
   *
   * @return the field's offset in bytes, by which {@link Data} names it
   */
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

    /** Creates a view of no buffer, for {@link Struct#newData} to return. */
    public Data() {}

    /**
     * The constructor that classes compiled against Open MPI's {@code mpi.jar} call, where this is
     * an inner class.
     *
     * @param outer the struct, which is not used
     */
    public Data(Struct outer) {}

    /** Returns the underlying memory from this record on, for a send or receive. */
    public final ByteBuffer getBuffer() {
      return MPI.slice(buffer, offset);
    }

    /** Returns the underlying memory from the field at byte offset {@code field} on. */
    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return MPI.slice(buffer, offset + field);
    }

    /**
     * Returns the underlying memory from item {@code index} of the field at byte offset {@code
     * field} on.
     *
     * @param type the datatype of the field's items
     */
    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return getBuffer(type, field + index * extentBytes(type));
    }

    /** Returns a view of the nested record at byte offset {@code field}. */
    protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    /**
     * Returns a view of record {@code index} of the array of records at byte offset {@code field}.
     */
    protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
      Struct nested = struct;
      return nested.dataAt(
          buffer, offset + field + index * MPIException.unchecked(nested::getExtent));
    }

    /** Reads the {@code byte} field at byte offset {@code field}. */
    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    /** Reads element {@code index} of the {@code byte} array at byte offset {@code field}. */
    protected final byte getByte(int field, int index) {
      return buffer.get(offset + field + index);
    }

    /** Writes the {@code byte} field at byte offset {@code field}. */
    protected final void putByte(int field, byte v) {
      putByte(field, 0, v);
    }

    /** Writes element {@code index} of the {@code byte} array at byte offset {@code field}. */
    protected final void putByte(int field, int index, byte v) {
      buffer.put(offset + field + index, v);
    }

    /** Reads the {@code char} field at byte offset {@code field}. */
    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    /** Reads element {@code index} of the {@code char} array at byte offset {@code field}. */
    protected final char getChar(int field, int index) {
      return buffer.getChar(offset + field + index * Character.BYTES);
    }

    /** Writes the {@code char} field at byte offset {@code field}. */
    protected final void putChar(int field, char v) {
      putChar(field, 0, v);
    }

    /** Writes element {@code index} of the {@code char} array at byte offset {@code field}. */
    protected final void putChar(int field, int index, char v) {
      buffer.putChar(offset + field + index * Character.BYTES, v);
    }

    /** Reads the {@code short} field at byte offset {@code field}. */
    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    /** Reads element {@code index} of the {@code short} array at byte offset {@code field}. */
    protected final short getShort(int field, int index) {
      return buffer.getShort(offset + field + index * Short.BYTES);
    }

    /** Writes the {@code short} field at byte offset {@code field}. */
    protected final void putShort(int field, short v) {
      putShort(field, 0, v);
    }

    /** Writes element {@code index} of the {@code short} array at byte offset {@code field}. */
    protected final void putShort(int field, int index, short v) {
      buffer.putShort(offset + field + index * Short.BYTES, v);
    }

    /** Reads the {@code int} field at byte offset {@code field}. */
    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    /** Reads element {@code index} of the {@code int} array at byte offset {@code field}. */
    protected final int getInt(int field, int index) {
      return buffer.getInt(offset + field + index * Integer.BYTES);
    }

    /** Writes the {@code int} field at byte offset {@code field}. */
    protected final void putInt(int field, int v) {
      putInt(field, 0, v);
    }

    /** Writes element {@code index} of the {@code int} array at byte offset {@code field}. */
    protected final void putInt(int field, int index, int v) {
      buffer.putInt(offset + field + index * Integer.BYTES, v);
    }

    /** Reads the {@code long} field at byte offset {@code field}. */
    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    /** Reads element {@code index} of the {@code long} array at byte offset {@code field}. */
    protected final long getLong(int field, int index) {
      return buffer.getLong(offset + field + index * Long.BYTES);
    }

    /** Writes the {@code long} field at byte offset {@code field}. */
    protected final void putLong(int field, long v) {
      putLong(field, 0, v);
    }

    /** Writes element {@code index} of the {@code long} array at byte offset {@code field}. */
    protected final void putLong(int field, int index, long v) {
      buffer.putLong(offset + field + index * Long.BYTES, v);
    }

    /** Reads the {@code float} field at byte offset {@code field}. */
    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    /** Reads element {@code index} of the {@code float} array at byte offset {@code field}. */
    protected final float getFloat(int field, int index) {
      return buffer.getFloat(offset + field + index * Float.BYTES);
    }

    /** Writes the {@code float} field at byte offset {@code field}. */
    protected final void putFloat(int field, float v) {
      putFloat(field, 0, v);
    }

    /** Writes element {@code index} of the {@code float} array at byte offset {@code field}. */
    protected final void putFloat(int field, int index, float v) {
      buffer.putFloat(offset + field + index * Float.BYTES, v);
    }

    /** Reads the {@code double} field at byte offset {@code field}. */
    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    /** Reads element {@code index} of the {@code double} array at byte offset {@code field}. */
    protected final double getDouble(int field, int index) {
      return buffer.getDouble(offset + field + index * Double.BYTES);
    }

    /** Writes the {@code double} field at byte offset {@code field}. */
    protected final void putDouble(int field, double v) {
      putDouble(field, 0, v);
    }

    /** Writes element {@code index} of the {@code double} array at byte offset {@code field}. */
    protected final void putDouble(int field, int index, double v) {
      buffer.putDouble(offset + field + index * Double.BYTES, v);
    }
  }
}
