package io.jfabric.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PicturesTest {
  private static final String SLOW_RANK_ONE =
      """
      MPI.Init(args);
      MPI.COMM_WORLD.setName("</script><img src=x onerror=alert(1)> \\"{{data}}\\\\");
      if (job.rank() == 1) io.jfabric.sim.Simulation.current().get().compute(java.time.Duration.ofMillis(5));
      int next = (job.rank() + 1) % job.size(), last = (job.rank() + job.size() - 1) % job.size();
      MPI.COMM_WORLD.sendRecvReplace(new byte[3000], 3000, MPI.BYTE, next, 0, last, 0);
      """;

  @TempDir Path folder;

  @Test
  void aBrowserDrawsThePageAndNamesStayText() throws Exception {
    Path page = folder.resolve("a run.html");
    String body = SLOW_RANK_ONE + "MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, next, 1);";
    Output.simulate(folder, body, "-n", "4", "--report", page.toString()).exitsWith(1);
    assertThat(page).content().doesNotContain("<img", "http:", "https:");
    assertThat(rendered(page))
        .containsPattern("data-drawn=\"\\d+ spans, 4 messages\"")
        .containsPattern("<tbody><tr><th>rank 2 for rank 1<.*>[45]\\.\\d+ ms")
        .contains("2 KiB to under 4 KiB", "From 2.9 KiB (light)", "Nothing was left out")
        .contains("&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt; \"{{data}}\\")
        .doesNotContain("<img");
  }

  @Test
  void theTraceIsJsonWithASliceForEachWaitAndAFlowForEachMessage() throws Exception {
    Path trace = folder.resolve("run.json");
    Output.simulate(
            folder, SLOW_RANK_ONE + "MPI.Finalize();", "-n", "4", "--trace", trace.toString())
        .exitsWith(0);
    String reader =
        """
        <script id="trace" type="application/json">%s</script><body><script>
        const events = JSON.parse(trace.textContent).traceEvents;
        const count = test => events.filter(test).length;
        document.body.textContent = ['found', count(e => e.ph === 's'), count(e => e.ph === 'f'),
            count(e => e.cat === 'computing' && e.dur === 5000 && e.pid === 2),
            count(e => e.cat === 'waiting' && e.args?.['for rank'] === 1 && e.dur > 4000 && e.name.includes('<img'))].join(' ');
        </script>
        """;
    Path page =
        Files.writeString(
            folder.resolve("reader.html"), reader.replace("%s", Files.readString(trace)));
    assertThat(rendered(page)).containsPattern("found 4 4 1 [12]");
  }

  @Test
  void thePageOfFourThousandRanksIsSmallAndSaysWhatItLeftOut() throws IOException {
    Path page = folder.resolve("large.html");
    Output.simulate(
            folder,
            SLOW_RANK_ONE + "MPI.Finalize();",
            "-n",
            "4096",
            "--shared-statics",
            "--report",
            page.toString())
        .exitsWith(0);
    assertThat(Files.size(page)).isLessThan(20_000_000);
    assertThat(page).content().contains("adds up 32 ranks", "4,096 messages");
  }

  private String rendered(Path page) throws IOException, InterruptedException {
    Optional<Path> chromium =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(
        chromium.isPresent() || "true".equals(System.getenv("CI")), "chromium is not on the PATH");
    assertThat(chromium).as("chromium, which CI must have").isPresent();
    List<String> command = new ArrayList<>(List.of(chromium.orElseThrow().toString()));
    Stream.of(
            "headless",
            "disable-gpu",
            "disable-quic",
            "no-first-run",
            "disable-background-networking",
            "disable-component-update",
            "disable-sync",
            "dump-dom",
            "user-data-dir=" + folder.resolve("profile"))
        .forEach(flag -> command.add("--" + flag));
    if ("root".equals(System.getProperty("user.name"))) {
      command.add("--no-sandbox"); // It refuses to start as root otherwise.
    }
    command.add(page.toUri().toString());
    Path dom = folder.resolve("dom");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(Redirect.DISCARD)
            .start();
    try {
      assertThat(browser.waitFor()).isZero();
    } finally {
      browser.destroy();
    }
    return Files.readString(dom);
  }
}
