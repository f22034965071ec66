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
 * with it. That is slow, so it needs {@code -Dsoak.plant=true}.
 */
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
            "match/ReceiveIndex",
            "b.postNumber() < a.postNumber()",
            "b.postNumber() > a.postNumber()"),
        new Bug(
            "matching: a masked receive beats an older exact one",
            "match/ReceiveIndex",
            "oldest.postNumber() < receive.postNumber()",
            "oldest.postNumber() < 0"),
        new Bug(
            "matching: a directed receive takes anyone's unexpected message",
            "match/Matcher",
            "messagesByKey.first(receive.tag(), ReceiveIndex.numberOf(receive.source))",
            "messagesByKey.first(receive.tag(), ReceiveIndex.ANY_SOURCE)"),
        new Bug(
            "matching: a claimed message can still be matched",
            "match/MessageStore",
            "message.hide();\n    claimsByContext.put",
            "message.byArrival.unlink();\n    claimsByContext.put"),
        new Bug(
            "matching: a multi-receive buffer is released a byte early",
            "match/Deliveries",
            "receive.freeBytes() < minMultiReceiveBytes",
            "receive.freeBytes() <= minMultiReceiveBytes"),
        new Bug(
            "matching: a receive in the ring beats an older one in the index",
            "match/Matcher",
            "indexedCount == 0 ? null",
            "indexedCount == 0 || (ringCount > 0 && pool.at(ring[head]).takes(tag, sender)) ? null"),
        new Bug(
            "matching: a send overtakes those that are queued",
            "peer/VirtualChannel",
            "return isClear() && order.allowsSend()",
            "return order.allowsSend()"),
        new Bug(
            "matching: a dead peer's rendezvous request is forgotten though a later message stays",
            "match/MessageSource",
            "!(message.isTagged() ? taggedFollows : untaggedFollows)",
            "true"),
        new Bug(
            "credits: the cap is ignored",
            "flow/CreditLedger",
            "return storedBytes + growthBytes <= capBytes;",
            "return true;"),
        new Bug(
            "credits: a sender is not told that no more is coming",
            "flow/CreditLedger",
            "account.send(0);",
            ""),
        new Bug(
            "credits: a grant is a whole window, whatever is outstanding",
            "flow/CreditLedger",
            "account.windowBytes - account.outstandingBytes",
            "account.windowBytes"),
        new Bug("credits: a sender asks only once", "peer/SendCredits", "requested = false;", ""),
        new Bug(
            "credits: an empty message is never given back",
            "flow/CreditLedger",
            "storedBytes -= SendCredits.costOf(lengthBytes);",
            "storedBytes -= lengthBytes == 0 ? 0 : SendCredits.costOf(lengthBytes);"),
        new Bug(
            "rendezvous: a multi-receive slice lands at the buffer's start",
            "match/RendezvousReceives",
            "open(channel, position, position + keptBytes)",
            "open(channel, 0, keptBytes)"),
        new Bug(
            "rendezvous: a truncated message is streamed whole",
            "send/Send",
            "unsentBytes), wantedBytes)",
            "unsentBytes), lengthBytes())"),
        new Bug(
            "rendezvous: a send completes when it is cleared, before its bytes have left",
            "send/Send",
            "unsentBytes), wantedBytes);",
            "unsentBytes), wantedBytes); stream = null; end(null);"),
        new Bug(
            "rendezvous: a discarded message's sender gets no answer",
            "match/Peeks",
            "message.decline(Status.OK);",
            ""),
        new Bug(
            "rendezvous: a cancel that loses the race to the match breaks the transfer",
            "send/Send",
            " || stage() == Stage.RETRACTING",
            ""),
        new Bug(
            "rendezvous: a dead peer's transfers are left to wait",
            "ChannelFactory",
            "parts.streams.failAll(stream -> stream.channel() == channel, cause);",
            ""));
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void stillFitsTheCoresText(Bug bug) throws IOException {
    assertThat(CORE.resolve(bug.type + ".java")).content().containsOnlyOnce(bug.right);
  }

  @ParameterizedTest
  @MethodSource("bugs")
  @EnabledIfSystemProperty(named = "soak.plant", matches = "true")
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
    Path file =
        Files.writeString(
            folder.resolve(Path.of(name).getFileName()), source.replace(bug.right, bug.wrong));
    String[] arguments = {
      "-proc:none", "-cp", CLASS_PATH, "-d", folder.toString(), file.toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }
}
