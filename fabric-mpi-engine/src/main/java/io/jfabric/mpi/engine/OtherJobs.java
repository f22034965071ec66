package io.jfabric.mpi.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jfabric.Address;
import io.jfabric.CompletionLevel;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A rank's dealings with processes that it shares no communicator or no job with. Jobs do not
 * finalize together, so a process says goodbye to those that it has a link to. They then take the
 * end of that link for no failure.
 */
public final class OtherJobs {
  private static final String GOODBYE = "goodbye ";

  /** Its ranks are the numbers of the processes. Its traffic is {@link Traffic#BRIDGE}. */
  public final Channel channel;

  private final Engine engine;
  private final ProcessTable processes;
  private final StandingReceive receive;
  private Consumer<String> requests = _ -> {};
  private volatile int goodbyesUnderWay;

  OtherJobs(Engine engine, ProcessTable processes) {
    this.engine = engine;
    this.processes = processes;
    channel = Channel.ofProcesses(engine, "the ports");
    // Of this process alone, so that the loss of another does not end the receive.
    RankMap alone = RankMap.range(engine.ownProcess(), 1);
    Channel own = new Channel(engine, ContextIds.OBJECT_BODIES, alone, alone);
    receive = new StandingReceive(engine, "requests to ports", own, Traffic.BRIDGE, this::take);
    receive.start();
  }

  public Contact contactOf(int process) {
    return engine.guard().call(() -> processes.contactOf(process));
  }

  /**
   * The number of a process, which gets one if it is new.
   *
   * @throws IllegalArgumentException if this rank could never reach it
   */
  public int admit(Contact contact) {
    return engine
        .guard()
        .call(
            () -> {
              if (contact.job() != processes.jobId() && !engine.tags().isSourceInData()) {
                throw new IllegalArgumentException(
                    "the port is in another job, and connecting two jobs takes a provider with directed receives");
              }
              return processes.admit(contact);
            });
  }

  /** Sets what takes the texts that others send with the tag 0. It runs under the guard. */
  public void onRequest(Consumer<String> taker) {
    requests = taker;
  }

  /**
   * Sends a short text. Once that has arrived, the action gets null; or else it gets the failure.
   */
  public void send(int process, int tag, String text, Consumer<@Nullable Failure> action) {
    Posts posts = engine.posts();
    engine
        .guard()
        .run(
            () -> {
              posts
                  .operation()
                  .send(posts.peer(process))
                  .tag(channel.bitsToSend(Traffic.BRIDGE, tag))
                  .data(engine.ownProcess())
                  .level(CompletionLevel.DELIVERY)
                  .buffer(MemorySegment.ofArray(text.getBytes(UTF_8)));
              posts.post(
                  entry -> action.accept(entry.failed() ? Failure.of(entry, process) : null));
            });
  }

  /** All that was sent to these processes has been received, so their ends lose nothing. */
  public void disconnected(RankMap group) {
    engine
        .guard()
        .run(() -> group.processes().filter(ProcessTable::isForeign).forEach(processes::settle));
  }

  /** Returns once all that this rank has sent to other jobs has arrived, or cannot. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // It changes under the guard alone.
  void sayGoodbye() {
    engine
        .guard()
        .run(
            () -> {
              String text = GOODBYE + processes.contactOf(engine.ownProcess()).address();
              for (int process : processes.foreignAtWork()) {
                if (processes.of(process).sentTo || engine.posts().hasLinkTo(process)) {
                  goodbyesUnderWay++;
                  send(process, 0, text, _ -> goodbyesUnderWay--);
                }
              }
            });
    engine.progress().awaitCondition(() -> goodbyesUnderWay == 0, "MPI_Finalize");
  }

  void close() {
    receive.stop();
  }

  private void take(String text) {
    if (text.startsWith(GOODBYE)) {
      processes.finalized(Address.parse(text.substring(GOODBYE.length())));
    } else {
      requests.accept(text);
    }
  }
}
