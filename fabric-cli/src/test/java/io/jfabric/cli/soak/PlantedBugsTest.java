package io.jfabric.cli.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.Main;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Changes one piece of the core's source, compiles that file, and runs the soak on the simulator
 * with it. Slow, and tied to the core's text, so it runs only with {@code -Dsoak.plant=true}.
 */
@EnabledIfSystemProperty(named = "soak.plant", matches = "true")
class PlantedBugsTest {
  private static final Path CORE = Path.of("../fabric-core/src/main/java/io/jfabric/core");
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  record Bug(String name, String type, String right, String wrong) {
    @Override
    public String toString() {
      return name;
    }
  }

  static List<Bug> bugs() {
    return List.of(
        new Bug(
            "matching: the younger of a directed and an any-source receive wins",
            "Matcher",
            "b.postNumber < a.postNumber",
            "b.postNumber > a.postNumber"),
        new Bug(
            "matching: a masked receive beats an older exact one",
            "Matcher",
            "rival != null && rival.postNumber < receive.postNumber",
            "rival != null && rival.postNumber < 0"),
        new Bug(
            "matching: a directed receive takes anyone's unexpected message",
            "Matcher",
            "messagesByKey.first(receive.tag, numberOf(receive.source))",
            "messagesByKey.first(receive.tag, ANY_SOURCE)"),
        new Bug(
            "matching: a claimed message can still be matched",
            "MessageStore",
            "message.hide();\n    claimsByContext.put",
            "message.byArrival.unlink();\n    claimsByContext.put"),
        new Bug(
            "matching: a multi-receive buffer is released a byte early",
            "Deliveries",
            "receive.freeBytes() < minMultiReceiveBytes",
            "receive.freeBytes() <= minMultiReceiveBytes"),
        new Bug(
            "matching: on the short path, a fresh receive beats an older one",
            "ReceiveQueue",
            "receives.liveCount() > 0 && matcher",
            "receives.liveCount() < 0 && matcher"),
        new Bug(
            "matching: on the short path, a send overtakes those that are queued",
            "MessageSender",
            "|| !channel.outbox.isClear()",
            ""),
        new Bug(
            "matching: a dead peer's announcement is forgotten though a later message stays",
            "Channel",
            "!(message.isTagged() ? taggedFollows : untaggedFollows)",
            "true"),
        new Bug(
            "credits: the cap is ignored",
            "CreditLedger",
            "return storedBytes + growthBytes <= capBytes;",
            "return true;"),
        new Bug(
            "credits: a sender is not told that it is dry",
            "CreditLedger",
            "send(account, 0);",
            ""),
        new Bug(
            "credits: a grant is a whole window, whatever is outstanding",
            "CreditLedger",
            "account.windowBytes - account.outstandingBytes",
            "account.windowBytes"),
        new Bug("credits: a sender asks only once", "CreditAccount", "asked = false;", ""),
        new Bug(
            "credits: an empty message is never given back",
            "CreditLedger",
            "storedBytes -= costOf(message);",
            "storedBytes -= message.lengthBytes == 0 ? 0 : costOf(message);"),
        new Bug(
            "rendezvous: a multi-receive slice lands at the buffer's start",
            "Flows",
            "open(inflows, channel, start, start + keptBytes)",
            "open(inflows, channel, 0, keptBytes)"),
        new Bug(
            "rendezvous: a truncated message is streamed whole",
            "MessageSender",
            "inflowId, heldBytes, wantedBytes)",
            "inflowId, heldBytes, send.lengthBytes)"),
        new Bug(
            "rendezvous: a send completes when it is cleared, before its bytes have left",
            "MessageSender",
            "send.stage = Transmit.Stage.STREAMING;",
            "send.stage = Transmit.Stage.STREAMING; endpoint.transmitReports.ended(send, null);"
                + " send.reports = false;"),
        new Bug(
            "rendezvous: a discarded message's sender gets no answer",
            "Peeks",
            "message.channel.outbox.sendDone(message.sendId, Status.OK, 0);",
            ""),
        new Bug(
            "rendezvous: a cancel that loses the race to the match breaks the transfer",
            "MessageSender",
            " && send.stage != Transmit.Stage.RETRACTING",
            ""),
        new Bug(
            "rendezvous: a dead peer's transfers are left to wait",
            "Channel",
            "endpoint.flows.failAll(this, cause);",
            ""));
  }

  @ParameterizedTest
  @MethodSource("bugs")
  @Timeout(900)
  void isCaught(Bug bug) throws Exception {
    plant(bug);
    Path output = folder.resolve("output");
    Process soak =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                folder + File.pathSeparator + CLASS_PATH,
                Main.class.getName(),
                "soak",
                "--seeds",
                "300")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(soak.waitFor()).isOne();
    } finally {
      soak.destroyForcibly();
    }
    assertThat(Files.readAllLines(output))
        .filteredOn(line -> line.matches("seed \\d+ failed: .*"))
        .hasSize(1)
        .allSatisfy(line -> System.out.println(bug + " | " + line));
  }

  private void plant(Bug bug) throws IOException {
    String name = bug.type + ".java";
    String source = Files.readString(CORE.resolve(name));
    assertThat(source).as("%s, where the bug is planted", name).containsOnlyOnce(bug.right);
    Path file = Files.writeString(folder.resolve(name), source.replace(bug.right, bug.wrong));
    String[] arguments = {
      "-proc:none", "-cp", CLASS_PATH, "-d", folder.toString(), file.toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }
}
