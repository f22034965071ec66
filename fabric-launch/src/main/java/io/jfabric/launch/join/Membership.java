package io.jfabric.launch.join;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.internal.Text;
import io.jfabric.launch.pmi.Pmi;
import io.jfabric.launch.pmix.Pmix;
import io.jfabric.launch.rank.LaunchedJob;
import io.jfabric.launch.rank.LauncherConnection;
import io.jfabric.launch.rank.ScriptSupervisor;
import io.jfabric.spawn.Origin;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * This process's place in its launcher's job. It joins once; a failure is thrown at every caller.
 */
public final class Membership {
  private static final int CONNECT_TIMEOUT_MILLIS = 60_000;
  private static final String HOST_AND_PORT = "(.+):(\\d{1,5})";
  private static final String PMIX_URI = ".*;tcp[46]://" + HOST_AND_PORT;

  private static final Membership OF_THIS_PROCESS = attempt();

  private final @Nullable Job joined;
  private final @Nullable FabricException failure;

  private Membership(@Nullable Job joined, @Nullable FabricException failure) {
    this.joined = joined;
    this.failure = failure;
  }

  /** Null if no launcher started this process. The first call waits for every rank. */
  public static @Nullable Job job() {
    FabricException failure = OF_THIS_PROCESS.failure;
    if (failure != null) {
      throw new FabricException(
          failure.code(), String.valueOf(failure.getMessage()), failure.getCause());
    }
    return OF_THIS_PROCESS.joined;
  }

  private static Membership attempt() {
    try {
      return new Membership(join(new LaunchEnvironment(System.getenv())), null);
    } catch (FabricException e) {
      return new Membership(null, e);
    } catch (IOException | IllegalArgumentException e) {
      return new Membership(
          null,
          new FabricException(
              ErrorCode.EIO, "cannot join the launcher's job: " + e.getMessage(), e));
    }
  }

  private static @Nullable Job join(LaunchEnvironment launch) throws IOException {
    return switch (launch.form("PROGRAM")) {
      case NONE -> null;
      case SOCKET -> {
        int id = launch.number("PMI_ID");
        var address = UnixDomainSocketAddress.of(launch.text(LaunchEnvironment.SOCKET));
        if (Files.notExists(address.getPath())) {
          throw new IOException(
              "the launcher's socket "
                  + address
                  + " is gone; in a child of a rank, set FABRIC_LAUNCHER=none");
        }
        Pmi pmi = Pmi.introduced(connection(SocketChannel.open(address), id), id);
        Job job = LaunchedJob.ofProcess(pmi, pmi.ownLauncher());
        String origin = launch.find(LaunchEnvironment.ORIGIN);
        if (origin != null) {
          String[] parts = origin.split(" ", 2);
          var _ = job.local(Origin.class, () -> new Origin(Integer.parseInt(parts[0]), parts[1]));
        }
        yield job;
      }
      case PORT -> {
        int id = launch.number("PMI_ID");
        yield LaunchedJob.ofProcess(
            Pmi.introduced(connection(dial(launch, "PMI_PORT", HOST_AND_PORT), id), id), null);
      }
      case PMIX -> {
        String modes = launch.text("PMIX_SECURITY_MODE");
        if (!List.of(modes.split(",", -1)).contains("native")) {
          throw new IOException(
              "PMIX_SECURITY_MODE is \""
                  + Text.shown(modes)
                  + "\", and only native is supported: start the launcher with PMIX_MCA_psec=native");
        }
        int rank = launch.number("PMIX_RANK");
        if (Ancestors.includeRank(launch.text("PMIX_NAMESPACE"))) {
          throw new IOException(
              "a parent of this process is its rank "
                  + rank
                  + " already; in a child of a rank, set FABRIC_LAUNCHER=none");
        }
        SocketChannel socket = dial(launch, LaunchEnvironment.PMIX_SERVER, PMIX_URI);
        yield LaunchedJob.ofProcess(
            new Pmix(
                connection(socket, rank),
                launch.text("PMIX_NAMESPACE"),
                rank,
                launch.losesValuesOfEndedRanks()),
            null);
      }
      case STANDARD_INPUT -> {
        if (!(System.inheritedChannel() instanceof SocketChannel socket)) {
          throw new IOException(
              "PMI_FD is 0 but standard input is no socket; in a child of a rank, set FABRIC_LAUNCHER=none");
        }
        int rank = launch.number("PMI_RANK");
        String pipe = launch.find("FABRIC_EXIT_PIPE");
        yield LaunchedJob.ofProcess(
            Pmi.initialized(connection(socket, rank), rank, launch.number("PMI_SIZE")),
            pipe == null ? null : new ScriptSupervisor(pipe));
      }
    };
  }

  private static LauncherConnection connection(SocketChannel socket, int rank) throws IOException {
    return new LauncherConnection(socket, rank, Hints.builder().build().get(Setting.STALL_WARNING));
  }

  private static SocketChannel dial(LaunchEnvironment launch, String variable, String form)
      throws IOException {
    String value = launch.text(variable);
    Matcher parts = Pattern.compile(form).matcher(value);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
      throw new IOException(
          variable + " is \"" + Text.shown(value) + "\", which names no TCP host and port");
    }
    SocketAddress address = new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    SocketChannel socket = SocketChannel.open();
    try {
      socket
          .setOption(StandardSocketOptions.TCP_NODELAY, true)
          .socket()
          .connect(address, CONNECT_TIMEOUT_MILLIS);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw new IOException(variable + " is " + value + ", but connecting there gave " + e, e);
    }
  }
}
