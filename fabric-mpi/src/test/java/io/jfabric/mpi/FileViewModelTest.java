package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.contentOf;
import static io.jfabric.mpi.Ranks.ints;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.mpi.engine.TagLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random views and accesses, against a model that lists the offset of every int. */
class FileViewModelTest {
  private static final int RANKS = 4;
  private static final int UNTOUCHED = -1;

  @TempDir Path folder;

  /** A datatype, with the places of its ints and its extent, both in ints. */
  private record Shape(Datatype type, List<Integer> places, int extent) {
    static Shape random(SplittableRandom random, int depth) throws MPIException {
      if (depth == 0) {
        return new Shape(MPI.INT, List.of(0), 1);
      }
      Shape old = random(random, depth - 1);
      int[] lengths = new int[random.nextInt(1, 5)];
      int[] starts = new int[lengths.length];
      boolean regular = random.nextBoolean();
      int next = random.nextInt(2);
      for (int block = 0; block < lengths.length; block++) {
        starts[block] = next;
        lengths[block] = regular ? 2 : random.nextInt(1, 4);
        next += lengths[block] + (regular ? 1 : random.nextInt(3));
      }
      if (random.nextInt(12) == 0 && regular) {
        starts[0] = next;
        next += lengths[0];
      }
      List<Integer> places =
          IntStream.range(0, lengths.length)
              .flatMap(block -> IntStream.range(starts[block], starts[block] + lengths[block]))
              .flatMap(item -> old.places.stream().mapToInt(place -> item * old.extent + place))
              .boxed()
              .toList();
      Datatype blocks = Datatype.createIndexed(lengths, starts, old.type);
      return new Shape(
          committed(Datatype.createResized(blocks, 0, 4 * next * old.extent)),
          places,
          next * old.extent);
    }

    int placeOf(int index) {
      return index / places.size() * extent + places.get(index % places.size());
    }
  }

  /** One rank's access, which every rank can work out. */
  private record Plan(Shape view, int displacement, int offset, Shape item, int count) {
    static Plan random(SplittableRandom random) throws MPIException {
      return new Plan(
          Shape.random(random, random.nextInt(3)),
          random.nextInt(40),
          random.nextInt(30),
          Shape.random(random, random.nextInt(2)),
          random.nextInt(6) == 0 ? 0 : random.nextInt(60));
    }

    int ints() {
      return count * item.places.size();
    }

    int placeInFile(int index) {
      return displacement + view.placeOf(offset + index);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void readsAndWritesTouchExactlyTheIntsOfTheirViews(int seed) throws Exception {
    Path path = folder.resolve("data");
    Ranks.run(
        Ranks.machine(RANKS, seed),
        TagLayout.values()[seed % 2],
        MPI.THREAD_SINGLE,
        (world, rank) -> {
          SplittableRandom random = new SplittableRandom(seed);
          File file = new File(world, path.toString(), FileStories.SCRATCH);
          for (int round = 0; round < 40; round++) {
            Info hints = new Info();
            hints.set("cb_buffer_size", Integer.toString(random.nextInt(50, 3000)));
            hints.set("cb_nodes", Integer.toString(random.nextInt(1, 6)));
            file.setInfo(hints);
            boolean external = random.nextBoolean();
            file.setSize(0);
            int[] expected = write(file, rank, random, external);
            ByteBuffer stored = ByteBuffer.wrap(Files.readAllBytes(path));
            stored.order(external ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder());
            assertThat(contentOf(stored.asIntBuffer())).as("round %d", round).isEqualTo(expected);
            read(file, rank, random, external, expected);
          }
          file.close();
        });
  }

  /** Writes, and gives what the file must then hold. Where ranks overlap, they write the same. */
  private static int[] write(File file, int rank, SplittableRandom random, boolean external)
      throws MPIException {
    int[] expected = new int[random.nextInt(300)];
    Arrays.fill(expected, 77);
    file.setView(0, MPI.INT, MPI.INT, external ? "external32" : "native");
    file.writeAll(expected, rank == 0 ? expected.length : 0, MPI.INT);
    Plan[] plans = plans(random);
    for (Plan plan : plans) {
      for (int i = 0; i < plan.ints(); i++) {
        int place = plan.placeInFile(i);
        expected = place < expected.length ? expected : Arrays.copyOf(expected, place + 1);
        expected[place] = 1000 + place;
      }
    }
    Plan own = plans[rank];
    int[] items = enter(file, own, external);
    for (int i = 0; i < own.ints(); i++) {
      items[own.item.placeOf(i)] = 1000 + own.placeInFile(i);
    }
    if (random.nextInt(4) == 0) {
      file.writeAt(own.offset, items, own.count, own.item.type);
      MPI.COMM_WORLD.barrier();
    } else {
      file.writeAtAll(own.offset, items, own.count, own.item.type);
    }
    return expected;
  }

  private static void read(
      File file, int rank, SplittableRandom random, boolean external, int[] stored)
      throws MPIException {
    Plan own = plans(random)[rank];
    int[] items = enter(file, own, external);
    int[] expected = items.clone();
    int end = 0;
    while (own.displacement + own.view.placeOf(end) < stored.length) {
      end++;
    }
    int available = Math.clamp(end - own.offset, 0, own.ints());
    for (int i = 0; i < available; i++) {
      expected[own.item.placeOf(i)] = stored[own.placeInFile(i)];
    }
    Status status =
        random.nextInt(4) == 0
            ? file.readAt(own.offset, items, own.count, own.item.type)
            : file.readAtAll(own.offset, items, own.count, own.item.type);
    assertThat(status.getElements(own.item.type)).isEqualTo(available);
    assertThat(items).isEqualTo(expected);
  }

  private static Plan[] plans(SplittableRandom random) throws MPIException {
    Plan[] plans = new Plan[RANKS];
    for (int rank = 0; rank < RANKS; rank++) {
      plans[rank] = Plan.random(random);
    }
    return plans;
  }

  /** Sets a plan's view, and gives a buffer for its items. */
  private static int[] enter(File file, Plan plan, boolean external) throws MPIException {
    file.setView(
        4L * plan.displacement, MPI.INT, plan.view.type, external ? "external32" : "native");
    int[] items = new int[plan.count * plan.item.extent];
    Arrays.fill(items, UNTOUCHED);
    return items;
  }
}
