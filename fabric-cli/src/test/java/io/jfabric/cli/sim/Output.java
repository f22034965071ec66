package io.jfabric.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.provider.Invocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A run of the command, with what the simulated program printed. */
record Output(Invocation invocation, List<String> lines) {
  static Output of(List<String> words) {
    PrintStream original = System.out;
    var printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      Invocation invocation = Invocation.of(words.toArray(String[]::new));
      return new Output(invocation, printed.toString(StandardCharsets.UTF_8).lines().toList());
    } finally {
      System.setOut(original);
    }
  }

  /** Simulates the body of a main method, which has {@code job} and a static {@code count}. */
  static Output simulate(Path folder, String body, String... options) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Sample.java"),
            """
            import io.jfabric.*;
            import mpi.*;
            public class Sample {
              static int count;
              public static void main(String[] args) throws Exception {
                Job job = Job.current();
            %s
              }
            }
            """
                .formatted(body));
    return of(
        Stream.of(List.of("sim"), List.of(options), List.of(source.toString()))
            .flatMap(List::stream)
            .toList());
  }

  Output exitsWith(int code) {
    assertThat(invocation.exitCode()).as(invocation.err()).isEqualTo(code);
    return this;
  }

  String err() {
    return invocation.err();
  }
}
