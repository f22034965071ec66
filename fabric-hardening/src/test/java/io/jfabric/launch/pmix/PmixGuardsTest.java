package io.jfabric.launch.pmix;

import static io.jfabric.hardening.Parsing.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A rank whose PMIx server answers oddly. */
class PmixGuardsTest {
  private static final byte[] WELCOME = new byte[8];
  private static final byte[] SIZE =
      success().item().string("pmix.job.size").int16(DataType.UINT32).int32(4).toBytes();
  private static final byte[] OTHER_DIALECT = success().int8(1).int8(15).int32(7).toBytes();

  @Test
  void aGetThatWasAnsweredInTheServersDialectIsRepeated() throws Exception {
    assertThat(find(WELCOME, SIZE, OTHER_DIALECT, valuesOf(0))).isEqualTo("é");
    assertRefused(
        () -> find(WELCOME, SIZE, OTHER_DIALECT, OTHER_DIALECT, OTHER_DIALECT),
        "not in the dialect v21, 3 times");
  }

  @Test
  void aRefusalOrAFailureIsNamed() {
    assertRefused(() -> find(), "closed the connection", "FABRIC_LAUNCHER=none");
    assertRefused(() -> find(new Packer().int32(-12).toBytes()), "refused", "-12");
    assertRefused(
        () -> find(WELCOME, SIZE, new Packer().item().int32(-24).toBytes()),
        "get of jfabric1-key",
        "timed out");
    assertRefused(() -> find(WELCOME, SIZE, valuesOf(3)), "about rank 3, not 0");
  }

  @Test
  void aReplyThatIsCutAnywhereIsRefused() {
    byte[] whole = valuesOf(0);
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertRefused(() -> find(WELCOME, SIZE, cut, cut, cut), "cannot read the launcher's reply");
    }
  }

  @Test
  void theFuzzersSeedIsAWholeConversation() throws Exception {
    assertThat(Files.readAllBytes(Path.of("src/test/corpus/pmix-replies/job")))
        .isEqualTo(script(WELCOME, SIZE, OTHER_DIALECT, valuesOf(0)));
  }

  private static Packer success() {
    return new Packer().item().int32(0);
  }

  private static byte[] valuesOf(int rank) {
    Packer blob = new Packer().item().string("job").int32(rank);
    blob.item().string("jfabric1-key").int16(DataType.STRING).string("é");
    return success().item().blob(blob.toBytes()).toBytes();
  }

  private static byte[] script(byte[]... answers) {
    Packer script = new Packer();
    for (byte[] answer : answers) {
      script.int16(answer.length).raw(answer);
    }
    return script.toBytes();
  }

  private static String find(byte[]... answers) throws IOException, InterruptedException {
    try (var target = new PmixRepliesTarget()) {
      return target.withServer(script(answers), pmix -> pmix.find(0, "key"));
    }
  }
}
