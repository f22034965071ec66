package io.jfabric.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.mpi.engine.TagLayout;
import java.nio.Buffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every collective, in each of its forms, against what one process would compute. */
class CollectiveModelTest {
  private static final int GAP = -7;

  /** Composes the maps x to ax+b, packed as a and b: associative, and far from commutative. */
  private static int compose(int f, int g) {
    return (((f >>> 16) * (g >>> 16)) << 16) | (((f >>> 16) * (g & 0xFFFF) + f) & 0xFFFF);
  }

  static IntStream sizes() {
    return IntStream.rangeClosed(1, 17);
  }

  @ParameterizedTest(name = "{0} ranks")
  @MethodSource("sizes")
  void collectivesAgreeWithASequentialModel(int size) throws InterruptedException {
    Ranks.run(
        Ranks.machine(size, size),
        TagLayout.values()[size % 2],
        MPI.THREAD_SINGLE,
        (world, rank) -> {
          SplittableRandom random = new SplittableRandom(size);
          for (int form = 0; form < 4; form++) {
            int small = form == size % 4 ? 0 : 1 + random.nextInt(9);
            int large = new int[] {70, 600, 2100 + size, 9000}[(form + size) % 4];
            new Round(world, random, form, small).all();
            new Round(world, random, form, large).all();
          }
        });
  }

  /** One count, root, datatype and operator. All ranks draw the same numbers. */
  private static final class Round {
    final Intracomm world;
    final int rank;
    final int size;
    final boolean blocks;
    final boolean inPlace;
    final int count;
    final int root;
    final int salt;
    final int stride;
    final Datatype type;
    final Op op;
    final IntBinaryOperator model;
    final int[] counts;
    final int[] displs;
    final int span;

    Round(Intracomm world, SplittableRandom random, int form, int count) throws MPIException {
      this.world = world;
      this.count = count;
      rank = world.getRank();
      size = world.getSize();
      blocks = form % 2 == 0;
      inPlace = form >= 2;
      root = random.nextInt(size);
      salt = random.nextInt();
      stride = random.nextInt(4) == 0 && count < 9000 ? 2 : 1;
      type = stride == 1 ? MPI.INT : Ranks.committed(Datatype.createResized(MPI.INT, 0, 8));
      boolean commutes = random.nextBoolean();
      model = commutes ? Integer::sum : CollectiveModelTest::compose;
      op = commutes ? MPI.SUM : new Op(new Composition(), false);
      counts = random.ints(size, 0, 2 * count + 1).map(n -> n % 5 == 0 ? 0 : n).toArray();
      displs = new int[size];
      int end = 0;
      for (int r = size - 1; r >= 0; r--) {
        displs[r] = end + 1;
        end = displs[r] + counts[r];
      }
      span = end;
    }

    final class Composition extends UserFunction {
      @Override
      public void call(Object inVec, Object inOutVec, int items, Datatype datatype) {
        int[] in = (int[]) inVec;
        int[] inOut = (int[]) inOutVec;
        for (int i = 0; i < items * stride; i += stride) {
          inOut[i] = compose(in[i], inOut[i]);
        }
      }
    }

    void all() throws MPIException {
      bcast();
      gather();
      gatherv();
      scatter();
      scatterv();
      allGather();
      allGatherv();
      allToAll();
      allToAllvAndW();
      reduce();
      allReduce();
      reduceScatter();
      reduceScatterBlock();
      scan();
      exScan();
    }

    void bcast() throws MPIException {
      int n = 4 * count;
      Buffer data = rank == root ? own(n) : empty(n);
      either(() -> world.bcast(data, n, type, root), () -> world.iBcast(data, n, type, root));
      check("bcast", data, n, i -> value(root, i));
    }

    void gather() throws MPIException {
      Buffer all = rank == root ? gatherTarget() : null;
      if (inPlace) {
        Buffer buf = rank == root ? all : own(count);
        either(
            () -> world.gather(buf, count, type, root),
            () -> world.iGather(buf, count, type, root));
      } else {
        either(
            () -> world.gather(own(count), count, type, all, count, type, root),
            () -> world.iGather(own(count), count, type, all, count, type, root));
      }
      if (rank == root) {
        check("gather", all, size * count, this::gathered);
      }
    }

    void gatherv() throws MPIException {
      int n = counts[rank];
      Buffer all = unevenTarget();
      if (!inPlace) {
        either(
            () -> world.gatherv(own(n), n, type, all, counts, displs, type, root),
            () -> world.iGatherv(own(n), n, type, all, counts, displs, type, root));
      } else if (rank == root) {
        either(
            () -> world.gatherv(all, counts, displs, type, root),
            () -> world.iGatherv(all, counts, displs, type, root));
      } else {
        either(
            () -> world.gatherv(own(n), n, type, root),
            () -> world.iGatherv(own(n), n, type, root));
      }
      if (rank == root) {
        check("gatherv", all, span, uneven(_ -> true, this::value));
      }
    }

    void scatter() throws MPIException {
      Buffer all = rank == root ? buffer(size * count, this::gathered) : null;
      Buffer mine = empty(count);
      if (inPlace) {
        Buffer buf = rank == root ? all : mine;
        either(
            () -> world.scatter(buf, count, type, root),
            () -> world.iScatter(buf, count, type, root));
      } else {
        either(
            () -> world.scatter(all, count, type, mine, count, type, root),
            () -> world.iScatter(all, count, type, mine, count, type, root));
      }
      check("scatter", mine, count, i -> inPlace && rank == root ? GAP : value(rank, i));
    }

    void scatterv() throws MPIException {
      int n = counts[rank];
      Buffer all = rank == root ? buffer(span, uneven(_ -> true, this::value)) : null;
      Buffer mine = empty(n);
      if (!inPlace) {
        either(
            () -> world.scatterv(all, counts, displs, type, mine, n, type, root),
            () -> world.iScatterv(all, counts, displs, type, mine, n, type, root));
      } else if (rank == root) {
        either(
            () -> world.scatterv(all, counts, displs, type, root),
            () -> world.iScatterv(all, counts, displs, type, root));
      } else {
        either(
            () -> world.scatterv(mine, n, type, root), () -> world.iScatterv(mine, n, type, root));
      }
      check("scatterv", mine, n, i -> inPlace && rank == root ? GAP : value(rank, i));
    }

    void allGather() throws MPIException {
      Buffer all = gatherTarget();
      if (inPlace) {
        either(() -> world.allGather(all, count, type), () -> world.iAllGather(all, count, type));
      } else {
        either(
            () -> world.allGather(own(count), count, type, all, count, type),
            () -> world.iAllGather(own(count), count, type, all, count, type));
      }
      check("allGather", all, size * count, this::gathered);
    }

    void allGatherv() throws MPIException {
      int n = counts[rank];
      Buffer all = unevenTarget();
      if (inPlace) {
        either(
            () -> world.allGatherv(all, counts, displs, type),
            () -> world.iAllGatherv(all, counts, displs, type));
      } else {
        either(
            () -> world.allGatherv(own(n), n, type, all, counts, displs, type),
            () -> world.iAllGatherv(own(n), n, type, all, counts, displs, type));
      }
      check("allGatherv", all, span, uneven(_ -> true, this::value));
    }

    void allToAll() throws MPIException {
      Buffer sent = own(size * count);
      Buffer received = inPlace ? sent : empty(size * count);
      either(
          () -> world.allToAll(sent, count, type, received, count, type),
          () -> world.iAllToAll(sent, count, type, received, count, type));
      check("allToAll", received, size * count, i -> value(i / count, rank * count + i % count));
    }

    /**
     * Each rank sends every other as many items as it has in {@code counts}, from a place that is
     * that rank's number.
     */
    void allToAllvAndW() throws MPIException {
      int[] sentCounts = IntStream.range(0, size).map(_ -> counts[rank]).toArray();
      int[] starts = IntStream.range(0, size).toArray();
      Buffer sent = own(size + counts[rank]);
      Buffer received = empty(span);
      if (inPlace) {
        Datatype[] types = Collections.nCopies(size, type).toArray(Datatype[]::new);
        either(
            () ->
                world.allToAllw(
                    sent, sentCounts, bytes(starts), types, received, counts, bytes(displs), types),
            () ->
                world.iAllToAllw(
                    sent,
                    sentCounts,
                    bytes(starts),
                    types,
                    received,
                    counts,
                    bytes(displs),
                    types));
      } else {
        either(
            () -> world.allToAllv(sent, sentCounts, starts, type, received, counts, displs, type),
            () -> world.iAllToAllv(sent, sentCounts, starts, type, received, counts, displs, type));
      }
      check("allToAllv or w", received, span, uneven(_ -> true, (r, i) -> value(r, rank + i)));
    }

    void reduce() throws MPIException {
      Buffer out = inPlace ? own(count) : empty(count);
      if (inPlace) {
        either(
            () -> world.reduce(out, count, type, op, root),
            () -> world.iReduce(out, count, type, op, root));
      } else {
        either(
            () -> world.reduce(own(count), out, count, type, op, root),
            () -> world.iReduce(own(count), out, count, type, op, root));
      }
      check("reduce", out, count, i -> rank == root ? fold(size, i) : untouched(i));
    }

    void allReduce() throws MPIException {
      Buffer out = inPlace ? own(count) : empty(count);
      if (inPlace) {
        either(
            () -> world.allReduce(out, count, type, op),
            () -> world.iAllReduce(out, count, type, op));
      } else {
        either(
            () -> world.allReduce(own(count), out, count, type, op),
            () -> world.iAllReduce(own(count), out, count, type, op));
      }
      check("allReduce", out, count, i -> fold(size, i));
    }

    void reduceScatter() throws MPIException {
      int total = Arrays.stream(counts).sum();
      int start = Arrays.stream(counts, 0, rank).sum();
      Buffer out = inPlace ? own(total) : empty(total);
      if (inPlace) {
        either(
            () -> world.reduceScatter(out, counts, type, op),
            () -> world.iReduceScatter(out, counts, type, op));
      } else {
        either(
            () -> world.reduceScatter(own(total), out, counts, type, op),
            () -> world.iReduceScatter(own(total), out, counts, type, op));
      }
      check(
          "reduceScatter",
          out,
          total,
          i -> i < counts[rank] ? fold(size, start + i) : untouched(i));
    }

    void reduceScatterBlock() throws MPIException {
      int total = size * count;
      Buffer out = inPlace ? own(total) : empty(total);
      if (inPlace) {
        either(
            () -> world.reduceScatterBlock(out, count, type, op),
            () -> world.iReduceScatterBlock(out, count, type, op));
      } else {
        either(
            () -> world.reduceScatterBlock(own(total), out, count, type, op),
            () -> world.iReduceScatterBlock(own(total), out, count, type, op));
      }
      check(
          "reduceScatterBlock",
          out,
          total,
          i -> i < count ? fold(size, rank * count + i) : untouched(i));
    }

    void scan() throws MPIException {
      int n = count * size / 2;
      Buffer out = inPlace ? own(n) : empty(n);
      if (inPlace) {
        either(() -> world.scan(out, n, type, op), () -> world.iScan(out, n, type, op));
      } else {
        either(
            () -> world.scan(own(n), out, n, type, op),
            () -> world.iScan(own(n), out, n, type, op));
      }
      check("scan", out, n, i -> fold(rank + 1, i));
    }

    void exScan() throws MPIException {
      Buffer out = inPlace ? own(count) : empty(count);
      if (inPlace) {
        either(() -> world.exScan(out, count, type, op), () -> world.iExScan(out, count, type, op));
      } else {
        either(
            () -> world.exScan(own(count), out, count, type, op),
            () -> world.iExScan(own(count), out, count, type, op));
      }
      check("exScan", out, count, i -> rank > 0 ? fold(rank, i) : untouched(i));
    }

    interface Blocking {
      void run() throws MPIException;
    }

    interface Starting {
      Request start() throws MPIException;
    }

    void either(Blocking blocking, Starting starting) throws MPIException {
      if (blocks) {
        blocking.run();
      } else {
        starting.start().waitFor();
      }
    }

    // An odd factor keeps a composition from forgetting its later operands.
    int value(int ofRank, int index) {
      return (ofRank * 1_000_003 + index + salt) * 0x9E3779B1 | 0x10000;
    }

    int fold(int ranks, int index) {
      int result = value(0, index);
      for (int r = 1; r < ranks; r++) {
        result = model.applyAsInt(result, value(r, index));
      }
      return result;
    }

    int gathered(int index) {
      return value(index / count, index % count);
    }

    int untouched(int index) {
      return inPlace ? value(rank, index) : GAP;
    }

    IntUnaryOperator uneven(java.util.function.IntPredicate filled, IntBinaryOperator values) {
      int[] all = new int[span];
      Arrays.fill(all, GAP);
      for (int r = 0; r < size; r++) {
        for (int i = 0; filled.test(r) && i < counts[r]; i++) {
          all[displs[r] + i] = values.applyAsInt(r, i);
        }
      }
      return i -> all[i];
    }

    Buffer gatherTarget() {
      return buffer(size * count, i -> inPlace && i / count == rank ? gathered(i) : GAP);
    }

    Buffer unevenTarget() {
      return buffer(span, uneven(r -> inPlace && r == rank, this::value));
    }

    int[] bytes(int[] items) {
      return Arrays.stream(items).map(n -> n * stride * Integer.BYTES).toArray();
    }

    Buffer own(int items) {
      return buffer(items, i -> value(rank, i));
    }

    Buffer empty(int items) {
      return buffer(items, _ -> GAP);
    }

    IntBuffer buffer(int items, IntUnaryOperator values) {
      int[] array = new int[items * stride];
      Arrays.fill(array, GAP);
      for (int i = 0; i < items; i++) {
        array[i * stride] = values.applyAsInt(i);
      }
      return IntBuffer.wrap(array);
    }

    void check(String call, Buffer actual, int items, IntUnaryOperator expected) {
      assertThat(Arrays.mismatch((int[]) actual.array(), buffer(items, expected).array()))
          .as(
              "first wrong int after %s of %d with %s, root %d, stride %d, blocking %b, in place %b",
              call, count, op, root, stride, blocks, inPlace)
          .isEqualTo(-1);
    }
  }
}
