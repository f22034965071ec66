package mpi;

import io.jfabric.mpi.data.Packer;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Packs items into byte arrays and out of them. The packed form is that of a message. */
final class Packing {
  private Packing() {}

  static int pack(
      Communicator c, @Nullable Object inbuf, int count, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    TypeMap layout = c.layout(type);
    View items = c.view(inbuf, 0, count, layout, false);
    int end = end(c, outbuf, position, count * layout.size());
    new Packer().pack(items, 0, count, layout, MemorySegment.ofArray(outbuf), position);
    return end;
  }

  static int unpack(
      Communicator c, byte[] inbuf, int position, @Nullable Object outbuf, int count, Datatype type)
      throws MPIException {
    TypeMap layout = c.layout(type);
    View items = c.view(outbuf, 0, count, layout, true);
    int end = end(c, inbuf, position, count * layout.size());
    new Packer()
        .unpack(MemorySegment.ofArray(inbuf), position, end - position, items, 0, count, layout);
    return end;
  }

  static int size(Communicator c, int count, Datatype type) throws MPIException {
    c.checkCount(count);
    long itemBytes = Datatype.layoutOf(type).size();
    return count > 0 && itemBytes > Integer.MAX_VALUE / count
        ? MPI.UNDEFINED
        : (int) (count * itemBytes);
  }

  private static int end(Communicator c, byte[] packed, int position, long bytes)
      throws MPIException {
    int length = c.required(packed, "the packed buffer").length;
    if (position < 0 || bytes > length - position) {
      throw c.fail(
          position < 0 ? MPI.ERR_ARG : MPI.ERR_TRUNCATE,
          bytes
              + " bytes at position "
              + position
              + " are outside a packed buffer of "
              + length
              + "; size it with packSize");
    }
    return (int) (position + bytes);
  }
}
