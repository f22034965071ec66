package mpi;

import static java.util.Objects.requireNonNull;
import static mpi.Datatype.typeOf;

import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.data.View;
import java.lang.foreign.MemorySegment;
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
    Object inVec = typeOf(datatype).newArray(in.remaining());
    Object inOutVec = typeOf(datatype).newArray(inOut.remaining());
    MemorySegment result = MemorySegment.ofBuffer(inOut);
    View inOutView = requireNonNull(View.of(inOutVec));
    requireNonNull(View.of(inVec)).write(0, MemorySegment.ofBuffer(in), 0, inOutView.byteSize());
    inOutView.write(0, result, 0, inOutView.byteSize());
    call(inVec, inOutVec, count, datatype);
    inOutView.read(0, result, 0, inOutView.byteSize());
  }

  final void apply(ByteBuffer in, ByteBuffer inOut, int count, DatatypeState type) {
    try {
      call(in, inOut, count, (Datatype) type.handle());
    } catch (MPIException e) {
      throw new IllegalStateException(e);
    }
  }
}
