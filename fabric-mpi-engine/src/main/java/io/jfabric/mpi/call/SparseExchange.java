package io.jfabric.mpi.call;

import io.jfabric.mpi.comm.Collective;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.data.TypeMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * An all-to-all in which a rank has something for few others, and does not know who has something
 * for it. As in Bruck's algorithm, each round moves a parcel by one bit of its distance.
 */
public final class SparseExchange {
  // A parcel's header, before its contents.
  private static final int LENGTH = 0;
  private static final int SOURCE = 1;
  private static final int DESTINATION = 2;
  private static final int HEADER_INTS = 3;

  private SparseExchange() {}

  /** Gives what all ranks have for this one, end to end in their order. */
  public static int[] run(Communicator on, String call, Map<Integer, int[]> byDestination) {
    int size = on.size();
    int me = on.rank();
    List<int[]> held = new ArrayList<>();
    byDestination.forEach(
        (rank, contents) ->
            held.add(
                IntStream.concat(
                        IntStream.of(HEADER_INTS + contents.length, me, rank),
                        Arrays.stream(contents))
                    .toArray()));
    for (int bit = 1; bit < size; bit <<= 1) {
      int distance = bit;
      Predicate<int[]> moves =
          parcel -> (Math.floorMod(parcel[DESTINATION] - me, size) & distance) != 0;
      int[] leaving = held.stream().filter(moves).flatMapToInt(Arrays::stream).toArray();
      held.removeIf(moves);
      int[] arriving =
          shift(
              on,
              call,
              distance,
              leaving,
              shift(on, call, distance, new int[] {leaving.length}, 1)[0]);
      for (int at = 0; at < arriving.length; at += arriving[at + LENGTH]) {
        held.add(Arrays.copyOfRange(arriving, at, at + arriving[at + LENGTH]));
      }
    }
    return held.stream()
        .sorted(Comparator.comparingInt(parcel -> parcel[SOURCE]))
        .flatMapToInt(parcel -> Arrays.stream(parcel, HEADER_INTS, parcel.length))
        .toArray();
  }

  private static int[] shift(
      Communicator on, String call, int distance, int[] sent, int receivedInts) {
    int[] received = new int[receivedInts];
    TypeMap ints = on.layout(DatatypeState.INT);
    Collective c = on.collective(call);
    c.receive(
        Math.floorMod(on.rank() - distance, on.size()),
        c.output(received, 0, receivedInts, ints, false));
    c.send((on.rank() + distance) % on.size(), c.input(sent, 0, sent.length, ints));
    c.run();
    return received;
  }
}
