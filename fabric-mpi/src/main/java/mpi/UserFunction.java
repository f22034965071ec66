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
  public UserFunction() {}

  /**
   * Combines so many items, in two arrays of the datatype's primitive ({@code byte} for a struct).
   */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new UnsupportedOperationException(
        getClass().getName() + " must override one of the two call methods");
  }

  /** Combines so many items, in two direct buffers of the native byte order. */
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
