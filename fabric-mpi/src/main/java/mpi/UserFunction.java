package mpi;

import static mpi.Datatype.typeOf;

import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operands;
import java.nio.ByteBuffer;

/**
 * The function of a user's operator, which sets {@code inOut[i] = in[i] op inOut[i]}. Override
 * either method; the one on byte buffers saves a copy. It runs on a thread that is inside an MPI
 * call, and must not keep its arguments.
 */
public abstract class UserFunction {
  /** Creates a function, to be given to {@link Op#Op(UserFunction, boolean)}. */
  public UserFunction() {}

  /**
   * Sets {@code inOutVec[i] = inVec[i] op inOutVec[i]} for {@code count} items ({@code
   * MPI_User_function}). Both are arrays of the datatype's primitive, or of {@code byte} for a
   * struct or pair.
   *
   * @throws UnsupportedOperationException unless this method or the other is overridden
   */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new UnsupportedOperationException(
        getClass().getName() + " must override one of the two call methods");
  }

  /**
   * Sets {@code inOut[i] = in[i] op inOut[i]} for {@code count} items ({@code MPI_User_function}).
   * Both are direct buffers in the native byte order. Unless it is overridden, this method copies
   * them to arrays and calls the other.
   */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    Element unit = typeOf(datatype).unit();
    Object inOutVec = Operands.toArray(inOut, unit);
    call(Operands.toArray(in, unit), inOutVec, count, datatype);
    Operands.fromArray(inOutVec, inOut);
  }

  final void apply(ByteBuffer in, ByteBuffer inOut, int count, DatatypeState type) {
    try {
      call(in, inOut, count, (Datatype) type.handle());
    } catch (MPIException e) {
      throw new IllegalStateException(e);
    }
  }
}
