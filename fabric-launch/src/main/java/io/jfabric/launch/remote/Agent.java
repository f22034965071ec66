package io.jfabric.launch.remote;

import io.jfabric.launch.host.HostPlan;
import io.jfabric.launch.host.LocalHost;
import io.jfabric.launch.host.OutputSink;
import io.jfabric.launch.host.Streams;
import io.jfabric.launch.pmi.RankEvents;
import io.jfabric.launch.remote.Frame.Kind;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** The launcher's deputy on another host. It ends its ranks when it loses the launcher. */
final class Agent implements RankEvents {
  /** How many pieces of output may be on their way, of 64 KiB or one long line each. */
  private static final int OUTPUT_WINDOW = 16;

  private final AgentLink link;
  private final LocalHost host;
  private final int firstRank;
  private final Semaphore outputCredit = new Semaphore(OUTPUT_WINDOW);
  private final BlockingQueue<byte[]> input = new LinkedBlockingQueue<>();
  private final CompletableFuture<Boolean> jobFailed = new CompletableFuture<>();
  private final CompletableFuture<Boolean> launcherGone = new CompletableFuture<>();

  private Agent(AgentLink link, Assignment assignment) throws IOException {
    this.link = link;
    HostPlan plan = assignment.plan();
    firstRank = plan.ranks().getFirst();
    List<Path> temporary = new ArrayList<>();
    if (assignment.compiledJar().length > 0) {
      temporary.add(
          Files.write(Files.createTempFile("jfabric-", ".jar"), assignment.compiledJar()));
      plan = plan.with(plan.command().ledBy(temporary.getFirst()));
    }
    host =
        new LocalHost(
            plan, temporary, new Streams(Redirect.PIPE, sink(Kind.OUT), sink(Kind.ERR)), this);
  }

  public static void main(String[] args) throws InterruptedException {
    OutputStream frames = new FileOutputStream(FileDescriptor.out);
    System.setOut(System.err);
    try {
      frames.write(
          ("\n" + AgentLink.GREETING + AgentLink.VERSION + "\n").getBytes(StandardCharsets.UTF_8));
      AgentLink link = new AgentLink(System.in, frames);
      Assignment assignment = Assignment.parse(link.receive().payload());
      Agent agent = new Agent(link, assignment);
      link.watch(assignment.timeout(), agent::loseLauncher);
      agent.run();
    } catch (IOException e) {
      System.err.println("fabric: " + e);
      System.exit(1);
    }
  }

  @Override
  public void requested(int rank, String line) {
    link.send(Frame.of(Kind.REQUESTED, rank, line));
  }

  @Override
  public void disconnected(int rank) {
    link.send(Frame.of(Kind.DISCONNECTED, rank, ""));
  }

  @Override
  public void exited(int rank, int status) {
    link.send(Frame.of(Kind.EXITED, rank, Integer.toString(status)));
  }

  @Override
  public void failed(int rank, String what) {
    link.send(Frame.of(Kind.FAILED, rank, what));
  }

  private void run() throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::endRanks, "fabric-end-job"));
    Thread.ofPlatform().daemon().name("fabric-agent-receive").start(this::receiveAll);
    try {
      host.start();
      if (firstRank == 0) {
        Thread.ofPlatform().daemon().name("fabric-input").start(this::feedInput);
      }
    } catch (IOException e) {
      failed(firstRank, "or another on its host could not be started: " + e.getMessage());
    }
    host.terminate(jobFailed.join());
    host.awaitEnd();
    link.send(Frame.of(Kind.RANKS_ENDED));
    host.awaitOutput();
    link.send(Frame.of(Kind.OUTPUT_ENDED));
    launcherGone.join();
  }

  private void receiveAll() {
    try {
      while (true) {
        Frame frame = link.receive();
        switch (frame.kind()) {
          case REPLY -> host.reply(frame.rank(), frame.text());
          case INPUT -> input.add(frame.payload());
          case OUTPUT_TAKEN -> outputCredit.release();
          default -> jobFailed.complete(frame.kind() != Kind.END_WELL);
        }
      }
    } catch (IOException _) {
      loseLauncher();
    }
  }

  private void loseLauncher() {
    link.close();
    launcherGone.complete(true);
    jobFailed.complete(true);
    outputCredit.release();
  }

  /** The agent itself was told to end. */
  private void endRanks() {
    try {
      host.terminate(true);
      host.awaitEnd();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void feedInput() {
    try (OutputStream rank = host.inputOfFirstRank()) {
      for (byte[] bytes = input.take(); bytes.length > 0; bytes = input.take()) {
        rank.write(bytes);
        rank.flush();
        link.send(Frame.of(Kind.INPUT_TAKEN));
      }
    } catch (IOException | InterruptedException _) {
      // The rank reads no more.
    }
  }

  private OutputSink sink(Kind kind) {
    return (rank, bytes) -> {
      outputCredit.acquireUninterruptibly();
      link.send(new Frame(kind, rank, bytes));
      if (launcherGone.isDone()) {
        outputCredit.release();
      }
    };
  }
}
