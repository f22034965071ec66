package io.jfabric.mpi.object;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.call.AllOrNone;
import io.jfabric.mpi.call.ExchangeCalls;
import io.jfabric.mpi.call.RootedCalls;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.Spacing;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Blocking collectives on objects, within one group. Each serializes, shares the lengths, and moves
 * the words by the collective of the same name. A rank that cannot serialize fails the call on all
 * ranks. Buffers are given as functions, so that a rank checks only those that it uses.
 */
public final class ObjectCollectives {
  /** Sets {@code inOut[i] = in[i] op inOut[i]} for so many items from an offset in both arrays. */
  public interface Reducer {
    void call(@Nullable Object[] in, @Nullable Object[] inOut, int offset, int count);
  }

  /** The serialized blocks of all ranks, end to end. */
  private static final class Joined {
    final int[] lengths;
    final int[] starts;
    final long[] words;

    Joined(int[] lengths) {
      this.lengths = lengths;
      starts = new int[lengths.length + 1];
      for (int rank = 0; rank < lengths.length; rank++) {
        starts[rank + 1] = Math.addExact(starts[rank], lengths[rank]);
      }
      words = new long[starts[lengths.length]];
    }

    static Joined of(Communicator c, int ranks, IntFunction<ObjectItems> blocks) {
      List<Serialized> parts =
          IntStream.range(0, ranks)
              .mapToObj(rank -> Serialized.of(c, blocks.apply(rank).load()))
              .toList();
      Joined all = new Joined(parts.stream().mapToInt(part -> part.length).toArray());
      for (int rank = 0; rank < ranks; rank++) {
        all.block(rank).segment().copyFrom(parts.get(rank).segment());
      }
      return all;
    }

    Serialized block(int rank) {
      return new Serialized(words, starts[rank], lengths[rank]);
    }

    Spacing spacing() {
      return new Spacing(lengths, starts, LONG);
    }

    void deliver(Communicator c, String call, IntFunction<ObjectItems> blocks) {
      for (int rank = 0; rank < lengths.length; rank++) {
        ObjectMessages.deliver(c, call, block(rank), blocks.apply(rank));
      }
    }
  }

  private static final DatatypeState INT = DatatypeState.INT;
  private static final DatatypeState LONG = DatatypeState.LONG;

  private ObjectCollectives() {}

  public static void broadcast(Communicator c, String call, Supplier<ObjectItems> items, int root) {
    try (var _ = c.engine.begin(call)) {
      boolean isRoot = isRoot(c, root);
      Serialized own =
          AllOrNone.call(
              c, call, () -> isRoot ? Serialized.of(c, items.get().load()) : Serialized.NOTHING);
      int[] length = {own.length};
      RootedCalls.bcast(c.collective(call), length, 1, INT, root).run();
      Serialized body = isRoot ? own : Serialized.ofLength(length[0]);
      RootedCalls.bcast(c.collective(call), body.words, body.length, LONG, root).run();
      if (!isRoot) {
        ObjectMessages.deliver(c, call, body, items.get());
      }
    }
  }

  public static void gather(
      Communicator c,
      String call,
      Supplier<ObjectItems> own,
      IntFunction<ObjectItems> blocks,
      int root) {
    try (var _ = c.engine.begin(call)) {
      gathered(c, call, own, root).deliver(c, call, blocks);
    }
  }

  public static void allGather(
      Communicator c, String call, Supplier<ObjectItems> own, IntFunction<ObjectItems> blocks) {
    try (var _ = c.engine.begin(call)) {
      allGathered(c, call, own).deliver(c, call, blocks);
    }
  }

  public static void scatter(
      Communicator c,
      String call,
      IntFunction<ObjectItems> blocks,
      Supplier<ObjectItems> own,
      int root) {
    try (var _ = c.engine.begin(call)) {
      int ranks = isRoot(c, root) ? c.size() : 0;
      Joined all = AllOrNone.call(c, call, () -> Joined.of(c, ranks, blocks));
      int[] length = {0};
      RootedCalls.scatter(c.collective(call), all.lengths, 1, INT, length, 1, INT, root).run();
      Serialized body = Serialized.ofLength(length[0]);
      RootedCalls.scatterv(
              c.collective(call),
              all.words,
              all.lengths,
              all.starts,
              LONG,
              body.words,
              body.length,
              LONG,
              root)
          .run();
      ObjectMessages.deliver(c, call, body, own.get());
    }
  }

  public static void allToAll(
      Communicator c,
      String call,
      IntFunction<ObjectItems> sent,
      IntFunction<ObjectItems> received) {
    try (var _ = c.engine.begin(call)) {
      Joined out = AllOrNone.call(c, call, () -> Joined.of(c, c.size(), sent));
      int[] lengths = new int[c.size()];
      ExchangeCalls.allToAll(c.collective(call), out.lengths, 1, INT, lengths, 1, INT).run();
      Joined in = new Joined(lengths);
      ExchangeCalls.allToAll(c.collective(call), out.words, out.spacing(), in.words, in.spacing())
          .run();
      in.deliver(c, call, received);
    }
  }

  public static void reduce(
      Communicator c,
      String call,
      Supplier<ObjectItems> own,
      Supplier<ObjectItems> result,
      Reducer reducer,
      int root) {
    try (var _ = c.engine.begin(call)) {
      Joined all = gathered(c, call, own, root);
      if (c.rank() == root) {
        ObjectMessages.store(
            c, call, fold(c, call, all, c.size(), own.get(), reducer), result.get());
      }
    }
  }

  public static void allReduce(
      Communicator c,
      String call,
      Supplier<ObjectItems> own,
      Supplier<ObjectItems> result,
      Reducer reducer) {
    try (var _ = c.engine.begin(call)) {
      ObjectMessages.store(
          c,
          call,
          fold(c, call, allGathered(c, call, own), c.size(), own.get(), reducer),
          result.get());
    }
  }

  public static void scan(
      Communicator c,
      String call,
      Supplier<ObjectItems> own,
      Supplier<ObjectItems> result,
      Reducer reducer) {
    try (var _ = c.engine.begin(call)) {
      ObjectMessages.store(
          c,
          call,
          fold(c, call, allGathered(c, call, own), c.rank() + 1, own.get(), reducer),
          result.get());
    }
  }

  /** Reduces, and keeps the result from its item {@code first} on. */
  public static void reduceScatter(
      Communicator c,
      String call,
      Supplier<ObjectItems> own,
      Supplier<ObjectItems> result,
      Reducer reducer,
      int first) {
    try (var _ = c.engine.begin(call)) {
      @Nullable Object[] whole =
          fold(c, call, allGathered(c, call, own), c.size(), own.get(), reducer);
      ObjectItems part = result.get();
      int from = first * own.get().objectsPerItem();
      ObjectMessages.store(c, call, Arrays.copyOfRange(whole, from, from + part.size()), part);
    }
  }

  /** Combines the blocks of the first so many ranks, in their order. */
  private static @Nullable Object[] fold(
      Communicator c, String call, Joined all, int ranks, ObjectItems shape, Reducer reducer) {
    ObjectItems partial = null;
    for (int rank = 0; rank < ranks; rank++) {
      ObjectItems next = shape.blank();
      ObjectMessages.deliver(c, call, all.block(rank), next);
      if (partial != null) {
        next.reduce(partial, reducer);
      }
      partial = next;
    }
    return requireNonNull(partial).load();
  }

  /** All blocks at the root, and none elsewhere. */
  private static Joined gathered(
      Communicator c, String call, Supplier<ObjectItems> items, int root) {
    int[] lengths = new int[isRoot(c, root) ? c.size() : 0];
    Serialized own = AllOrNone.call(c, call, () -> Serialized.of(c, items.get().load()));
    RootedCalls.gather(c.collective(call), new int[] {own.length}, 1, INT, lengths, 1, INT, root)
        .run();
    Joined all = new Joined(lengths);
    RootedCalls.gatherv(
            c.collective(call),
            own.words,
            own.length,
            LONG,
            all.words,
            lengths,
            all.starts,
            LONG,
            root)
        .run();
    return all;
  }

  private static Joined allGathered(Communicator c, String call, Supplier<ObjectItems> items) {
    Serialized own = AllOrNone.call(c, call, () -> Serialized.of(c, items.get().load()));
    int[] lengths = new int[c.size()];
    ExchangeCalls.allGather(c.collective(call), new int[] {own.length}, 1, INT, lengths, 1, INT)
        .run();
    Joined all = new Joined(lengths);
    ExchangeCalls.allGatherv(
            c.collective(call), own.words, own.length, LONG, all.words, lengths, all.starts, LONG)
        .run();
    return all;
  }

  private static boolean isRoot(Communicator c, int root) {
    c.checkRank(root, c.size(), ErrorClass.ERR_ROOT);
    return root == c.rank();
  }
}
