package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.contentOf;
import static io.jfabric.mpi.Ranks.direct;
import static io.jfabric.mpi.Ranks.ints;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/** Programs that between them make every call on a file, for any provider and number of ranks. */
public final class FileStories {
  static final int SCRATCH = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;

  private interface Transfer {
    Status apply(File file, IntBuffer items) throws MPIException;
  }

  private FileStories() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    String name = Path.of(args[0], "data").toString();
    everyFormOfAccess(world, name);
    sharedPointer(world, name);
    atomicMode(world, name);
    sizesAndSeeks(world, name);
    interleaved(world, name, 300_000);
    MPI.Finalize();
  }

  /** Every so many ints, a rank's own. */
  static void viewInterleaved(File file, Intracomm world) throws MPIException {
    Datatype own = committed(Datatype.createResized(MPI.INT, 0, 4 * world.getSize()));
    file.setView(4L * world.getRank(), MPI.INT, own, "native");
  }

  /** Makes all ranks' writes visible to all. */
  static void settle(File file, Intracomm world) throws MPIException {
    file.sync();
    world.barrier();
    file.sync();
  }

  static void everyFormOfAccess(Intracomm world, String name) throws MPIException {
    Datatype type = MPI.INT;
    List<Transfer> writes =
        List.of(
            (file, items) -> file.write(items, 3, type),
            (file, items) -> file.writeAll(items, 3, type),
            (file, items) -> file.iWrite(items, 3, type).waitStatus(),
            (file, items) -> file.iWriteAll(items, 3, type).waitStatus(),
            (file, items) -> {
              file.writeAllBegin(items, 3, type);
              return file.writeAllEnd(items);
            },
            (file, items) -> file.writeAt(15, items, 3, type),
            (file, items) -> file.writeAtAll(18, items, 3, type),
            (file, items) -> file.iWriteAt(21, items, 3, type).waitStatus(),
            (file, items) -> file.iWriteAtAll(24, items, 3, type).waitStatus(),
            (file, items) -> {
              file.writeAtAllBegin(27, items, 3, type);
              return file.writeAtAllEnd(items);
            });
    List<Transfer> reads =
        List.of(
            (file, items) -> file.read(items, 3, type),
            (file, items) -> file.readAll(items, 3, type),
            (file, items) -> file.iRead(items, 3, type).waitStatus(),
            (file, items) -> file.iReadAll(items, 3, type).waitStatus(),
            (file, items) -> {
              file.readAllBegin(items, 3, type);
              return file.readAllEnd(items);
            },
            (file, items) -> file.readAt(15, items, 3, type),
            (file, items) -> file.readAtAll(18, items, 3, type),
            (file, items) -> file.iReadAt(21, items, 3, type).waitStatus(),
            (file, items) -> file.iReadAtAll(24, items, 3, type).waitStatus(),
            (file, items) -> {
              file.readAtAllBegin(27, items, 3, type);
              return file.readAtAllEnd(items);
            });
    int size = world.getSize();
    File file = new File(world, name, SCRATCH);
    viewInterleaved(file, world);
    int next = world.getRank();
    for (Transfer write : writes) {
      assertThat(write.apply(file, direct(next, next + size, next + 2 * size)).getCount(type))
          .isEqualTo(3);
      next += 3 * size;
    }
    assertThat(file.getPosition()).isEqualTo(15);
    settle(file, world);
    file.seek(0, MPI.SEEK_SET);
    next = world.getRank();
    for (Transfer read : reads) {
      IntBuffer items = direct(-1, -1, -1);
      assertThat(read.apply(file, items).getCount(type)).isEqualTo(3);
      assertThat(contentOf(items)).containsExactly(next, next + size, next + 2 * size);
      next += 3 * size;
    }
    file.setView(0, type, type, "native", MPI.INFO_NULL);
    int[] all = new int[30 * size];
    file.read(all, all.length, type);
    assertThat(all).isEqualTo(IntStream.range(0, all.length).toArray());
    file.close();
  }

  /** Returns the order in which the ranks' unordered records landed. */
  static int[] sharedPointer(Intracomm world, String name) throws MPIException {
    int rank = world.getRank();
    int size = world.getSize();
    File file = new File(world, name, SCRATCH);
    file.setView(8, MPI.INT, MPI.INT, "native");
    int[] own = IntStream.range(0, rank).map(_ -> rank).toArray();
    file.writeOrdered(own, rank, MPI.INT);
    file.writeOrderedBegin(own, rank, MPI.INT);
    assertThat(file.writeOrderedEnd(own).getCount(MPI.INT)).isEqualTo(rank);
    int ordered = size * (size - 1);
    assertThat(file.getPositionShared()).isEqualTo(ordered);
    world.barrier();
    file.writeShared(ints(rank), 1, MPI.INT);
    file.iWriteShared(direct(size + rank), 1, MPI.INT).waitFor();
    settle(file, world);
    int[] all = new int[ordered + 2 * size];
    file.readAt(0, all, all.length, MPI.INT);
    assertThat(Arrays.copyOf(all, ordered / 2)).isSorted();

    file.seekShared(0, MPI.SEEK_SET);
    int[] got = new int[rank];
    file.readOrdered(got, rank, MPI.INT);
    assertThat(got).isEqualTo(own);
    Arrays.fill(got, -1);
    file.readOrderedBegin(got, rank, MPI.INT);
    file.readOrderedEnd(got);
    assertThat(got).isEqualTo(own);
    file.seekShared(-1, MPI.SEEK_END);
    file.seekShared(1 - 2L * size, MPI.SEEK_CUR);
    int[] seen = new int[2 * size];
    IntBuffer record = direct(-1);
    file.readShared(record, 1, MPI.INT);
    seen[record.get(0)]++;
    file.iReadShared(record, 1, MPI.INT).waitFor();
    seen[record.get(0)]++;
    world.allReduce(seen, seen.length, MPI.INT, MPI.SUM);
    assertThat(seen).containsOnly(1);
    assertThat(file.getPosition()).isZero();
    file.close();
    return Arrays.copyOfRange(all, ordered, all.length);
  }

  static void atomicMode(Intracomm world, String name) throws MPIException {
    File file = new File(world, name, SCRATCH);
    assertThat(file.getAtomicity()).isFalse();
    file.setAtomicity(true);
    assertThat(file.getAtomicity()).isTrue();
    file.setView(0, MPI.INT, committed(Datatype.createResized(MPI.INT, 0, 12)), "native");
    int[] items = new int[500];
    for (int round = 0; round < 20; round++) {
      Arrays.fill(items, 100 * round + world.getRank());
      if (round % 5 == 0) {
        file.writeAtAll(0, items, items.length, MPI.INT);
      } else {
        file.writeAt(0, items, items.length, MPI.INT);
      }
      file.readAt(0, items, items.length, MPI.INT);
      assertThat(items).containsOnly(items[0]);
    }
    file.close();
  }

  static void sizesAndSeeks(Intracomm world, String name) throws MPIException {
    Info hints = new Info();
    hints.set("access_style", "random");
    File file = new File(world, name, SCRATCH, hints);
    assertThat(file.getAMode()).isEqualTo(SCRATCH);
    assertThat(file.getGroup().getSize()).isEqualTo(world.getSize());
    hints.set("cb_nodes", "2");
    file.setInfo(hints);
    assertThat(file.getInfo().get("cb_nodes")).isEqualTo("2");
    assertThat(file.getView().getEType()).isSameAs(MPI.BYTE);
    file.setSize(100);
    assertThat(file.getSize()).isEqualTo(100);
    file.preallocate(50);
    assertThat(file.getSize()).isEqualTo(100);
    file.preallocate(200);
    assertThat(file.getSize()).isEqualTo(200);
    file.setSize(34);

    Datatype twoOfThree = committed(Datatype.createVector(2, 1, 2, MPI.INT));
    file.setView(10, MPI.INT, twoOfThree, "native");
    FileView view = file.getView();
    assertThat(List.of(view.getDisp(), view.getEType(), view.getFileType(), view.getDataRep()))
        .containsExactly(10L, MPI.INT, twoOfThree, "native");
    assertThat(file.getTypeExtent(twoOfThree)).isEqualTo(3);
    twoOfThree.free();
    assertThat(file.getByteOffset(3)).isEqualTo(30);
    file.seek(-1, MPI.SEEK_END);
    assertThat(file.getPosition()).isEqualTo(3);
    file.seek(-1, MPI.SEEK_CUR);
    int[] items = {7, 7, 7};
    assertThat(file.readAll(items, 3, MPI.INT).getCount(MPI.INT)).isEqualTo(2);
    assertThat(items).containsExactly(0, 0, 7);
    assertThat(file.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
    file.callErrhandler(MPI.ERR_OTHER);
    file.setErrhandler(MPI.ERRORS_ARE_FATAL);
    file.close();
  }

  static void interleaved(Intracomm world, String name, int count) throws MPIException {
    int size = world.getSize();
    int rank = world.getRank();
    File file = new File(world, name, SCRATCH);
    viewInterleaved(file, world);
    int[] own = IntStream.range(0, count).map(i -> i * size + rank).toArray();
    file.writeAll(own, count, MPI.INT);
    int[] got = new int[count];
    file.readAtAll(0, got, count, MPI.INT);
    assertThat(got).isEqualTo(own);
    file.setView(0, MPI.INT, MPI.INT, "native");
    file.readAtAll((long) rank * count, got, count, MPI.INT);
    assertThat(got).isEqualTo(IntStream.range(rank * count, (rank + 1) * count).toArray());
    file.close();
  }
}
