package io.jfabric.mpi.comm;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.collective.Butterfly;
import io.jfabric.mpi.collective.Places;
import io.jfabric.mpi.collective.Star;
import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Combiner;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Traffic;
import io.jfabric.mpi.engine.Transfer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A blocking allreduce of a few items, which would take longer to schedule than to do. It sends the
 * messages of {@link Butterfly} and groups operands alike, so each rank may choose either. One for
 * each communicator, whose collectives never overlap.
 */
final class ShortAllReduce {
  private static final String CALL = "MPI_Allreduce";
  private static final int MAX_BYTES = 256;

  private final Communicator on;
  private final BuiltinCombiner builtin = new BuiltinCombiner();
  private View theirs = View.EMPTY;
  private int tag;
  private @Nullable MpiError error;
  private boolean stopped;

  ShortAllReduce(Communicator on) {
    this.on = on;
  }

  /** Returns false if nothing was done, and a schedule must take the call. */
  boolean tryRun(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      DatatypeState type,
      OpState op) {
    TypeMap layout = on.layout(type);
    long bytes = count * layout.size();
    if (bytes <= 0
        || bytes > MAX_BYTES
        || !layout.isSolid(count)
        || layout.trueLowerBound() != 0
        || Star.suits(on.engine, on.size(), bytes)) {
      return false;
    }
    Combiner combiner = OpState.combiner(on, op, type, builtin);
    View out = on.view(recvbuf, 0, count, layout, true);
    View in =
        sendbuf == null || sendbuf == recvbuf ? out : on.view(sendbuf, 0, count, layout, false);
    if (combiner != builtin
        || !in.isTransferable()
        || !out.isTransferable()
        || (in != out && in.overlaps(out))) {
      return false;
    }
    if (theirs.byteSize() < bytes) {
      theirs = requireNonNull(View.of(new byte[(int) bytes]));
    }
    tag = on.channel.nextCollectiveTag();
    stopped = false;
    reduce(in, out, bytes);
    MpiError first = error;
    if (first != null) {
      error = null;
      throw on.raise(first);
    }
    return true;
  }

  private void reduce(View in, View out, long bytes) {
    int ranks = on.size();
    int me = on.rank();
    int place = Places.of(ranks, me);
    if (Places.rankAt(ranks, place, Places.EVERYBODY) != me) {
      finish(send(me ^ 1, in, bytes));
      receive(me ^ 1, out, bytes, null);
      return;
    }
    boolean paired = Places.isPaired(ranks, me);
    View partial = in;
    if (paired) {
      receive(me ^ 1, theirs, bytes, null);
      combine(me ^ 1, in, out, bytes);
      partial = out;
    }
    for (int bit = 1; bit < Places.count(ranks); bit <<= 1) {
      int partner = Places.rankAt(ranks, place ^ bit, Places.EVERYBODY);
      receive(partner, theirs, bytes, send(partner, partial, bytes));
      combine(partner, partial, out, bytes);
      partial = out;
    }
    if (paired) {
      finish(send(me ^ 1, out, bytes));
    }
  }

  private void combine(int partner, View own, View out, long bytes) {
    MemorySegment left = (partner < on.rank() ? theirs : own).segment();
    MemorySegment right = (partner < on.rank() ? own : theirs).segment();
    builtin.combine(left, 0, right, 0, out.segment(), 0, bytes);
  }

  /** Returns null if the send is over already. */
  private @Nullable Transfer send(int rank, View from, long bytes) {
    if (stopped
        || on.channel.tryInject(Traffic.COLLECTIVE, rank, tag, from.segment(), 0, bytes, null)) {
      return null;
    }
    Transfer send = on.engine.transfer();
    send.payload().bind(from, 0, bytes, TypeMap.BYTE);
    return send.start(CALL, Transfer.Mode.SEND, on.channel, Traffic.COLLECTIVE, rank, tag);
  }

  /** Also finishes a send to that rank, which may need the rank to be receiving too. */
  private void receive(int rank, View into, long bytes, @Nullable Transfer send) {
    if (stopped) {
      return;
    }
    Transfer receive =
        on.engine
            .transfer()
            .startReceive(
                CALL, on.channel, Traffic.COLLECTIVE, rank, tag, into, bytes, TypeMap.BYTE);
    finish(send);
    if (stopped) {
      receive.cancel();
    }
    receive.await();
    if (receive.matchedBytes() != bytes) {
      receive.fail(
          Failure.ofLength(on.channel.local().process(rank), receive.matchedBytes(), bytes));
    }
    finish(receive);
  }

  // After a truncation the others still count on this rank; after a loss nothing more can work.
  private void finish(@Nullable Transfer transfer) {
    if (transfer == null) {
      return;
    }
    transfer.await();
    Failure failure = transfer.outcome();
    if (failure != null) {
      stopped |= failure.kind() != Failure.Kind.TRUNCATED;
      error = error == null ? ErrorScope.errorOf(transfer, failure) : error;
    }
    transfer.recycle();
  }
}
