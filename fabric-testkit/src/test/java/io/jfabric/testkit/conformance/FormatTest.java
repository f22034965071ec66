package io.jfabric.testkit.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.AtomicType;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Job;
import io.jfabric.testkit.conformance.Verdict.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the runner makes of a file's text, before any provider is involved. */
class FormatTest {
  private static final String OPENING = "use rdm msg,tagged\nendpoint a\nstart\n";

  /** A well-formed scenario gets as far as its {@code use} line. */
  private static Verdict parse(Scenario scenario) throws InterruptedException {
    return scenario.run(
        Job.current(),
        _ -> {
          throw new FabricException(ErrorCode.ENODATA, "no provider");
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      frobnicate a                                          | unknown command 'frobnicate'
      Settle                                                | unknown command 'Settle'
      expect miracle a                                      | unknown expectation 'miracle'
      settle now                                            | 'now' does not belong
      settle # why                                          | '#' does not belong
      use rdm msg                                           | no other, must be 'use'
      send a s to=a colour=red                              | colour= does not belong
      send a s to=a len=8 len=9                             | len= is given twice
      send a s len=8                                        | lacks to=
      send a                                                | lacks the context
      send a - to=a                                         | stands for no context
      send a s to=a len=                                    | key=value
      send a s to=a len=eight                               | 'eight' is not a decimal
      send a s to=a len=-1                                  | -1 is not from 0
      send a s to=a len=4294967304                          | 4294967304 is not from 0
      send a s to=a len=1+2+3+4+5                           | at most 4 pieces
      send a s to=a len=1++2                                | empty part
      send a s to=a tag=0x10000000000000000                 | 64 bits
      send a s to=a tag=1 ignore=1                          | ignore= does not belong
      send a s to=a flags=hurry                             | unknown flag 'hurry'
      send a s to=a buffer=m len=8                          | len= does not belong
      send a s to=a after=k                                 | COUNTER:THRESHOLD
      send a s to=a =>                                      | one result
      send a s => ok to=a                                   | one result
      send a s to=a => EWHAT                                | unknown error name 'EWHAT'
      inject a s to=a                                       | 's' does not belong
      inject a to=a flags=completion                        | flags= does not belong
      recv a r seed=1                                       | seed= does not belong
      recv a r ignore=1                                     | ignore= does not belong
      recv a r after=k:1                                    | after= does not belong
      read a g region=m data=1                              | data= does not belong
      write a w region=m key=right                          | key= can only be wrong
      atomic a t region=m type=int7 op=sum values=1         | unknown type 'int7'
      atomic a t region=m type=int8 op=cswap values=1       | 'atomic' has no op=cswap
      atomic a t region=m type=int8 op=sum values=1.5       | '1.5' is not a decimal or
      atomic a t region=m type=float op=sum values=1f       | '1f' is not a decimal fraction
      fetch a t region=m type=int8 op=read count=1 values=1 | values= does not belong
      compare a t region=m type=int8 op=cswap compare=1,2 values=1 | differ in length
      count k add=1 set=2                                   | set= does not belong
      count k                                               | lacks add=
      counter k a bind=everything                           | 'everything'
      endpoint b cq=joined                                  | cq= can only be split
      endpoint b request=q                                  | request= does not belong
      listen l                                              | needs 'use connected'
      cqwait a                                              | lacks timeout=
      repeat 3                                              | a count and a command
      repeat many settle                                    | 'many'
      repeat 0 frobnicate                                   | unknown command
      repeat 99999999999 settle                             | is not from 0
      expect done a r err=ETRUNC                            | err= does not belong
      expect done a r flags=!shiny                          | unknown completion flag 'shiny'
      expect done a - offset=0                              | needs a context
      expect released a r len=0                             | len= does not belong
      expect data r 0+8                                     | OFFSET+LEN:SEED
      expect data r 0+8:1@2@3                               | OFFSET+LEN:SEED
      expect data r wait=yes                                | wait= can only be no
      expect event a vanished                               | unknown event 'vanished'
      expect event l connreq                                | lacks a name
      expect wait k maybe                                   | 'maybe'
      """)
  void aLineThatIsNotUnderstoodIsRejectedWithItsFileAndNumber(String line, String reason)
      throws Exception {
    Verdict verdict =
        parse(Scenario.of("bad.scn", OPENING + "\n# comment\n" + line + "\nsettle\n"));

    assertThat(verdict.outcome()).isEqualTo(Outcome.MALFORMED);
    assertThat(verdict.toString()).startsWith("bad.scn:6: ").contains(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "# nothing\n",
        "use rdm msg\nsettle",
        "endpoint a\nuse rdm msg",
        "use dgram msg\nendpoint a",
        "use rdm magic\nendpoint a",
        "use rdm\nendpoint a",
        "use rdm msg order=war\nendpoint a",
        "use connected msg\nendpoint a\nsend a s to=a"
      })
  void aScenarioMustStartWithUseAndOpenSomething(String text) throws Exception {
    assertThat(parse(Scenario.of("bad.scn", text)).outcome()).isEqualTo(Outcome.MALFORMED);
  }

  @Test
  void textMayComeFromAnyEditor() throws Exception {
    Verdict verdict =
        parse(
            Scenario.of(
                "odd.scn",
                "\uFEFF# title\r\n\r\n  # indented\r\nuse\trdm  msg \r\n\tendpoint a\t\r\n"));

    assertThat(verdict.outcome()).isEqualTo(Outcome.UNSUPPORTED);
    assertThat(verdict).hasToString("odd.scn:4: no provider");
  }

  @Test
  void everyBundledScenarioIsWellFormed() throws Exception {
    assertThat(Scenario.bundled()).hasSizeGreaterThanOrEqualTo(101);
    for (Scenario scenario : Scenario.bundled()) {
      Verdict verdict = parse(scenario);
      assertThat(verdict.outcome()).as("%s", verdict).isEqualTo(Outcome.UNSUPPORTED);
    }
  }

  @Test
  void aFolderGivesItsScenariosByName(@TempDir Path folder) throws Exception {
    Path deep = Files.createDirectory(folder.resolve("more of them")).resolve("c.scn");
    for (Path file :
        List.of(
            folder.resolve("b.scn"), deep, folder.resolve("a.scn"), folder.resolve("notes.md"))) {
      Files.writeString(file, OPENING);
    }

    assertThat(Scenario.read(folder))
        .extracting(Scenario::name)
        .containsExactly(
            folder.resolve("a.scn").toString(),
            folder.resolve("b.scn").toString(),
            deep.toString());
  }

  @Test
  void patternsFollowTheirFormula() {
    for (long seed : new long[] {0, 1, 198, 199, 123_456_789}) {
      for (long from : new long[] {0, 200, 39_600, 5_000_001}) {
        byte[] expected = new byte[90_000];
        for (long i = from; i < from + expected.length; i++) {
          expected[(int) (i - from)] = (byte) ((seed * 37 + i + i / 199) % 199);
        }
        byte[] actual = new byte[expected.length];
        Patterns.fill(MemorySegment.ofArray(actual), seed, from);
        assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
      }
    }
  }

  @Test
  void valuesAreCutToTheirWidthAndKeepTheirBits() {
    assertThat(Numbers.encode(AtomicType.UINT8, "-1,256,0x17f")).containsExactly(-1, 0, 127);
    assertThat(Numbers.parse("18446744073709551615")).isEqualTo(-1);
    ByteBuffer floats =
        ByteBuffer.wrap(Numbers.encode(AtomicType.FLOAT, "-0,0.1,0x10,nan"))
            .order(ByteOrder.nativeOrder());
    assertThat(new int[] {floats.getInt(), floats.getInt(), floats.getInt(), floats.getInt()})
        .containsExactly(0x80000000, 0x3dcccccd, 0x41800000, 0x7fc00000);
  }

  @ParameterizedTest
  @ValueSource(ints = {-64, -1, 8, 71})
  void aWriteBesideAPieceIsFoundInItsGuards(int offset) {
    try (Arena arena = Arena.ofConfined()) {
      List<MemorySegment> blocks = new ArrayList<>();
      GuardedBuffer buffer =
          new GuardedBuffer(
              (bytes, alignment) -> {
                blocks.add(arena.allocate(bytes, alignment));
                return blocks.getLast();
              },
              GuardedBuffer.Shape.parse("4+8", Optional.of(1L)));
      assertThat(buffer.difference(0, buffer.asStarted())).isEmpty();

      blocks.getLast().set(JAVA_BYTE, 64 + offset, (byte) 0);

      assertThat(buffer.difference(0, buffer.asStarted().asSlice(0, 1)))
          .contains("a guard byte of piece 2 was overwritten");
    }
  }
}
