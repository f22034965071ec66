package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileErrorTest {
  @TempDir Path folder;

  private String name(String file) {
    return folder.resolve(file).toString();
  }

  @Test
  void openFailsOnEveryRankAndReturnsItsError() throws Exception {
    Files.writeString(folder.resolve("old"), "old");
    int create = MPI.MODE_CREATE | MPI.MODE_WRONLY;
    run(
        3,
        (world, rank) -> {
          assertFails(MPI.ERR_NO_SUCH_FILE, () -> new File(world, name("missing/data"), create));
          assertFails(MPI.ERR_NO_SUCH_FILE, () -> new File(world, name("absent"), MPI.MODE_RDWR));
          assertThatThrownBy(
                  () -> new File(world, name(rank == 2 ? "absent" : "old"), MPI.MODE_RDONLY))
              .hasMessageContainingAll("MPI_ERR_NO_SUCH_FILE", "MPI_File_open", name("absent"));
          assertFails(
              MPI.ERR_FILE_EXISTS, () -> new File(world, name("old"), create | MPI.MODE_EXCL));
          assertFails(
              MPI.ERR_BAD_FILE, () -> new File(world, rank == 1 ? null : name("new"), create));
          assertFails(MPI.ERR_BAD_FILE, () -> new File(world, folder.toString(), MPI.MODE_RDONLY));
          assertFails(MPI.ERR_BAD_FILE, () -> new File(world, name("old/data"), create));
          assertFails(
              MPI.ERR_NOT_SAME,
              () -> new File(world, name("old"), rank == 1 ? create : MPI.MODE_RDWR));
          for (int mode :
              ints(
                  0,
                  MPI.MODE_RDONLY | MPI.MODE_RDWR,
                  MPI.MODE_RDONLY | MPI.MODE_CREATE,
                  MPI.MODE_RDWR | MPI.MODE_SEQUENTIAL,
                  MPI.MODE_RDWR | 1024)) {
            assertFails(MPI.ERR_AMODE, () -> new File(world, name("old"), mode));
          }
          new File(world, name("new"), create | MPI.MODE_EXCL).close();
          if (rank == 0) {
            File.delete(name("new"));
            assertFails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name("new"), MPI.INFO_NULL));
          }
        });
    assertThat(folder.resolve("old")).hasContent("old");
  }

  @Test
  void aDriversPrefixIsNoPartOfTheNameButAnyOtherColonIs() throws Exception {
    int create = MPI.MODE_CREATE | MPI.MODE_WRONLY;
    run(
        2,
        (world, rank) -> {
          new File(world, "ufs:" + name("one"), create).close();
          new File(world, "LUSTRE:" + name("nfs:two"), create).close();
        });
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("one", "nfs:two");
  }

  @Test
  void oneRanksMistakeInACollectiveIsEveryRanksError() throws Exception {
    run(
        3,
        (world, rank) -> {
          boolean wrong = rank == 1;
          File file = new File(world, name("data"), FileStories.SCRATCH);
          FileStories.viewInterleaved(file, world);
          int[] two = {1, 2};
          assertFails(MPI.ERR_COUNT, () -> file.writeAll(two, wrong ? 3 : 2, MPI.INT));
          assertFails(MPI.ERR_ARG, () -> file.readAtAll(wrong ? -1 : 0, two, 2, MPI.INT));
          assertFails(
              MPI.ERR_ARG, () -> file.writeAtAll(wrong ? Long.MAX_VALUE / 5 : 0, two, 2, MPI.INT));
          assertFails(MPI.ERR_BUFFER, () -> file.writeOrdered(wrong ? null : two, 2, MPI.INT));
          assertFails(MPI.ERR_TYPE, () -> file.iWriteAll(two, 2, wrong ? null : MPI.INT).waitFor());
          assertFails(
              MPI.ERR_TYPE, () -> file.setView(0, MPI.INT, wrong ? MPI.SHORT : MPI.INT, "native"));
          assertFails(
              MPI.ERR_TYPE, () -> file.setView(0, MPI.INT, wrong ? null : MPI.INT, "native"));
          assertFails(MPI.ERR_ARG, () -> file.setView(wrong ? -1 : 0, MPI.INT, MPI.INT, "native"));
          assertFails(
              MPI.ERR_ARG,
              () -> file.setView(MPI.DISPLACEMENT_CURRENT, MPI.INT, MPI.INT, "native"));
          assertFails(
              MPI.ERR_UNSUPPORTED_DATAREP,
              () -> file.setView(0, MPI.INT, MPI.INT, wrong ? "xdr" : "native"));
          assertFails(
              MPI.ERR_NOT_SAME,
              () -> file.setView(0, MPI.INT, MPI.INT, wrong ? "external32" : "native"));
          assertFails(MPI.ERR_NOT_SAME, () -> file.setSize(rank));
          assertFails(MPI.ERR_NOT_SAME, () -> file.setAtomicity(wrong));
          assertFails(MPI.ERR_ARG, () -> file.preallocate(-1));
          assertFails(MPI.ERR_ARG, () -> file.seekShared(0, wrong ? 5 : MPI.SEEK_SET));
          assertFails(MPI.ERR_ARG, () -> file.seekShared(-1, MPI.SEEK_SET));
          assertThat(file.getByteOffset(1)).as("the view stays").isEqualTo(12 + 4L * rank);
          file.close();
        });
  }

  @Test
  void misuseHasItsOwnClass() throws Exception {
    Files.writeString(folder.resolve("old"), "old");
    run(
        1,
        (world, _) -> {
          byte[] bytes = new byte[3];
          File file = new File(world, name("old"), MPI.MODE_RDONLY);
          assertFails(MPI.ERR_READ_ONLY, () -> file.write(bytes, 1, MPI.BYTE));
          assertFails(MPI.ERR_READ_ONLY, () -> file.iWriteAll(bytes, 1, MPI.BYTE));
          assertFails(MPI.ERR_READ_ONLY, () -> file.setSize(0));
          assertFails(MPI.ERR_ARG, () -> file.seek(-1, MPI.SEEK_CUR));
          assertFails(MPI.ERR_ARG, () -> file.seek(0, 5));
          assertFails(MPI.ERR_REQUEST, () -> file.readAllEnd(bytes));
          file.readAllBegin(bytes, 3, MPI.BYTE);
          assertFails(MPI.ERR_REQUEST, () -> file.readOrderedBegin(bytes, 3, MPI.BYTE));
          assertFails(MPI.ERR_REQUEST, () -> file.readAtAllEnd(bytes));
          assertThat(file.readAllEnd(bytes).getCount(MPI.BYTE)).isEqualTo(3);
          file.close();
          assertFails(MPI.ERR_FILE, file::getSize);
        });
  }

  @Test
  void aFatalHandlerAbortsTheJob() {
    assertThatThrownBy(
            () ->
                run(
                    1,
                    (world, _) -> {
                      File file = new File(world, name("data"), FileStories.SCRATCH);
                      file.setErrhandler(MPI.ERRORS_ARE_FATAL);
                      assertFails(MPI.ERR_ARG, () -> file.seek(-1, MPI.SEEK_SET));
                    }))
        .hasMessageContainingAll("abort", "MPI_ERR_ARG");
  }

  @Test
  void aFullDiskIsAnErrorOnEveryRank() throws Exception {
    SmallFolder.assertSucceeds(folder, DiskFiller.class);
  }

  public static final class DiskFiller {
    private DiskFiller() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      File file = new File(world, args[0] + "/data", FileStories.SCRATCH);
      int[] items = new int[10 << 20];
      int count = world.getRank() == 1 ? items.length : 0;
      assertFails(MPI.ERR_NO_SPACE, () -> file.writeAll(items, count, MPI.INT));
      file.setSize(0);
      assertFails(MPI.ERR_NO_SPACE, () -> file.preallocate(40 << 20));
      file.setSize(0);
      FileStories.viewInterleaved(file, world);
      assertFails(MPI.ERR_NO_SPACE, () -> file.writeAll(items, items.length, MPI.INT));
      file.close();
      MPI.Finalize();
    }
  }

  @Test
  void preallocateReachesTheOpenFileWhenAnotherHasItsName() throws Exception {
    run(
        1,
        (world, _) -> {
          File file = new File(world, name("log"), MPI.MODE_CREATE | MPI.MODE_RDWR);
          file.write(new byte[] {7, 8, 9}, 3, MPI.BYTE);
          Files.move(
              folder.resolve("log"), folder.resolve("log.1"), StandardCopyOption.REPLACE_EXISTING);
          Files.writeString(folder.resolve("log"), "new");
          file.preallocate(3_000_000);
          file.close();
        });
    assertThat(Files.size(folder.resolve("log"))).isEqualTo(3);
    assertThat(Files.readAllBytes(folder.resolve("log.1")))
        .hasSize(3_000_000)
        .startsWith(7, 8, 9, 0);
  }
}
