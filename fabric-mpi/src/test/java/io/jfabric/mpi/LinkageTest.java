package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program that was compiled against other declarations of the bindings runs on ours. */
class LinkageTest {
  private static final String PROGRAM =
      """
      import java.nio.ByteBuffer;
      import mpi.*;

      public class App {
        static class Point extends Struct {
          final int x = addInt();

          protected Data newData() { return new Data(); }

          class Data extends Struct.Data {
            int x() { return getInt(x); }
          }
        }

        public static int run(Comm self, Datatype type, ByteBuffer sent, ByteBuffer received) throws Exception {
          int[] one = {1};
          int[] zero = {0};
          Datatype[] types = {type};
          self.allToAllw(sent, one, zero, types, received, one, zero, types);
          Point.Data point = new Point().getData(received);
          return point.x();
        }
      }
      """;

  private static final String STRUCT =
      """
      public abstract class Struct {
        public final int addInt() { return 0; }
        protected abstract Data newData();
        public final <T extends Data> T getData(java.nio.ByteBuffer buffer) { return null; }
        public abstract MODIFIER class Data {
          protected final int getInt(int field) { return 0; }
        }
      }
      """;

  private static final String COMM =
      """
      public class Comm {
        public final void allToAllw(BUFFER a, int[] b, int[] c, Datatype[] d, BUFFER e, int[] f, int[] g, Datatype[] h) {}
      }
      """;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "Open MPI 4.1, '', java.nio.Buffer",
    "Open MPI 5.0, '', Object",
    "jfabric 1.0.0, static, Object"
  })
  void aCompiledProgramLinks(
      String release, String dataModifier, String bufferType, @TempDir Path folder)
      throws Exception {
    Path stubs = Files.createDirectory(folder.resolve("mpi"));
    Files.writeString(
        stubs.resolve("Struct.java"), "package mpi;" + STRUCT.replace("MODIFIER", dataModifier));
    Files.writeString(
        stubs.resolve("Comm.java"), "package mpi;" + COMM.replace("BUFFER", bufferType));
    Files.writeString(stubs.resolve("Datatype.java"), "package mpi; public class Datatype {}");
    Path source = Files.writeString(folder.resolve("App.java"), PROGRAM);
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "-implicit:none",
                    "-cp",
                    folder.toString(),
                    source.toString()))
        .isZero();

    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, MPI.class.getClassLoader())) {
      var app =
          loader
              .loadClass("App")
              .getMethod("run", Comm.class, Datatype.class, ByteBuffer.class, ByteBuffer.class);
      run(
          1,
          (world, _) ->
              assertThat(
                      app.invoke(
                          null,
                          world,
                          MPI.INT,
                          MPI.newByteBuffer(4).putInt(0, 42),
                          MPI.newByteBuffer(4)))
                  .as(release)
                  .isEqualTo(42));
    }
  }
}
