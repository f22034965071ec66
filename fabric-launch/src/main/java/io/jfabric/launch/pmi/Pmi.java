package io.jfabric.launch.pmi;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.launch.rank.ExitSupervisor;
import io.jfabric.launch.rank.LauncherConnection;
import io.jfabric.launch.rank.ProcessManager;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A launcher that speaks PMI-1: Hydra, Slurm's {@code pmi2} plugin, or our own. */
public final class Pmi implements ProcessManager {
  private final LauncherConnection connection;
  private final PmiClient client;
  private final PmiStore store;
  private final int rank;
  private final int size;
  private boolean takesReasons;

  private Pmi(LauncherConnection connection, PmiClient client, int rank, int size) {
    this.connection = connection;
    this.client = client;
    this.rank = rank;
    this.size = size;
    store = new PmiStore(client);
  }

  /** On a socket that this process has connected itself. The launcher tells the rank and size. */
  public static Pmi introduced(LauncherConnection connection, int id) {
    PmiClient client = new PmiClient(connection);
    List<PmiMessage> lines;
    try {
      lines = client.call("cmd=initack pmiid=" + id, 4);
    } catch (FabricException e) {
      throw new FabricException(
          ErrorCode.EIO, e.getMessage() + "; in a child of a rank, set FABRIC_LAUNCHER=none", e);
    }
    lines.getFirst().expect("initack");
    StringJoiner settings = new StringJoiner(" ");
    for (PmiMessage line : lines.subList(1, lines.size())) {
      settings.add(line.expect("set").line());
    }
    PmiMessage set = new PmiMessage(settings.toString());
    client.call("cmd=init pmi_version=1 pmi_subversion=1", "response_to_init").expectSuccess();
    return new Pmi(connection, client, set.number("rank"), set.number("size"));
  }

  /** On an inherited socket, on which the fabric script has sent {@code init}. */
  public static Pmi initialized(LauncherConnection connection, int rank, int size) {
    return new Pmi(connection, new PmiClient(connection), rank, size);
  }

  /** Turns on the requests that only {@link PmiServer} knows. */
  public ExitSupervisor ownLauncher() {
    takesReasons = true;
    return new ExitSupervisor() {
      @Override
      public void abortOnExit(@Nullable String reason) {
        client.tell("cmd=abort_on_exit" + (reason == null ? "" : PmiMessage.reasonField(reason)));
      }

      @Override
      public void exiting() {
        client.tell(PmiServer.EXITING);
      }

      @Override
      public boolean isOwnLauncher() {
        return true;
      }
    };
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void put(String key, String value) {
    store.put(key, value);
  }

  @Override
  public @Nullable String find(int owner, String key) {
    return store.find(key);
  }

  @Override
  public boolean answersForAbsentKeys() {
    return true;
  }

  @Override
  public CompletableFuture<?> enterBarrier() {
    return client.enterBarrier();
  }

  @Override
  public void abort(int status, String reason) {
    client.tell(
        "cmd=abort exitcode=" + status + (takesReasons ? PmiMessage.reasonField(reason) : ""));
  }

  @Override
  public void leave() {
    client.call("cmd=finalize", "finalize_ack");
  }

  @Override
  public LauncherConnection connection() {
    return connection;
  }
}
