package io.jfabric.mpi.collective;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells all ranks of a team the error of the lowest rank that has one. Without errors it is one
 * short allreduce, and so a barrier too.
 */
public final class ErrorAgreement {
  /**
   * What went wrong on one rank.
   *
   * @param code the kind of error, in the caller's own numbering
   */
  public record RankError(int rank, int code, String message) {}

  private static final long NO_ERROR = Long.MAX_VALUE;

  private ErrorAgreement() {}

  /**
   * Adds the agreement to a schedule, as its last part.
   *
   * @param own this rank's error, if it has one
   * @param taker gets the first error, and is not called if no rank has any
   */
  public static void add(Schedule schedule, @Nullable RankError own, Consumer<RankError> taker) {
    byte[] encoded = own == null ? new byte[0] : encode(own);
    long[] rankAndLength = {
      own == null ? NO_ERROR : (long) schedule.me() << Integer.SIZE | encoded.length
    };
    Payload lowest = payloadOf(schedule, rankAndLength);
    schedule.combineWith(new BuiltinCombiner().set(Operator.MIN, Element.LONG));
    Butterfly.allReduce(schedule, lowest, lowest);
    schedule.then(
        () -> {
          if (rankAndLength[0] != NO_ERROR) {
            int rank = (int) (rankAndLength[0] >> Integer.SIZE);
            byte[] first = rank == schedule.me() ? encoded : new byte[(int) rankAndLength[0]];
            Spreads.broadcast(schedule, payloadOf(schedule, first), rank);
            schedule.then(() -> taker.accept(decode(rank, first)));
          }
        });
  }

  private static Payload payloadOf(Schedule schedule, Object array) {
    View view = requireNonNull(View.of(array));
    return schedule.payload().bind(view, 0, view.byteSize(), TypeMap.BYTE);
  }

  private static byte[] encode(RankError error) {
    byte[] text = error.message.getBytes(UTF_8);
    return ByteBuffer.allocate(Integer.BYTES + text.length).putInt(error.code).put(text).array();
  }

  private static RankError decode(int rank, byte[] encoded) {
    ByteBuffer bytes = ByteBuffer.wrap(encoded);
    return new RankError(rank, bytes.getInt(), UTF_8.decode(bytes).toString());
  }
}
