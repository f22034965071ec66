package mpi;

import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.Keyvals;
import io.jfabric.mpi.comm.LocalRank;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The layout of items in a buffer. Strides and displacements of the H forms, of structs and of
 * {@link #createResized} count bytes. Sizes and bounds are reported in elements of the primitive
 * that the type was built from, which for a struct or a pair is the byte. Once it is committed,
 * threads may share it until it is freed.
 */
public final class Datatype implements Freeable, Cloneable {
  private final DatatypeState state;

  Datatype(DatatypeState state) {
    this.state = state;
    state.setHandle(this);
  }

  /** So many items end to end. */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return new Datatype(DatatypeState.createContiguous(count, typeOf(oldType)));
  }

  /** Blocks of one length at a stride that counts items. */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return new Datatype(DatatypeState.createVector(count, blockLength, stride, typeOf(oldType)));
  }

  /** Blocks of one length at a stride that counts bytes. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return new Datatype(DatatypeState.createHVector(count, blockLength, stride, typeOf(oldType)));
  }

  /** Blocks at displacements that count items. */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return new Datatype(DatatypeState.createIndexed(blockLengths, displacements, typeOf(oldType)));
  }

  /** Blocks at displacements that count bytes. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return new Datatype(DatatypeState.createHIndexed(blockLengths, displacements, typeOf(oldType)));
  }

  /** Blocks with a type each, at displacements that count bytes. */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return new Datatype(DatatypeState.createStruct(blockLengths, displacements, typesOf(types)));
  }

  /** The same data with a lower bound and an extent of so many bytes. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return new Datatype(DatatypeState.createResized(typeOf(oldType), lb, extent));
  }

  public int getLb() throws MPIException {
    return state.getLb();
  }

  public int getExtent() throws MPIException {
    return state.getExtent();
  }

  public int getTrueLb() throws MPIException {
    return state.getTrueLb();
  }

  public int getTrueExtent() throws MPIException {
    return state.getTrueExtent();
  }

  /** The data in one item, without gaps. */
  public int getSize() throws MPIException {
    return state.getSize();
  }

  /** Makes the type fit for communication. */
  public void commit() throws MPIException {
    state.commit();
  }

  public boolean isNull() {
    return state.isNull();
  }

  /** Makes the datatype null, unless it is so already. Operations that use it carry on. */
  @Override
  public void free() throws MPIException {
    state.free();
  }

  /** A type with the same layout and attributes, committed if this is. */
  public Datatype dup() throws MPIException {
    return new Datatype(state.dup());
  }

  /** {@link #dup} with an unchecked exception. */
  @Override
  public Datatype clone() {
    return MPIException.unchecked(this::dup);
  }

  public String getName() throws MPIException {
    return state.annotations().name();
  }

  public void setName(String name) throws MPIException {
    state.annotations().setName(Errors.required(name, "the name"));
  }

  /** A key for the attributes of datatypes. */
  public static int createKeyval() throws MPIException {
    return LocalRank.current().keyvals.create(Keyvals.Kind.DATATYPE);
  }

  public static void freeKeyval(int keyval) throws MPIException {
    LocalRank.current().keyvals.free(Keyvals.Kind.DATATYPE, keyval);
  }

  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    state.annotations().set(Errors.scope(), keyval, value);
  }

  /** The attribute, or null if it is not set. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return state.annotations().get(Errors.scope(), keyval);
  }

  public void deleteAttr(int keyval) throws MPIException {
    state.annotations().delete(Errors.scope(), keyval);
  }

  /** The engine's form of an argument, in which null stands for the null datatype. */
  static DatatypeState typeOf(@Nullable Datatype type) {
    return type == null ? DatatypeState.NULL : type.state;
  }

  static DatatypeState @Nullable [] typesOf(Datatype @Nullable [] types) {
    return types == null
        ? null
        : Arrays.stream(types).map(Datatype::typeOf).toArray(DatatypeState[]::new);
  }
}
