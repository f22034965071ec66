package io.jfabric.mpi.call;

import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.data.Packer;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Packs items into byte arrays and out of them. The packed form is that of a message. */
public final class Packing {
  private Packing() {}

  public static int pack(
      Communicator c,
      @Nullable Object inbuf,
      int count,
      DatatypeState type,
      byte[] outbuf,
      int position) {
    TypeMap layout = c.layout(type);
    View items = c.view(inbuf, 0, count, layout, false);
    int end = end(c, outbuf, position, count * layout.size());
    new Packer().pack(items, 0, count, layout, MemorySegment.ofArray(outbuf), position);
    return end;
  }

  public static int unpack(
      Communicator c,
      byte[] inbuf,
      int position,
      @Nullable Object outbuf,
      int count,
      DatatypeState type) {
    TypeMap layout = c.layout(type);
    View items = c.view(outbuf, 0, count, layout, true);
    int end = end(c, inbuf, position, count * layout.size());
    new Packer()
        .unpack(MemorySegment.ofArray(inbuf), position, end - position, items, 0, count, layout);
    return end;
  }

  public static int size(Communicator c, int count, DatatypeState type) {
    c.checkCount(count);
    long itemBytes = DatatypeState.layoutOf(type).size();
    return count > 0 && itemBytes > Integer.MAX_VALUE / count
        ? Constants.UNDEFINED
        : (int) (count * itemBytes);
  }

  private static int end(Communicator c, byte[] packed, int position, long bytes) {
    int length = c.required(packed, "the packed buffer").length;
    if (position < 0 || bytes > length - position) {
      throw c.fail(
          position < 0 ? ErrorClass.ERR_ARG : ErrorClass.ERR_TRUNCATE,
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
