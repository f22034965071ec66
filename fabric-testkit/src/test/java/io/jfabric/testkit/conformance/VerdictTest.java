package io.jfabric.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.testkit.conformance.Verdict.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check of the runner can fail. The simulator runs them, so that waiting in vain is quick. */
class VerdictTest {
  private static final String MESSAGES =
      """
      use rdm msg,tagged,source,rma,atomic,multi_recv
      endpoint a
      endpoint b minfree=8
      endpoint c drain=no
      counter k b bind=recv
      start
      region m b len=16 seed=9
      recv b r len=16 tag=5
      send a s to=b len=8 seed=1 tag=5 data=7
      expect done a s
      """;

  private static final String CONNECTION =
      """
      use connected msg
      listen l
      endpoint a
      start
      connect a l len=8 seed=1
      """;

  /** Runs the opening and then the lines, which semicolons separate. The last must stop the run. */
  private static void assertStops(String opening, String lines, Outcome outcome, String reason)
      throws InterruptedException {
    String text = opening + lines.replace(';', '\n');
    Verdict verdict = Scenario.of("story.scn", text).run("gni-sim");

    assertThat(verdict.toString())
        .startsWith("story.scn:" + text.lines().count() + ": ")
        .contains(reason);
    assertThat(verdict.outcome()).isEqualTo(outcome);
  }

  @Test
  void theOpeningPassesOnceItsCompletionIsExpected() throws Exception {
    Verdict verdict =
        Scenario.of(
                "story.scn",
                MESSAGES
                    + "expect done b r flags=recv,tagged,!msg len=8 olen=0 tag=5 data=7 from=a offset=0")
            .run("gni-sim");

    assertThat(verdict.passed()).as("%s", verdict).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      settle                                         | expected nothing at the end of the file, got done b.cq r
      ignore a                                       | at the end of the file
      expect nothing                                 | expected nothing more
      ignore b; expect nothing b                     | expected nothing more
      expect done a r                                | a.cq gave no 'done' entry for r within 5 s
      expect done b r,r                              | no 'done' entry for r
      expect done b -                                | no 'done' entry for -
      expect done b r offset=8                       | no 'done' entry for r
      expect released b r                            | no 'released' entry
      expect error b r                               | expected error, got done
      expect done b r len=9                          | len is 8, expected 9
      expect done b r olen=1                         | olen is 0, expected 1
      expect done b r tag=0x8000000000000005         | tag is 5, expected 9223372036854775813
      expect done b r data=8                         | data is 7, expected 8
      expect done b r flags=send                     | the flag send set
      expect done b r flags=!tagged                  | the flag tagged clear
      expect done b r from=c                         | the source is index 0, expected c
      expect done b r from=unknown                   | expected unknown
      recv b q; send a t to=b; expect done b q data=0 | the flag remote_cq_data set
      recv b q; cancel b q; expect done b q          | expected done, got error
      recv b q; cancel b q; expect error b q err=ETRUNC | expected err=ETRUNC
      recv b q len=8 flags=multi_recv; inject a to=b len=8; expect done b q; expect done b q | no 'done' entry for q
      inject-write a region=m data=1; expect done b - data=2 | no 'done' entry for -
      expect done b r; expect data r                 | r: byte 0 is 0x25, expected 0xee
      expect done b r; expect data r 0+7:1           | byte 7 is
      expect done b r; expect data r 0+9:1           | byte 8 is 0xee
      expect done b r; expect data r 0+8:1@1         | byte 0 is
      expect done b r; expect data r 0+8:1 4+1:2     | byte 4 is
      recv b q len=8; inject a to=b len=8 seed=1; expect data q 0+8:1 | q: byte 0 is 0xee
      send a t to=b len=4 flags=inject; expect data t | byte 0 is 0xdd
      expect data m 0+1:1                            | m: byte 0
      write a w region=m len=8 seed=1; expect data m 0+8:1 wait=no | m: byte 0
      store m type=double values=0; expect values m type=double values=-0 | m: byte
      expect counter k 2                             | k is 1 errors=0, expected 2 errors=0
      count k add=5; expect counter k 1              | k is 6
      expect counter k 1 errors=1                    | expected 1 errors=1
      wait k 1; expect wait k blocked                | the wait gave 0, expected blocked
      wait k 2; expect wait k ok                     | the wait is blocked, expected ok
      wait k 2 timeout=10; expect wait k EAVAIL      | the wait gave ETIMEDOUT
      expect address a 0 b                           | expected the address of b
      expect address a 7 b                           | holds nothing
      remove a b; insert a b => 2                    | insert gave 1, expected 2
      close a.cq                                     | close gave EBUSY
      close m => EBUSY                               | close gave 0, expected EBUSY
      cqread c                                       | cqread gave EAGAIN
      cqreaderr c => 1                               | cqreaderr gave EAGAIN
      cqwait c timeout=10                            | cqwait gave EAGAIN
      inject a to=b len=100000                       | inject gave EINVAL
      """)
  void anExpectationThatDoesNotHoldFails(String lines, String reason) throws Exception {
    assertStops(MESSAGES, lines, Outcome.FAILED, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      settle                                              | at the end of the file, got event l
      expect event l connected                            | expected connected, got
      expect event a connected                            | no connected event
      expect event l connreq q len=7                      | has 8 bytes, expected 7
      expect event l connreq q seed=2                     | not pattern 2
      expect event l connreq q; reject q; expect event a error err=ETIMEDOUT | err is ECONNREFUSED
      """)
  void anEventThatDiffersFails(String lines, String reason) throws Exception {
    assertStops(CONNECTION, lines, Outcome.FAILED, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      send nobody t to=b                    | nothing is named 'nobody'
      send a k to=b                         | 'k' is not a context
      send a t to=m                         | 'm' is not an endpoint
      remove a b; send a t to=b             | 'b' is not in the table of 'a'
      endpoint m                            | 'm' is already in use
      close c; close c                      | 'c' is closed
      expect done b never                   | nothing is named 'never'
      expect done b.rxcq r                  | nothing is named 'b.rxcq'
      expect data r 8+9:1                   | 9 bytes at 8 do not fit a buffer of 16
      store m offset=-1 type=int8 values=1  | do not fit
      expect wait k ok                      | nothing has waited
      wait k 9; wait k 9                    | has not ended
      """)
  void aNameOrRangeThatMakesNoSenseIsMalformed(String lines, String reason) throws Exception {
    assertStops(MESSAGES, lines, Outcome.MALFORMED, reason);
  }

  @Test
  void anUnknownProviderIsUnsupported() throws Exception {
    Verdict verdict = Scenario.of("story.scn", MESSAGES).run("carrier-pigeon");

    assertThat(verdict.outcome()).isEqualTo(Outcome.UNSUPPORTED);
    assertThat(verdict.reason()).contains("carrier-pigeon");
  }
}
