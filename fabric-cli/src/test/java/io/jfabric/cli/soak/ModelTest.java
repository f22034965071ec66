package io.jfabric.cli.soak;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Peer;
import io.jfabric.cli.provider.Invocation;
import io.jfabric.internal.OperationDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** The soak's checks can fail: each test puts a fabric that lies between it and the simulator. */
class ModelTest {
  /** What happens in place of one method of an endpoint. */
  interface Lie {
    Object tell(Endpoint endpoint, Object[] arguments);
  }

  @Test
  void aSendThatIsDroppedStallsWithAReportAndACommandThatWorks() throws Exception {
    String report = reportOn("trySendTagged", (_, _) -> true);

    assertThat(report).contains("stalled", "no completion for send #", "lacks");
    String replay = report.lines().toList().getLast();
    assertThat(replay).startsWith("replay: fabric soak --provider gni-sim --seed ");
    assertThat(Invocation.output(replay.substring("replay: fabric ".length())))
        .endsWith("passed 1 of 1");
  }

  @Test
  void aSendThatCompletesTwice() throws Exception {
    Lie twice =
        (endpoint, a) -> {
          boolean accepted = send(endpoint, a[0], a);
          return send(endpoint, a[0], a) || accepted;
        };
    assertThat(reportOn("trySendTagged", twice)).contains("completed twice");
  }

  @Test
  void oneWrongBit() throws Exception {
    Lie flip =
        (endpoint, a) -> {
          byte[] bytes = ((MemorySegment) a[0]).toArray(JAVA_BYTE);
          if (bytes.length > 5) {
            bytes[5] ^= 1;
          }
          return send(endpoint, MemorySegment.ofArray(bytes), a);
        };
    assertThat(reportOn("trySendTagged", flip)).containsPattern("byte 5 of \\d+ is wrong");
  }

  @Test
  void aReceiveThatIgnoresItsTag() throws Exception {
    Lie anyTag =
        (endpoint, a) -> endpoint.tryReceiveTagged((MemorySegment) a[0], (Peer) a[1], 0, -1, a[4]);
    assertThat(reportOn("tryReceiveTagged", anyTag)).contains("its due");
  }

  @Test
  void aWritePastTheEndOfAMessage() throws Exception {
    Lie scribble =
        (endpoint, a) -> {
          MemorySegment buffer = (MemorySegment) a[0];
          boolean accepted = endpoint.tryReceive(buffer, (Peer) a[1], a[2]);
          if (accepted && buffer.byteSize() > 20) {
            buffer.set(JAVA_BYTE, buffer.byteSize() - 1, (byte) 1);
          }
          return accepted;
        };
    assertThat(reportOn("tryReceive", scribble)).contains("a buffer that no operation owned");
  }

  @Test
  void aWriteThatLandsOneByteOff() throws Exception {
    Lie shift =
        (endpoint, a) ->
            endpoint.tryWrite(
                (MemorySegment) a[0], (Peer) a[1], (long) a[2], (long) a[3] + 1, a[4]);
    assertThat(reportOn("tryWrite", shift)).containsAnyOf("not in place", "its region is wrong");
  }

  @Test
  void aReadFromTheWrongPlace() throws Exception {
    Lie shift =
        (endpoint, a) -> endpoint.tryRead((MemorySegment) a[0], (Peer) a[1], (long) a[2], 8, a[4]);
    assertThat(reportOn("tryRead", shift)).contains("of what it fetched is wrong");
  }

  @Test
  void aFenceThatIsIgnored() throws Exception {
    Lie noFence =
        (endpoint, a) -> {
          OperationDescriptor operation = (OperationDescriptor) a[0];
          if (operation.context instanceof Chain.Step) {
            operation.flags &= ~OperationDescriptor.FENCE;
          }
          return endpoint.tryPost(operation);
        };
    assertThat(reportOn("tryPost", noFence))
        .containsAnyOf("out of order", "before an earlier send was matched");
  }

  @Test
  void aCallThatNeverReturnsIsReportedWithItsStack() throws Exception {
    Semaphore release = new Semaphore(0);
    Lie block =
        (_, _) -> {
          release.acquireUninterruptibly();
          throw new IllegalStateException("released");
        };
    try {
      assertThat(reportOn("trySendTagged", block, 2))
          .contains("a call has not returned for 2 s", "acquireUninterruptibly", "replay: ");
    } finally {
      release.release();
    }
  }

  private static boolean send(Endpoint endpoint, Object buffer, Object[] a) {
    return endpoint.trySendTagged((MemorySegment) buffer, (Peer) a[1], (long) a[2], a[3]);
  }

  private static String reportOn(String method, Lie lie) throws Exception {
    return reportOn(method, lie, 30);
  }

  private static String reportOn(String method, Lie lie, int stallSeconds) throws Exception {
    Soak.Options options = new Soak.Options("gni-sim", 1000, 3, 1, false, stallSeconds, false);
    return new Soak(options, fabric -> wrap(Fabric.class, fabric, method, lie))
        .run(0, 50)
        .failure()
        .orElseThrow();
  }

  /** Follows a fabric to its endpoints. */
  private static <T> T wrap(Class<T> type, Object real, String name, Lie lie) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              if (type == Endpoint.class && method.getName().equals(name)) {
                return lie.tell((Endpoint) real, arguments);
              }
              try {
                Object result = method.invoke(real, arguments);
                Class<?> returned = method.getReturnType();
                return Set.of(Domain.class, Endpoint.Builder.class, Endpoint.class)
                        .contains(returned)
                    ? wrap(returned, result, name, lie)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
